"""Enrolling one person."""

import re

import pytest

import eigenfaces
from eigenfaces.web.encoding import png_url
from tests.web.page.browsing import (
    button,
    drop,
    expect,
    hold,
    latest_change,
    outcome,
    tab_to,
    upload,
    visit,
)


def test_enrolling_and_removing_by_keyboard_with_a_name_that_stays_text(
    page, client, team, picture
):
    name = "<img src=x onerror=alert(1)> & 李"
    file = {"name": "a.png", "mimeType": "image/png", "buffer": picture("dee")}
    page.on("filechooser", lambda dialog: dialog.set_files(file))
    visit(page, client)
    tab_to(page, page.get_by_role("link", name="People"))
    page.keyboard.press("Enter")
    tab_to(page, page.locator("#name"))
    page.keyboard.type(name)
    tab_to(page, page.locator("#choose-portraits"))
    page.keyboard.press("Space")
    expect(page.locator("#staged li")).to_have_count(1)
    tab_to(page, page.locator("#save"))
    page.keyboard.press("Enter")
    expect(outcome(page)).to_contain_text(f"Learned 1 photo of {name}.")

    tab_to(page, page.get_by_role("button", name=f"Remove {name}"))
    for key in "Enter", "Escape", "Enter", "Enter", "Enter":  # Escape and Cancel remove nobody
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text(f"Remove {name}?")
    expect(page.locator("img[onerror]")).to_have_count(0)
    assert name in eigenfaces.load(team).people
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#roster h3")).to_have_text(["ada", "bo", "cy"])
    expect(page.locator("#roster-title")).to_be_focused()
    assert name not in eigenfaces.load(team).people


def test_the_form_takes_no_edits_while_it_learns(page, client, picture):
    visit(page, client, "people")
    page.locator("#find").fill("ada")
    page.locator("#name").fill("dee")
    upload(page, "#portraits", {"1.png": picture("dee")})
    release = hold(page, re.compile("/api/photos"))
    button(page, "Enrol with 1 photo").click()
    for control in page.locator("#name"), button(page, "Leave out 1.png"), page.locator("#pose"):
        expect(control).to_be_disabled()
    upload(page, "#portraits", {"late.png": picture("eve")})
    expect(page.locator("#skipped")).to_contain_text("late.png: it came during learning")
    release()
    expect(outcome(page)).to_have_text(
        "Learned 1 photo of dee. dee has only 1 photo; more will help."
    )
    expect(page.locator("#roster h3")).to_have_text(["ada", "bo", "cy", "dee"])  # not the search's
    expect(page.locator("#roster img").last).not_to_have_js_property("naturalWidth", 0)


def test_a_face_among_equals_is_chosen_by_a_click(page, serve, household, scene, orl, tmp_path):
    scene(("s7/1.pgm", 40, 100, 2.4), ("s9/1.pgm", 360, 100, 2.4)).save(tmp_path / "two.png")
    visit(page, serve(household), "people")
    page.locator("#name").fill("nina")
    drop(page, tmp_path / "two.png")
    button(page, "Enrol with 1 photo").click()
    expect(page.locator("#enrol-note")).to_contain_text("several faces")
    button(page, "Choose the face in two.png").click()
    expect(page.locator("#which .box")).to_have_count(2)
    max(page.locator("#which .box").all(), key=lambda box: box.bounding_box()["x"]).click()
    expect(page.locator("#staged img")).to_be_visible()
    page.locator("#save").click()
    expect(outcome(page)).to_contain_text("Learned 1 photo of nina.")
    assert eigenfaces.load(household).identify(orl / "s9/1.pgm")[0].name == "nina"


@pytest.fixture
def crop_of(page, serve, household, scene, tmp_path):
    """Stage a photo of s2 beside s3, and give each one's crop."""
    scene(("s2/1.pgm", 40, 100, 2.4), ("s3/1.pgm", 360, 100, 2.4)).save(tmp_path / "two.png")
    client = serve(household)
    visit(page, client, "people")
    drop(page, tmp_path / "two.png")
    crops = client.post("/api/crops", content=(tmp_path / "two.png").read_bytes()).json()
    left, right = sorted(crops, key=lambda crop: crop["box"][0])
    return {"s2": left["picture"], "s3": right["picture"]}


def test_a_group_photo_shows_the_face_that_it_teaches(page, crop_of, household):
    for name, crop in crop_of.items():
        page.locator("#name").fill(name)
        expect(page.locator("#staged img")).to_have_attribute("src", crop)
    page.locator("#save").click()
    expect(outcome(page)).to_have_text("Learned 1 photo of s3.")
    gallery = eigenfaces.load(household).gallery
    assert png_url(gallery.crops[gallery.index_of("s3", "s3/two.png")]) == crop_of["s3"]


def test_a_known_face_is_not_proposed_for_a_new_name(page, serve, household, scene, tmp_path):
    scene(("s2/1.pgm", 250, 60, 3), ("s9/1.pgm", 20, 200, 2)).save(tmp_path / "two.png")
    visit(page, serve(household), "people")
    page.locator("#name").fill("s2")
    drop(page, tmp_path / "two.png")
    known = page.locator("#staged img").get_attribute("src")
    page.locator("#name").fill("nina")
    expect(page.locator(f"#staged img[src='{known}']")).to_have_count(0)


def test_a_face_that_was_not_on_show_is_not_learned(page, crop_of, household):
    page.locator("#name").fill("s3")
    expect(page.locator("#staged img")).to_have_attribute("src", crop_of["s3"])
    before, release = household.read_bytes(), hold(page, "**/api/choice*")
    page.locator("#name").fill("s2")
    page.keyboard.press("Enter")
    release()
    expect(page.locator("#enrol-note")).to_contain_text("Check or choose the face")
    expect(page.locator("#staged img")).to_have_attribute("src", crop_of["s2"])
    assert household.read_bytes() == before


def test_a_face_that_looks_like_someone_else_is_remarked_on(page, serve, household, orl):
    visit(page, serve(household), "people")
    page.locator("#name").fill("nina")
    drop(page, orl / "s2/1.pgm")
    button(page, "Enrol with 1 photo").click()
    expect(latest_change(page)).to_contain_text("1.pgm was learned as nina, but looks like s2.")


def test_a_double_click_leaves_out_one_photo(page, client, picture):
    visit(page, client, "people")
    upload(page, "#portraits", {f"{n}.png": picture("dee", n) for n in range(3)})
    expect(page.locator("#staged img")).to_have_count(3)
    button(page, "Leave out 0.png").dblclick()
    expect(page.locator("#staged bdi")).to_have_text(["1.png", "2.png"])
