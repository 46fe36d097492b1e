"""Enrolling from folders."""

import eigenfaces
from tests.web.page.browsing import (
    button,
    drop,
    expect,
    latest_change,
    outcome,
    visit,
    write_files,
)


def photos_of(picture, *people):
    return {f"{name}/{n}.bmp": picture(name, n, "bmp") for name in people for n in range(3)}


def test_a_folder_of_people_is_shown_then_enrolled_and_undone_whole(
    page, serve, team, picture, tmp_path
):
    files = photos_of(picture, "dee", "eve", "fay") | {"BO/9.png": picture("bo", 9)}
    files |= {"dee/Thumbs.db": b"x", "notes.txt": b"x", "loose.png": picture("gus")}
    before = eigenfaces.load(team).photos()
    visit(page, serve(team, max_upload_bytes=20_000), "people")  # too small for all at once
    page.locator("#name").fill("left over")
    page.set_input_files("#portrait-folder", write_files(tmp_path / "club", files))
    facts = ["1 photo · enrolled already", *["3 photos · new"] * 3]
    expect(page.locator("#folder-people p")).to_contain_text(facts)
    skipped = ["club/loose.png: no person is named", "club/notes.txt: not an image"]
    expect(page.locator("#folder-skipped li")).to_contain_text(skipped)
    assert eigenfaces.load(team).photos() == before

    page.get_by_label("Name for eve").fill("Eva")
    page.get_by_label("Name for fay").clear()
    button(page, "Enrol 3 people with 7 photos").click()
    expect(outcome(page)).to_contain_text("Learned 7 photos of 3 people.")
    assert eigenfaces.load(team).info()["people"] == {
        "Eva": 3,
        "ada": 4,
        "bo": 5,
        "cy": 4,
        "dee": 3,
    }
    button(latest_change(page), "Undo").click()
    expect(outcome(page)).to_contain_text("Undone")
    assert eigenfaces.load(team).photos() == before


def test_an_unclear_layout_asks_for_the_rule(page, client, team, picture, tmp_path):
    files = {f"{name}/2024/1.png": picture(name) for name in ("dee", "eve")}
    visit(page, client, "people")
    drop(page, write_files(tmp_path / "club", files))
    expect(page.locator("#folder-note")).to_contain_text("may or may not be one person. Choose")
    expect(page.locator("#folder-save")).to_be_disabled()
    page.get_by_label("Names come from").select_option("top-folder")
    button(page, "Enrol 2 people with 2 photos").click()
    expect(page.locator("#roster h3")).to_have_text(["ada", "bo", "cy", "dee", "eve"])


def test_a_folder_never_takes_the_name_or_the_photos_in_the_form(page, client, picture, tmp_path):
    write_files(tmp_path, photos_of(picture, "dee", "eve", "DCIM") | {"dee/notes.txt": b"x"})
    visit(page, client, "people")
    page.locator("#name").fill("ada")
    drop(page, tmp_path / "dee")
    expect(page.locator("#name")).to_have_value("dee")
    expect(page.locator("#skipped li")).to_have_text(["Skipped dee/notes.txt: not an image"])
    drop(page, tmp_path / "eve")
    expect(page.locator("#enrol-note")).to_contain_text("was not added")
    button(page, "Enrol with 3 photos").click()
    expect(outcome(page)).to_contain_text("Learned 3 photos of dee.")

    page.locator("#name").fill("ada")
    drop(page, tmp_path / "DCIM")
    button(page, "They all show one person").click()
    expect(page.locator("#staged img")).to_have_count(3)
    expect(page.locator("#name")).to_be_empty()


def test_a_file_that_cannot_be_read_does_not_stop_its_folder(page, client, picture, tmp_path):
    page.add_init_script("""{
        const { slice } = Blob.prototype, refused = { arrayBuffer: () => Promise.reject() };
        File.prototype.slice = function (...part) {
            return this.name === "0.bmp" ? refused : slice.apply(this, part);
        };
    }""")
    visit(page, client, "people")
    drop(page, write_files(tmp_path, photos_of(picture, "dee")) / "dee")
    expect(page.locator("#skipped li")).to_contain_text(["dee/0.bmp: the browser may not read it"])
    expect(page.locator("#staged img")).to_have_count(2)
