"""The camera, live and in enrolment."""

from itertools import cycle, repeat

import numpy as np
import pytest

import eigenfaces
from tests.web.page.browsing import (
    button,
    centre_of,
    expect,
    film,
    give_name,
    go_to,
    outcome,
    visit,
)


def swaying(scene, *faces):
    """Frames in which the faces move a little, so that no two shots are the same."""
    steps = [0, 1, 3, 6, 8, 7, 4, 2]
    return [scene(*[(file, x + step, y, size) for file, x, y, size in faces]) for step in steps]


def test_a_new_user_enrols_from_the_camera_and_is_recognised_live(
    page, serve, scene, camera_file, tmp_path
):
    film(camera_file, swaying(scene, ("s2/1.pgm", 60, 80, 2.5)))
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, serve(tmp_path / "new.model"))
    page.get_by_role("link", name="Enrol someone").click()
    page.locator("#pose").click()
    page.get_by_role("button", name="Take 5 photos").click()
    page.get_by_label("Name", exact=True).fill("ada")
    expect(page.locator("#staged img")).to_have_count(5)
    for part in "#posing", "#prompt", "#shoot", "#save":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    with page.expect_event("dialog", lambda dialog: dialog.dismiss() or True) as question:
        page.evaluate("setTimeout(() => location.reload())")
    assert question.value.type == "beforeunload"
    page.get_by_role("button", name="Enrol with 5 photos").click()
    expect(outcome(page)).to_contain_text("Learned")
    assert eigenfaces.load(tmp_path / "new.model").people == ("ada",)

    go_to(page, "Recognise")
    page.locator("#watch").click()
    expect(page.locator("#boxes .box")).to_have_text("ada")
    assert centre_of(page, page.locator("#boxes .box")) == pytest.approx((640 - 175, 230), abs=45)
    expect(page.locator("#frame-rate")).to_contain_text("frames a second")
    track = page.evaluate_handle("document.getElementById('live').srcObject.getTracks()[0]")
    go_to(page, "People")
    expect(page.locator("#watch")).to_have_text("Start camera")
    assert track.evaluate("(track) => track.readyState") == "ended"


def test_enrolment_keeps_to_one_person_and_waits_while_they_are_away(
    page, serve, scene, camera_file, orl, tmp_path
):
    near, far = ("s2/1.pgm", 330, 60, 3), ("s3/1.pgm", 40, 140, 2)
    film(camera_file, swaying(scene, near, far))
    visit(page, serve(tmp_path / "new.model"), "people")
    page.locator("#pose").click()
    button(page, "Not this one").click(force=True)  # the smaller face; it never holds still
    button(page, "Take 5 photos").click()
    expect(page.locator("#staged img")).not_to_have_count(0)

    def without_the_far_one(route):
        faces = route.fetch().json()
        route.fulfill(json=[face for face in faces if face["box"][0] > 300])

    page.route("**/api/track*", without_the_far_one)
    expect(page.locator("#prompt")).to_contain_text("Lost sight")
    taken = page.locator("#staged li").count()
    page.wait_for_timeout(1000)
    assert page.locator("#staged li").count() == taken
    page.unroute_all(behavior="wait")
    page.locator("#name").fill("far")
    button(page, "Enrol with 5 photos").click()
    expect(outcome(page)).to_contain_text("Learned")
    model = eigenfaces.load(tmp_path / "new.model")
    own, other = (model.crops(scene(face))[0].pixels.ravel() for face in (far, near))
    for crop in model.gallery.crops:
        to_own, to_other = np.corrcoef([crop.ravel(), own, other])[0, 1:]
        assert to_own > to_other


def test_live_cards_stay_in_place_whoever_is_nearer(page, serve, household, scene, camera_file):
    sizes = [2.0, 2.1, 2.2, 2.3, 2.4, 2.5, 2.4, 2.3, 2.2, 2.1]
    frames = [scene(("s2/1.pgm", 40, 90, s), ("s9/1.pgm", 360, 90, 4.5 - s)) for s in sizes]
    film(camera_file, frames)
    visit(page, serve(household))
    page.locator("#watch").click()
    titles = page.locator(".answer h2")
    expect(titles).to_have_count(2)
    expect(titles.filter(has_text="s2")).to_have_count(1)
    order = titles.all_inner_texts()
    for _ in range(12):
        page.wait_for_timeout(200)
        assert titles.all_inner_texts() == order

    page.locator(".answer").nth(order.index("Unknown")).locator("button").last.click()
    give_name(page, "nina")
    expect(titles).to_have_text([title.replace("Unknown", "nina") for title in order])


def after_frames(page, count):
    seen = int(page.locator("#frame-rate").get_attribute("data-frames"))
    while int(page.locator("#frame-rate").get_attribute("data-frames")) < seen + count:
        page.wait_for_timeout(20)


def test_a_live_card_teaches_several_frames_and_a_correction_moves_them(
    page, serve, household, scene, camera_file
):
    film(camera_file, swaying(scene, ("s9/1.pgm", 160, 80, 2.5)))
    visit(page, serve(household))
    page.locator("#watch").click()
    expect(page.locator(".box")).to_be_visible()
    for _ in range(5):
        page.wait_for_timeout(500)
        after_frames(page, 2)
    page.locator(".answer button").last.click()
    give_name(page, "Nian")
    expect(outcome(page)).to_contain_text("Learned")
    learned = len(eigenfaces.load(household).photos("Nian"))
    assert learned + page.locator("#change-list").get_by_text("the same photo").count() == 3
    page.locator(".answer button").last.click()
    give_name(page, "Nina")
    expect(outcome(page)).to_contain_text("from Nian to Nina")
    assert eigenfaces.load(household).info()["people"] == {
        "Nina": learned,
        "s1": 5,
        "s2": 5,
        "s3": 5,
    }


def test_the_offered_name_holds_still_and_a_failure_outlasts_the_card(
    page, client, scene, camera_file
):
    nearest = {"names": repeat("ada")}

    def answer(route):
        name = next(nearest["names"])
        face = {"verdict": "unknown", "box": [200, 100, 200, 200], "visit": 1, "reason": "far"}
        candidates = [{"name": name, "distance": 2, "example": f"{name}/image 1"}]
        route.fulfill(json=[face | {"threshold": 1, "candidates": candidates}] * bool(name))

    film(camera_file, [scene()], rate=30)
    page.route("**/api/track*", answer)
    visit(page, client)
    page.locator("#watch").click()
    offer = page.locator(".answer button").first
    expect(offer).to_have_text("This is ada")
    nearest["names"] = cycle(["bo", "cy", "ada"])
    for _ in range(6):
        after_frames(page, 1)
        assert offer.inner_text() == "This is ada"

    offer.hover()
    nearest["names"] = repeat("bo")
    after_frames(page, 3 * int(page.locator("#frame-rate").get_attribute("data-frames")))
    assert offer.inner_text() == "This is ada"
    page.mouse.move(0, 0)
    expect(offer).to_have_text("This is bo")

    offer.hover()
    nearest["names"] = repeat(None)
    page.wait_for_timeout(2000)  # longer than a card lingers
    page.route("**/api/crops*", lambda route: route.fulfill(json=[{"box": None}]))
    offer.click()
    page.mouse.move(0, 0)
    expect(page.locator(".answer h2")).to_have_text("No face found")
    expect(outcome(page)).to_contain_text("Not learned as bo: the face was not clear enough")
    page.unroute_all(behavior="ignoreErrors")
