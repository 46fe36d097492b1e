"""The view that recognises photos."""

from itertools import combinations

import pytest

import eigenfaces
from eigenfaces.recognition.wording import explain
from tests.web.page.browsing import (
    button,
    centre_of,
    drop,
    expect,
    give_name,
    outcome,
    upload,
    visit,
)


def test_each_dropped_face_has_a_box_and_its_distance_against_the_threshold(
    page, serve, household, scene, tmp_path
):
    scene(("s2/1.pgm", 250, 60, 3), ("s3/1.pgm", 20, 200, 2)).save(tmp_path / "two.tiff")
    visit(page, serve(household))
    drop(page, tmp_path / "two.tiff")
    expect(page.locator(".box")).to_have_text(["s2", "s3"])
    for index, face in enumerate(eigenfaces.load(household).identify(tmp_path / "two.tiff")):
        x, y, width, height = face.box
        centre = centre_of(page, page.locator(".box").nth(index))
        assert centre == pytest.approx((x + width / 2, y + height / 2), abs=2)
        card = page.locator(".answer").nth(index)
        expect(card.locator("li bdi")).to_have_text([each.name for each in face.candidates])
        expect(card.locator("li img").first).not_to_have_js_property("naturalWidth", 0)
        bar, limit = card.locator(".track i").first, card.locator(".limit span")
        bar, limit = bar.bounding_box(), limit.bounding_box()
        drawn = bar["width"] / (limit["x"] + limit["width"] / 2 - bar["x"])
        assert drawn == pytest.approx(face.distance / face.threshold, abs=0.03)


def test_bad_uploads_are_named_and_the_rest_is_done(page, serve, team, picture):
    visit(page, serve(team, max_upload_bytes=2**20))
    files = {".DS_Store": b"x", "cut.jpg": picture("bo", format="jpeg")[:-300]}
    files |= {"<i>notes": b"hello", "huge.tif": b"II*\0" + bytes(2**20), "bo": picture("bo", 9)}
    upload(page, "#queries", files)
    expect(page.locator("#history small")).to_have_text(["cut.jpg", "<i>notes", "huge.tif", "bo"])
    expect(page.locator(".answer")).to_contain_text("cut.jpg: cut short")
    expect(page.locator("#unread li")).to_contain_text(["<i>notes: not an image", "limit of 1 MiB"])
    page.get_by_role("button", name="bo: bo").click()
    expect(page.locator(".answer h2")).to_have_text("bo")


def test_a_change_made_elsewhere_renames_every_photo(page, client, team, picture):
    visit(page, client)
    upload(page, "#queries", {"1.png": picture("dee"), "2.png": picture("bo"), "3": picture("cy")})
    expect(page.locator("#history bdi")).to_have_text(["Unknown", "bo", "cy"])
    with eigenfaces.editing(team) as model:
        model.add(picture("dee"), name="dee")
        model.rename("cy", "cyril")
    expect(page.locator(".box")).to_have_text("dee")
    expect(page.locator("#history bdi")).to_have_text(["dee", "bo", "cyril"])
    expect(page.locator("#summary")).to_contain_text("4 people")


def test_a_card_teaches_its_own_face(page, serve, household, scene, orl, tmp_path):
    scene(("s2/7.pgm", 250, 60, 3), ("s9/1.pgm", 20, 200, 2)).save(tmp_path / "two.png")
    visit(page, serve(household))
    drop(page, tmp_path / "two.png")
    first, second = page.locator(".answer").first, page.locator(".answer").nth(1)
    button(second, "Someone else…").click()
    give_name(page, "nina")
    expect(outcome(page)).to_contain_text("Learned 1 photo of nina.")
    button(first, "This is s2").click()
    expect(outcome(page)).to_have_text("Learned 1 photo of s2.")
    expect(page.locator(".box")).to_have_text(["s2", "nina"])
    model = eigenfaces.load(household)
    assert model.identify(orl / "s9/1.pgm")[0].name == "nina"
    assert "s2/two.png" in model.gallery.examples


def test_a_correction_moves_the_face_even_after_a_reload(page, serve, orl, tmp_path):
    path, client = tmp_path / "new.model", serve(tmp_path / "new.model")
    visit(page, client)
    drop(page, orl / "s9/1.pgm")
    button(page, "This is…").click()
    give_name(page, "Nian")
    expect(page.locator(".box")).to_have_text("Nian")
    for old, new in ("Nian", "Nena"), ("Nena", "Nina"):
        button(page, "Someone else…").click()
        give_name(page, new)
        expect(outcome(page)).to_contain_text(f"Moved 1 photo from {old} to {new}.")
        expect(page.locator(".box")).to_have_text(new)
        assert eigenfaces.load(path).info()["people"] == {new: 1}
        page.reload()
        expect(page.locator("#summary")).to_contain_text("1 person")
        drop(page, orl / "s9/1.pgm")


def test_an_unknown_face_has_the_commands_reason_and_a_hint(page, client, team, picture):
    [face] = eigenfaces.load(team).identify(picture("dee"))
    visit(page, client)
    upload(page, "#queries", {"1.png": picture("dee")})
    expect(page.locator(".answer header p")).to_have_text(explain(face), ignore_case=True)
    advice = f"If this is {face.candidates[0].name}, more photos will help: the model has only 4."
    expect(page.locator(".answer .advice")).to_have_text(advice)


@pytest.mark.parametrize("width", [1280, 360])
def test_a_crowd_has_labels_apart_and_boxes_linked_to_cards(page, client, picture, width):
    boxes = [[2 + 6 * column, 6 + 9 * row, 5, 5] for row in range(4) for column in range(6)]
    record = {"verdict": "match", "distance": 1, "threshold": 2, "candidates": [], "reason": ""}
    crowd = [record | {"name": f"A long name {n}", "box": box} for n, box in enumerate(boxes)]
    page.route("**/api/identify*", lambda route: route.fulfill(json=crowd))
    page.set_viewport_size({"width": width, "height": 720})
    visit(page, client)
    upload(page, "#queries", {"crowd.png": picture("bo")})
    expect(page.locator(".box")).to_have_count(24)
    labels = [label.bounding_box() for label in page.locator(".box span:visible").all()]
    assert len(labels) >= 12
    for a, b in combinations(labels, 2):
        assert any(
            a[start] + a[side] <= b[start] + 0.1 or b[start] + b[side] <= a[start] + 0.1
            for start, side in [("x", "width"), ("y", "height")]
        )

    page.locator(".box").nth(22).click()
    expect(page.locator(".answer[data-linked] h2")).to_have_text("A long name 22")
    expect(page.locator(".answer").nth(22)).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#picture")).to_be_in_viewport(ratio=0.99)
    page.locator(".answer").nth(23).hover()
    expect(page.locator(".box[data-linked]")).to_have_text("A long name 23")


def test_reasons_for_unreadable_files_are_in_sight(page, client, picture):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, client)
    upload(page, "#queries", {f"{n}.png": picture("bo", n) for n in range(12)} | {"notes": b"x"})
    expect(page.locator("#unread li")).to_be_in_viewport(ratio=0.99)
