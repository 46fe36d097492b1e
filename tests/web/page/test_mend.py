"""Mending the gallery: each change waits its turn, is reported, and can be undone."""

from dataclasses import replace

import pytest
from httpx import URL

import eigenfaces
from eigenfaces.records import Suspect
from eigenfaces.training.suspects import Doubts
from tests.web.page.browsing import (
    button,
    confirm,
    expect,
    give_name,
    latest_change,
    outcome,
    visit,
)


def people(path):
    return eigenfaces.load(path).info()["people"]


def rename(page, name):
    page.get_by_label("New name").fill(name)
    page.keyboard.press("Enter")


def doubt(team, **doubts):
    with eigenfaces.editing(team) as model:
        model.state = replace(model.state, doubts=Doubts(**doubts))


def test_a_person_is_mended_and_each_step_undone_within_the_dialog(page, client, team, picture):
    files = {f"IMG_{n}.jpg": picture("dee", n) for n in (10, 9, 8, 7, 6, 5, 4)}
    with eigenfaces.editing(team) as model:
        model.add(list(files.values()), name="dee", file_names=list(files))
    visit(page, client, "people")
    button(page, "Open dee").click()
    expect(page.locator("#person-photos bdi")).to_have_text(list(files)[::-1])
    button(page, "Remove IMG_9.jpg").click()
    confirm(page, "Remove")
    expect(page.locator("#person-name")).to_have_text("dee · 6 photos")
    assert "dee/IMG_9.jpg" not in eigenfaces.load(team).gallery.examples
    button(latest_change(page), "Undo").click()
    expect(page.locator("#person-name")).to_have_text("dee · 7 photos")

    button(page, "Move IMG_4.jpg to someone else").click()
    give_name(page, "CY")
    expect(outcome(page)).to_have_text("Moved IMG_4.jpg from dee to cy.")
    rename(page, "Dora")
    expect(page.locator("#person-name")).to_have_text("Dora · 6 photos")
    rename(page, "BO")
    confirm(page, "Cancel")
    expect(page.get_by_label("New name")).to_be_editable()
    assert people(team) == {"Dora": 6, "ada": 4, "bo": 4, "cy": 5}
    rename(page, "BO")
    confirm(page, "Merge")
    expect(page.locator("#person-name")).to_have_text("bo · 10 photos")

    button(page, "All changes (4)").click()
    for line in page.locator("#change-list > li").all()[:3]:
        button(line, "Undo").click()
        expect(line).to_contain_text("Undone")
    assert eigenfaces.load(team).photos() == model.photos()


@pytest.mark.parametrize(
    ("looks_like", "same_photo", "words", "remedy", "changed"),
    [
        ("bo", False, "looks more like bo", "Move to bo", {"ada": 3, "bo": 5}),
        ("bo", False, "looks more like bo", "Move…", {"ada": 3, "cy": 5}),
        ("bo", True, "is also filed under bo", "Remove photo", {"ada": 3}),
        (None, False, "is unlike their other photos", "It is right", {}),
    ],
)
def test_a_warning_has_buttons_that_settle_it(
    page, client, team, looks_like, same_photo, words, remedy, changed
):
    doubt(team, suspects=[Suspect("ada", "ada/image 1", looks_like, same_photo)])
    visit(page, client, "people")
    expect(page.locator("#suspects p")).to_have_text(f"image 1 of ada {words}.")
    button(page.locator("#suspects"), remedy).click()
    if remedy == "Remove photo":
        confirm(page, "Remove")
    if remedy == "Move…":
        give_name(page, "cy")
    expect(outcome(page)).to_have_class("good")
    expect(page.locator("#suspects")).not_to_contain_text("image 1 of ada")
    assert people(team) == {"ada": 4, "bo": 4, "cy": 4} | changed


def test_one_person_under_two_names_is_offered_a_merge(page, client, team):
    doubt(team, namesakes=[("ada", "bo")])
    visit(page, client, "people")
    button(page, "They are two people").click()
    expect(page.locator("#suspects")).to_be_empty()
    button(latest_change(page), "Undo").click()
    button(page, "Merge as bo").click()
    confirm(page, "Merge")
    expect(outcome(page)).to_have_text("Merged ada into bo.")
    assert people(team) == {"bo": 8, "cy": 4}


def test_two_people_under_one_name_are_pointed_out(page, client, team):
    doubt(team, mixed=["bo"])
    visit(page, client, "people")
    button(page, "Sort them out").click()
    expect(page.locator("#person-name")).to_have_text("bo · 4 photos")
    button(page, "Close").click()
    button(page, "They are one person").click()
    expect(page.locator("#suspects")).to_be_empty()


def test_removing_a_last_photo_says_that_the_person_goes(page, client, team, picture):
    with eigenfaces.editing(team) as model:
        model.add(picture("dee"), name="dee")
    visit(page, client, "people")
    button(page, "Open dee").click()
    button(page, "Remove image 1").click()
    expect(page.locator("#confirm-text")).to_contain_text("will forget dee too")
    confirm(page, "Remove")
    expect(outcome(page)).to_contain_text("dee is no longer enrolled")
    expect(page.locator("#person")).to_be_hidden()
    expect(outcome(page)).to_be_in_viewport(ratio=0.99)


def test_slow_changes_wait_their_turn_and_each_is_reported(page, client, team, learning):
    visit(page, client, "people")
    learning.clear()
    for name in "ada", "bo", "bo":
        button(page, f"Remove {name}").click()
        confirm(page, "Remove")
    lines = page.locator("#change-list p")
    expect(lines).to_have_text(["Waiting: Removing bo…", "Removing ada…"])
    learning.set()
    expect(lines).to_have_text(["Removed bo, with 4 photos.", "Removed ada, with 4 photos."])
    assert people(team) == {"cy": 4}


def test_a_late_rename_leaves_the_open_person_alone(page, client, learning):
    visit(page, client, "people")
    learning.clear()
    button(page, "Open ada").click()
    rename(page, "Adele")
    expect(outcome(page)).to_have_text("Renaming ada to Adele…")
    button(page, "Close").click()
    button(page, "Open cy").click()
    learning.set()
    expect(outcome(page)).to_have_text("ada is now Adele.")
    expect(page.locator("#person-name")).to_have_text("cy · 4 photos")
    expect(page.get_by_label("New name")).to_have_value("cy")


def test_a_removal_takes_no_more_than_was_confirmed(page, client, team):
    visit(page, client, "people")
    button(page, "Remove ada").click()
    expect(page.locator("#confirm-text")).to_contain_text("4 photos")
    with eigenfaces.editing(team) as model:
        model.rename("bo", "ada")
    confirm(page, "Remove")
    expect(outcome(page)).to_have_text("ada was not removed: 'ada' has 8 photos now, not 4")
    assert people(team) == {"ada": 8, "cy": 4}

    button(page, "Remove cy").click()
    confirm(page, "Remove")
    expect(page.locator("#change-list p")).to_contain_text(["Removed cy", "ada was not removed"])


def test_the_server_forgets_a_removed_face_when_the_page_is_left(page, client):
    visit(page, client, "people")
    button(page, "Remove ada").click()
    with page.expect_request("**/api/people?name=ada*") as removal:
        confirm(page, "Remove")
    expect(outcome(page)).to_have_class("good")
    assert client.app.state.undoable.keys() == {URL(removal.value.url).params["undo"]}
    page.reload()
    for _ in range(600):
        page.wait_for_timeout(50)
        if not client.app.state.undoable:
            return
    pytest.fail("the server still holds the removed face")
