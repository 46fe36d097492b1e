"""`train` and `info`, with the folders and lists that users bring."""

import os
import shutil
import stat
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import eigenfaces
from eigenfaces.records import Estimate, Suspect
from eigenfaces.training.suspects import Doubts


def test_the_report_and_info_describe_the_model(train_classic, command):
    outcome = train_classic("--size", "10x12", "--components", "5", "--false-accept", "0.05")
    assert outcome.out.startswith("Saved team.model: 4 people, 12 photos\n")
    assert "expected accuracy" in outcome.out and "5%" in outcome.out
    assert "show team.model --crops" in outcome.err
    [facts] = command("info", "team.model", "--json").records
    assert (facts["size"], facts["components"], facts["false_accept"]) == ([10, 12], 5, 0.05)
    assert facts["people"] == {"ada": 3, "bo": 3, "cy": 3, "di": 3}
    assert "di           3" in command("info", "team.model").out


def test_estimates_and_suspects_are_put_in_words(team, command):
    model = eigenfaces.load(team)
    model.state = replace(
        model.state,
        estimate=Estimate(0.97, 0.9, 0.008, 40, 125, False),
        doubts=Doubts([Suspect("ada", "ada/1.png", "bo", False)]),
    )
    model.save(team)
    outcome = command("info", team)
    for words in "97% have the right person nearest (40 ", "90% of new", "0.8% of strangers":
        assert words in outcome.out
    assert "ada/1.png, filed under ada, looks like bo" in outcome.err


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_model_is_private_and_holds_no_absolute_path(train_classic, faces, tmp_path):
    train_classic(source=faces.resolve())
    assert stat.S_IMODE(os.stat("team.model").st_mode) == 0o600
    assert tmp_path.name.encode() not in Path("team.model").read_bytes()


def test_stray_and_damaged_files_are_listed_and_never_learned(team, train_classic, portrait):
    for name in ".DS_Store", "Thumbs.db", "ada/._1.jpg", "ada/notes.txt":
        Path("faces", name).write_text("not a photo")
    Path("faces/bo/empty.jpg").touch()
    portrait(7, 0, cut := Path("faces/ed/cut.jpg"))
    cut.write_bytes(cut.read_bytes()[:-200])
    shutil.copy("faces/cy/0.png", "faces/cy/copy.png")
    outcome = train_classic(output="messy.model")
    assert Path("messy.model").read_bytes() == team.read_bytes()
    heading, notes, empty, copy, damaged, missing = outcome.err.splitlines()[:6]
    assert heading == "Skipped 4 files:"
    assert notes.endswith("notes.txt: not an image") and empty.endswith("the file is empty")
    assert "same photo" in copy and "cut.jpg: " in damaged
    assert missing.startswith("Not enrolled") and missing.endswith(": ed")


def test_photos_are_read_by_content_at_any_size(train_classic, portrait, command):
    kinds = {"a.JPG": "JPEG", "b.Jpeg": "JPEG", "c": "GIF", "d.jpg": "PNG", "e.webp": "WEBP"}
    for photo, (name, kind) in enumerate(kinds.items(), 3):
        portrait(0, photo, f"faces/ada/{name}", format=kind)
    wide = Image.new("L", (200, 72))
    wide.paste(portrait(1, 3).resize((60, 72), Image.Resampling.NEAREST), (70, 0))
    wide.save("faces/bo/wide.png")
    assert "18 photos" in train_classic().out
    [face] = command("identify", "team.model", "faces/bo/wide.png", "--json").records
    assert (face["name"], face["box"]) == ("bo", [70, 0, 60, 72])


def test_one_name_in_two_unicode_forms_is_one_person(train_classic, faces, command):
    name = "Zoë 李"
    (faces / "ada").rename(faces / unicodedata.normalize("NFD", name))
    train_classic(output="équipe 队.model")
    command("add", "équipe 队.model", "ada.png", "--name", name)
    assert command("info", "équipe 队.model", "--json").records[0]["people"][name] == 4


