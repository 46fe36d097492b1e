"""Taking a change back, whatever else has happened to the model since."""

import numpy as np
import pytest

import eigenfaces

PHOTO = {"name": "ada", "example": "ada/image 1"}
CHANGES = {
    "remove a person": ("DELETE", "people", {"name": "ada"}),
    "remove a photo": ("DELETE", "photo", PHOTO),
    "move": ("POST", "move", PHOTO | {"to": "bo"}),
    "rename": ("POST", "rename", {"name": "ada", "to": "Adele"}),
    "merge": ("POST", "merge", {"name": "ada", "to": "bo"}),
    "confirm": ("POST", "confirm", PHOTO),
}


def make(client, change, key="page/1"):
    method, route, parameters = CHANGES[change]
    answer = client.request(method, f"/api/{route}", params=parameters | {"undo": key}).json()
    assert answer["undoable"]


def undo(client, key="page/1", **parameters):
    return client.post("/api/undo", params={"key": key} | parameters)


def contents(path):
    model = eigenfaces.load(path)
    return model.gallery.rows(), model.gallery.digests, model.state.decisions, model.threshold


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_undone_and_redone_exactly(client, team, change):
    before = contents(team)
    make(client, change)
    after = contents(team)
    undo(client, undo="page/2").raise_for_status()
    assert contents(team) == before != after
    assert undo(client).status_code == 404
    undo(client, "page/2").raise_for_status()
    assert contents(team) == after


@pytest.mark.parametrize("change", CHANGES)
def test_an_undo_keeps_what_a_command_did_meanwhile(client, team, picture, change):
    expected = eigenfaces.load(team)
    make(client, change)
    with eigenfaces.editing(team) as model:
        for each in model, expected:
            each.add(picture("dee"), name="dee")
            each.remove("cy")
    undo(client).raise_for_status()
    expected.save(team.with_name("expected.model"))
    assert contents(team) == contents(team.with_name("expected.model"))


@pytest.mark.parametrize(
    ("change", "since"),
    [
        ("remove a photo", lambda model, image: model.remove("ada")),
        ("remove a photo", lambda model, image: model.rename("ada", "Ada")),
        ("remove a photo", lambda model, image: model.add(image, name="ada")),  # under its label
        ("remove a person", lambda model, image: model.add(image, name="ADA")),
        ("move", lambda model, image: model.remove("bo")),
        ("rename", lambda model, image: model.remove_photos("Adele/image 2")),
        ("confirm", lambda model, image: model.rename("ada", "Adele")),
    ],
)
def test_an_undo_that_would_reverse_a_later_change_is_refused(client, team, picture, change, since):
    make(client, change)
    with eigenfaces.editing(team) as model:
        since(model, picture("dee"))
    before = team.read_bytes()
    assert undo(client).status_code == 409
    assert team.read_bytes() == before


def test_requests_with_one_key_are_undone_together_down_to_an_empty_model(serve, tmp_path, orl):
    client = serve(tmp_path / "new.model")
    for person in "s1", "s2":
        photo = {"photo": (orl / person / "1.pgm").read_bytes()}
        client.post("/api/people?undo=page/1", data={"name": person}, files=photo)
    undo(client, undo="page/2").raise_for_status()
    assert eigenfaces.load(tmp_path / "new.model").people == ()
    undo(client, "page/2").raise_for_status()
    assert eigenfaces.load(tmp_path / "new.model").people == ("s1", "s2")


def test_a_removed_face_is_in_no_file_and_a_page_forgets_only_its_own(client, team):
    crop = eigenfaces.load(team).gallery.crops[0]
    make(client, "confirm", "other/1")
    make(client, "remove a person")
    assert list(team.parent.iterdir()) == [team]
    assert not any(np.array_equal(crop, each) for each in eigenfaces.load(team).gallery.crops)
    assert client.delete("/api/undo?prefix=page/").json() == {"forgotten": 1}
    assert undo(client).status_code == 404
    assert list(client.app.state.undoable) == ["other/1"]


def test_nothing_is_remembered_unless_it_is_asked_for_and_changed(client):
    assert client.delete("/api/people?name=ada").json() == {"name": "ada", "removed": 4}
    assert not client.post("/api/rename?name=bo&to=bo&undo=1").json()["undoable"]
    assert not client.app.state.undoable
