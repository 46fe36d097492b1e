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
    Path("faces/ada").rename("faces/Ada King")
    shutil.rmtree("faces/bo")
    outcome = train_classic("--size", "10x12")
    assert outcome.status == 0 and "not in this one: ada, bo" in outcome.err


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


CHANGES = {
    "remove team.model bo": "were removed: bo/",
    "remove team.model --photo ada/1.png": "were removed: ada/1.png",
    "remove team.model ada bo cy di": "were removed",
    "rename team.model cy ada --photo cy/1.png": "renaming to ada (1 photo)",
    "rename team.model cy Cy": "renaming to Cy (3 photos)",
}


@each_size
@pytest.mark.parametrize("change", CHANGES)
def test_training_undoes_a_change_only_on_request(team, train_classic, command, change, size):
    command(*change.split())
    before = team.read_bytes()
    assert train_classic(*size).refused(CHANGES[change], "--replace")
    assert team.read_bytes() == before
    assert train_classic(*size, "--replace").status == 0
    assert len(eigenfaces.load(team).photos("ada", "bo", "cy")) == 9


@each_size
def test_changes_that_the_source_shares_need_no_option(team, train_classic, command, size):
    command("remove", team, "bo")
    command("rename", team, "cy", "ada", "--photo", "cy/1.png")
    shutil.rmtree("faces/bo")
    Path("faces/cy/1.png").rename("faces/ada/moved.png")
    shutil.copy("di.png", "faces/di")
    assert train_classic(*size).status == 0


@pytest.mark.parametrize("change", [each for each in CHANGES if "di" not in each])
def test_adding_the_folder_again_learns_only_what_is_new(team, command, change):
    command(*change.split())
    before = eigenfaces.load(team).photos()
    shutil.copy("di.png", "faces/di")
    outcome = command("add", team, "faces")
    assert outcome.out == f"Added 1 photo.\nSaved {team}: {outcome.out.split(': ')[-1]}"
    assert "Not enrolled" not in outcome.err
    assert eigenfaces.load(team).photos() == [*before, ("di", "di/di.png", True)]


def test_a_removed_person_can_be_added_back(team, train_classic, command):
    command("remove", team, "bo")
    assert "Added 3 photos" in command("add", team, "faces/bo", "--name", "bo").out
    assert train_classic().status == 0


def test_a_twin_stays_removed_from_the_wrong_person(team, train_classic, command):
    shutil.copy("faces/bo/0.png", "faces/ada/twin.png")
    train_classic()
    command("remove", team, "--photo", "twin.png")
    assert "unchanged" in command("add", team, "faces").out
    assert train_classic().refused("were removed: ada/twin.png")


@each_size
def test_a_confirmation_outlasts_training(team, train_classic, command, size):
    shutil.copy("bo.png", "faces/ada")
    assert "ada/bo.png, filed under ada, looks like bo" in train_classic().err
    assert "looks like" not in command("add", team, "di.png", "--name", "di").err  # said already
    shutil.copy("di.png", "faces/di")
    assert command("confirm", team, "--photo", "ada/bo.png").out.startswith("Confirmed 1 photo")
    for _ in "12":
        outcome = train_classic(*size)
        assert outcome.status == 0 and "looks like" not in outcome.err
    assert "confirmed" in command("photos", team, "ada").out


def test_an_added_photo_is_not_taken_for_another_in_its_place(team, train_classic, command):
    command("add", team, "ada.png", "--name", "ada")
    shutil.copy("stranger.png", "faces/ada/ada.png")
    assert train_classic("--size", "10x12").refused("ada (1 photo)")


@pytest.mark.parametrize("offset", [40, 300], ids=["in its shape", "in its values"])
def test_a_flipped_bit_costs_no_added_face(team, train_classic, command, offset):
    command("add", team, "stranger.png", "--name", "zoe")
    whole = team.read_bytes()
    damaged = bytearray(whole)
    damaged[whole.index(b"components.npy") + offset] ^= 1
    team.write_bytes(damaged)
    assert command("info", team).refused("damaged", "eigenfaces repair")
    assert train_classic().refused("zoe (1 photo)")
    assert command("repair", team).status == 0
    assert team.read_bytes() == whole


def test_a_model_cut_short_is_kept_if_it_had_added_faces(team, train_classic, command):
    command("add", team, "stranger.png", "--name", "zoe")
    team.write_bytes(team.read_bytes()[:-500])
    assert train_classic().refused("damaged", "--replace")


def test_a_damaged_model_is_replaced(team, train_classic):
    team.write_bytes(team.read_bytes()[:-500])
    assert train_classic().status == 0


def test_a_model_of_a_later_release_is_not_taken_for_damage(faces, train_classic, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(archive, "FORMAT_VERSION", 99)
        train_classic()
    assert train_classic().refused("newer format", "--replace")