def test_a_list_as_excel_saves_it_in_another_order_gives_the_same_model(team, train_classic):
    photos = sorted(Path("faces").glob("*/*.png"), reverse=True)
    rows = [f"faces\\{photo.parent.name}\\{photo.name},{photo.parent.name}" for photo in photos]
    Path("lists").mkdir()
    Path("lists/all.csv").write_bytes("\r\n".join(["path,label", "", *rows]).encode("utf-8-sig"))
    train_classic(source="lists/all.csv", output="listed.model")
    assert Path("listed.model").read_bytes() == team.read_bytes()


def test_a_doubtful_layout_names_the_option_that_settles_it(train_classic, portrait):
    for person, name in enumerate(["ada", "bo"]):
        portrait(person, 0, f"albums/{name}/2019/1.png")
    assert train_classic(source="albums").refused("--names-from top-folder")
    assert train_classic("--names-from", "top-folder", source="albums").status == 0
    assert eigenfaces.load("team.model").people == ("ada", "bo")


def test_the_same_photo_under_two_names_is_reported_and_gets_neither(train_classic, command):
    shutil.copy("faces/ada/0.png", "faces/bo/hers.png")
    assert "bo/hers.png, filed under bo, is also under ada" in train_classic().err
    assert "equally near" in command("identify", "team.model", "faces/ada/0.png").out


@pytest.mark.parametrize(
    "sources", [["ada.png"], ["faces/ada", "--name", "ada"], ["ada.png", "bo.png"]]
)
def test_the_smallest_galleries_still_reject_strangers(faces, command, sources):
    assert command("train", *sources, "-o", "m", "--method", "classic").status == 0
    records = command("identify", "m", "ada.png", "stranger.png", "--json").records
    assert [face["name"] for face in records] == ["ada", None]


def test_identical_photos_are_refused_with_what_to_add(faces, train_classic):
    for photo in faces.glob("*/*.png"):
        shutil.copy("ada.png", photo)
    assert train_classic().refused("same picture", "add photos")


def test_more_components_than_the_rank_are_remarked_on(train_classic):
    assert "Kept 11 components, not the 50 asked for" in train_classic("--components", "50").err
    assert "asked for" not in train_classic("--components", "11").err


@pytest.mark.parametrize("output", ["ada.png", "faces", "nowhere/team.model"])
def test_a_bad_output_is_refused_before_the_source_is_read(train_classic, output):
    photo = Path("ada.png").read_bytes()
    assert train_classic(source="missing", output=output).refused(output)
    assert Path("ada.png").read_bytes() == photo


def test_a_missing_or_empty_source_is_one_line(train_classic):
    Path("empty").mkdir()
    assert train_classic(source="missing").refused("missing: no such file")
    assert train_classic(source="empty").refused("empty: no images")
    assert not Path("team.model").exists()


def test_info_finds_damage_in_the_crops_that_identify_never_reads(team, command):
    content = bytearray(team.read_bytes())
    content[content.index(eigenfaces.load(team).gallery.crops[-1].tobytes())] ^= 1
    team.write_bytes(content)
    assert command("info", team).refused("damaged")


@pytest.mark.parametrize(
    "line",
    [
        "info {}",
        "identify {} ada.png",
        "verify {} ada.png bo.png",
        "add {} stranger.png",
        "rename {} ada zoe",
        "remove {} ada",
        "show {} -o figure.png",
        "reconstruct {} ada.png -o figure.png",
        "export-opencv {} -o eigen.yml",
    ],
)
def test_each_command_says_what_is_wrong_with_a_model(team, command, line):
    team.write_bytes(team.read_bytes()[:-500])
    for path, cause in (team, "cut short"), ("bo.png", "not a model"), ("gone", "no such file"):
        if not (line.startswith("add") and path == "gone"):  # which starts a model
            assert command(*line.format(path).split()).refused(str(path), cause)
