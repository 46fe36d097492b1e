"""Enrolling people, and mending the gallery."""

import re
from dataclasses import replace

import pytest

import eigenfaces
from eigenfaces.records import Suspect
from tests.web.page.browsing import (
    button,
    drop,
    expect,
    hold,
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
    expect(page.locator("#enrol-note")).to_have_text(f"Learned 1 photo of {name}.")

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


def test_a_dropped_folder_is_one_person(page, serve, team, picture, tmp_path):
    files = {f"dee/{number}.bmp": picture("dee", number, "bmp") for number in range(4)}
    files |= {"dee/Thumbs.db": b"x", "dee/notes.txt": b"x", "eve/1.png": picture("eve")}
    for name, content in files.items():
        (tmp_path / "new" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "new" / name).write_bytes(content)
    visit(page, serve(team, max_upload_bytes=8000), "people")  # too small for all at once
    drop(page, tmp_path / "new")
    expect(page.locator("#enrol-note")).to_contain_text("several people")
    drop(page, tmp_path / "new/dee")
    expect(page.locator("#skipped li")).to_contain_text(["notes.txt: not an image"])
    expect(page.locator("#skipped li")).to_have_count(1)
    page.get_by_role("button", name="Leave out 0.bmp").click()
    page.get_by_role("button", name="Enrol with 3 photos").click()
    expect(page.locator("#enrol-note")).to_have_text("Learned 3 photos of dee.")


def test_a_second_folder_never_joins_the_first_or_takes_its_name(page, client, picture, tmp_path):
    for name in "dee", "eve":
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.png").write_bytes(picture(name))
    visit(page, client, "people")
    drop(page, tmp_path / "dee")
    expect(page.locator("#staged img")).to_have_count(1)
    drop(page, tmp_path / "eve")
    expect(page.locator("#enrol-note")).to_contain_text("was not added")
    expect(page.locator("#staged li")).to_have_count(1)
    button(page, "Clear").click()
    drop(page, tmp_path / "eve")
    expect(page.locator("#name")).to_have_value("eve")


def test_the_form_takes_no_edits_while_it_learns(page, client, picture):
    visit(page, client, "people")
    page.locator("#find").fill("ada")
    page.locator("#name").fill("dee")
    upload(page, "#portraits", {"1.png": picture("dee")})
    release = hold(page, re.compile("/api/people"))
    page.locator("#save").click()
    for control in page.locator("#name"), button(page, "Leave out 1.png"), page.locator("#pose"):
        expect(control).to_be_disabled()
    upload(page, "#portraits", {"late.png": picture("eve")})
    expect(page.locator("#skipped")).to_contain_text("late.png: it came during learning")
    release()
    expect(page.locator("#enrol-note")).to_have_text("Learned 1 photo of dee.")
    expect(page.locator("#roster h3")).to_have_text(["ada", "bo", "cy", "dee"])  # not the search's
    expect(page.locator("#roster img").last).not_to_have_js_property("naturalWidth", 0)

    client.delete("/api/people?name=dee")
    expect(page.locator("#enrol-note")).to_be_empty()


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
    expect(page.locator("#enrol-note")).to_have_text("Learned 1 photo of nina.")
    assert eigenfaces.load(household).identify(orl / "s9/1.pgm")[0].name == "nina"


def test_a_person_opens_to_lose_a_photo_be_renamed_and_be_merged(page, client, team, picture):
    files = {f"IMG_{n}.jpg": picture("dee", n) for n in (10, 9, 8, 7, 6, 5, 4)}
    with eigenfaces.editing(team) as model:
        model.add(list(files.values()), name="dee", file_names=list(files))
    visit(page, client, "people")
    button(page, "Open dee").click()
    expect(page.locator("#person-photos bdi")).to_have_text(list(files)[::-1])
    button(page, "Remove IMG_9.jpg").click()
    button(page.locator("#confirm"), "Remove").click()
    expect(page.locator("#person-name")).to_have_text("dee · 6 photos")
    assert "dee/IMG_9.jpg" not in eigenfaces.load(team).gallery.examples

    def rename(name):
        page.get_by_label("New name").fill(name)
        page.keyboard.press("Enter")

    rename("Dora")
    expect(page.locator("#person-note")).to_have_text("dee is now Dora.")
    rename("BO")
    button(page.locator("#confirm"), "Cancel").click()
    expect(page.locator("#person-note")).to_be_empty()
    assert eigenfaces.load(team).people == ("Dora", "ada", "bo", "cy")
    rename("BO")
    button(page.locator("#confirm"), "Merge").click()
    expect(page.locator("#person-name")).to_have_text("bo · 10 photos")
    expect(page.locator("#roster h3")).to_have_text(["ada", "bo", "cy"])


@pytest.mark.parametrize(
    ("looks_like", "same_photo", "doubt", "remedy", "photos_of_bo"),
    [
        ("bo", False, "looks more like bo", "Move to bo", 5),
        ("bo", True, "is also filed under bo", "Remove photo", 4),
        (None, False, "is unlike their other photos", "Remove photo", 4),
    ],
)
def test_a_warning_has_a_button_that_settles_it(
    page, client, team, looks_like, same_photo, doubt, remedy, photos_of_bo
):
    with eigenfaces.editing(team) as model:
        suspect = Suspect("ada", "ada/image 1", looks_like, same_photo)
        model.state = replace(model.state, suspects=[suspect])
    visit(page, client, "people")
    expect(page.locator("#suspects p")).to_have_text(f"image 1 of ada {doubt}.")
    page.locator("#suspects").get_by_text(remedy).click()
    if remedy == "Remove photo":
        button(page.locator("#confirm"), "Remove").click()
    expect(page.locator("#roster-note.good")).to_be_visible()
    expect(page.locator("#suspects")).not_to_contain_text("image 1 of ada")
    assert eigenfaces.load(team).info()["people"] == {"ada": 3, "bo": photos_of_bo, "cy": 4}
