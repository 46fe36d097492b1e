"""The view of face space."""

import re

import numpy as np

import eigenfaces
from tests.web.page.browsing import (
    button,
    expect,
    hold,
    upload,
    visit,
)

GREYS = """(canvas) => [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    .data.filter((_, at) => at % 4 === 0)]"""


def greys(page, canvas):
    return np.array(page.locator(canvas).evaluate(GREYS))


def test_face_space_shows_what_the_library_computes(page, client, team, picture):
    model = eigenfaces.load(team)
    space, photos = model.pixel_space(), model.gallery.crops.reshape(12, -1)
    visit(page, client, "space")
    expect(page.locator("#original-name")).to_have_text("ada")
    np.testing.assert_allclose(greys(page, "#mixed"), space.mean, atol=1)

    page.get_by_role("slider", name="Eigenface 2", exact=True).press("End")
    mixed = space.mean + 3 * space.variances[1] ** 0.5 * space.components[1]
    np.testing.assert_allclose(greys(page, "#mixed"), mixed.clip(0, 255), atol=1)

    page.locator("#map").press("ArrowLeft")
    expect(page.locator("#original-name")).to_have_text("cy")
    page.locator("#k").fill("1")
    from_one = space.mean + space.scores[-1, 0] * space.components[0]
    np.testing.assert_allclose(greys(page, "#rebuilt"), from_one.clip(0, 255), atol=1)
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#rebuilt-error")).to_have_text(re.compile(r"11 eigenfaces\s+RMS error 0"))
    np.testing.assert_allclose(greys(page, "#rebuilt"), photos[-1], atol=1)

    upload(page, "#subject", {"dee.png": picture("dee")})
    expect(page.locator("#original-name")).to_have_text("dee.png")
    expect(page.locator("#uncropped")).to_contain_text("takes the whole picture")
    expect(page.locator("#uncropped")).to_be_in_viewport(ratio=0.99)


def test_face_space_of_no_photos_one_and_two(page, client, team, picture):
    with eigenfaces.editing(team) as model:
        model.remove("ada", "bo", "cy")
    visit(page, client, "space")
    expect(page.locator("#space-note")).to_contain_text("Enrol someone")
    for count in 1, 2:
        with eigenfaces.editing(team) as model:
            model.add(picture("ada", count), name="ada")
        expect(page.locator("#eigenfaces figure:visible")).to_have_count(count)
        expect(page.locator("#map")).to_be_visible(visible=count == 2)
        if count == 1:
            upload(page, "#subject", {"mine.png": picture("eve")})
            expect(page.get_by_text("mine.png cannot be rebuilt")).to_be_in_viewport(ratio=0.99)


def test_a_name_is_found_on_the_map_which_zooms_and_moves(page, client, team, picture):
    names = ["b", "Zoë", "Jose", "José", "Renee", "Renée Li"]
    with eigenfaces.editing(team) as model:
        model.add([picture(name) for name in names], names)
    visit(page, client, "space")
    searches = {"b": "b", "zoe": "Zoë", "C": "cy", "josé": "José", "jose": "Jose"}
    for typed, found in (searches | {"René": "Renée Li"}).items():
        page.locator("#map-find").fill(typed)
        expect(page.locator("#original-name")).to_have_text(found)
        expect(page.locator("#map-name")).to_contain_text(f"{found} ·")
    page.locator("#map-find").fill("nobody")
    expect(page.locator("#map-name")).to_have_text("Nobody has such a name.")

    def drawn():
        return page.locator("#map").evaluate("(map) => map.toDataURL()")

    whole = drawn()
    for _ in range(3):
        button(page, "Zoom in").click()
    zoomed = drawn()
    ends = {"source_position": {"x": 20, "y": 20}, "target_position": {"x": 200, "y": 200}}
    page.drag_and_drop("#map", "#map", **ends)
    page.mouse.move(0, 0)
    assert len({whole, zoomed, drawn()}) == 3
    button(page, "Show the whole map").click()
    assert drawn() == whole


def test_a_change_of_the_model_keeps_what_the_user_set(page, client, team, picture):
    visit(page, client, "space")
    upload(page, "#subject", {"mine.png": picture("eve")})
    expect(page.locator("#original-name")).to_have_text("mine.png")
    page.locator("#k").fill("3")
    page.get_by_role("slider", name="Eigenface 2", exact=True).fill("1.5")
    scrolled = page.evaluate("scrollY")
    with eigenfaces.editing(team) as model:
        model.add(picture("eve"), name="eve")
    expect(page.locator("#k")).to_have_attribute("max", "12")
    expect(page.locator("#original-name")).to_have_text("mine.png")
    expect(page.get_by_role("slider", name="Eigenface 2", exact=True)).to_have_value("1.5")
    assert page.evaluate("scrollY") == scrolled > 0
    rebuilt = model.reconstruct(picture("eve"), 3).ravel()
    np.testing.assert_allclose(greys(page, "#rebuilt"), rebuilt.clip(0, 255), atol=1)


def test_failed_requests_are_tried_again_and_errors_are_in_sight(page, client):
    for url in "**/api/space*", "**/api/photo*":
        page.route(url, lambda route: route.fulfill(status=500, json={"error": "no"}), times=1)
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, client, "space")
    expect(page.locator("#original-name")).to_have_text("ada")
    expect(page.locator(".note.bad")).to_have_count(0)
    page.locator("#choose-subject").scroll_into_view_if_needed()
    upload(page, "#subject", {"notes.txt": b"x"})
    expect(page.locator(".note.bad")).to_contain_text("notes.txt: not an image")
    expect(page.locator(".note.bad")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#choose-subject")).to_be_in_viewport()


def test_a_slow_upload_yields_to_a_later_choice(page, client, picture):
    visit(page, client, "space")
    release = hold(page, "**/api/crops*")
    upload(page, "#subject", {"slow.png": picture("eve")})
    page.locator("#map-find").fill("cy")
    expect(page.locator("#original-name")).to_have_text("cy")
    with page.expect_response("**/api/crops*"):
        release()
    page.wait_for_timeout(500)
    assert page.locator("#original-name").inner_text() == "cy"
