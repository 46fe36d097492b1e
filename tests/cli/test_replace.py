"""`train` onto a model that exists."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import eigenfaces
from eigenfaces.storage import archive
from eigenfaces.training.gallery import Gallery

# With another size, the two models' crops cannot be compared.
each_size = pytest.mark.parametrize("size", [(), ("--size", "10x12")])


@each_size
def test_added_faces_are_lost_only_on_request(team, train_classic, command, size):
    command("add", team, "stranger.png", "--name", "zoe")
    command("add", team, "ada.png", "--name", "ada")
    before = team.read_bytes()
    assert train_classic(*size).refused("ada (1 photo), zoe (1 photo)", "--replace")
    assert team.read_bytes() == before
    assert train_classic(*size, "--replace").status == 0
    assert "zoe" not in eigenfaces.load(team).people


@each_size
def test_an_added_photo_is_not_taken_for_its_namesake(team, train_classic, command, size):
    Path("later").mkdir()
    shutil.copy("ada.png", "later/1.png")
    command("add", team, "later/1.png", "--name", "ada")
    assert train_classic(*size).refused("ada (1 photo)")


@each_size
def test_added_photos_that_the_source_now_has_need_no_option(team, train_classic, command, size):
    command("add", team, "ada.png", "--name", "ada")
    shutil.copy("ada.png", "faces/ada")
    assert train_classic(*size).status == 0
    assert not any(photo.added for photo in eigenfaces.load(team).photos())


def test_retraining_after_any_change_to_the_source_needs_no_option(team, train_classic, command):
    command("rename", team, "ada", "Ada King")
    shutil.rmtree("faces/bo")
    outcome = train_classic("--size", "10x12")
    assert outcome.status == 0 and "not in this one: Ada King, bo" in outcome.err


def test_an_added_face_stays_guarded_through_other_changes(team, train_classic, command):
    command("add", team, "stranger.png", "--name", "zoe")
    command("rename", team, "zoe", "bo")
    command("remove", team, "ada")
    assert train_classic().refused("bo (1 photo)")
    listed = command("photos", team, "BO", "--json").records
    assert listed[-1] == {"name": "bo", "example": "bo/stranger.png", "added": True}
    assert command("photos", team, "bo").out.count("trained") == 3


@each_size
def test_a_model_without_origins_may_lose_no_photo(team, train_classic, size):
    state = eigenfaces.load(team).state
    old = state.gallery
    unknown = Gallery(old.names, old.examples, old.crops, [None] * len(old))
    for path in team, "other.model":
        eigenfaces.Model(replace(state, gallery=unknown)).save(path)
    assert train_classic(*size).status == 0
    Path("faces/bo/1.png").unlink()
    assert train_classic(*size, output="other.model").refused("may have been", "bo (1 photo)")


def test_a_damaged_model_is_replaced(team, train_classic):
    team.write_bytes(team.read_bytes()[:-500])
    assert train_classic().status == 0


def test_a_model_of_a_later_release_is_not_taken_for_damage(faces, train_classic, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(archive, "FORMAT_VERSION", 99)
        train_classic()
    assert train_classic().refused("newer format", "--replace")
