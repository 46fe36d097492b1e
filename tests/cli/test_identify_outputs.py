"""What `identify` writes, and how it keeps a long answer short."""

import csv
import os
import shutil
import stat
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from eigenfaces.cli.output import display_width


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def album(team, portrait):
    """Two photos of ada with one file name, one of bo, and one of a stranger."""
    for person, photo, path in (0, 5, "a/1"), (0, 6, "b/1"), (1, 5, "b/2"), (50, 1, "b/3"):
        portrait(person, photo, f"album/{path}.png")
    return Path("album")


def test_csv_has_the_values_of_the_json_and_no_formula(team, command):
    command("add", team, "stranger.png", "--name", "=1+1")
    shutil.copy("bo.png", "@é,.png")
    outcome = command(
        "identify", team, "@é,.png", "stranger.png", "gone.png", "--json", "--csv", "seen.csv"
    )
    with open("seen.csv", encoding="utf-8-sig", newline="") as file:
        header, bo, formula, gone = csv.reader(file)
    assert ",".join(header) == "image,verdict,name,distance,threshold,x,y,width,height"
    numbers = [str(outcome.records[0][field]) for field in ("distance", "threshold")]
    assert bo == ["'@é,.png", "match", "bo", *numbers, "0", "0", "30", "36"]
    assert formula[2] == "'=1+1" and gone == ["gone.png", "unreadable", *[""] * 7]


def test_csv_replaces_only_its_own_kind(team, command):
    assert [command("identify", team, "bo.png", "--csv", "a.csv").status for _ in "12"] == [0, 0]
    Path("list.csv").write_text("bo.png;bo\n")
    for path in "list.csv", "ada.png", team:
        before = Path(path).read_bytes()
        assert command("identify", team, "bo.png", "--csv", path).refused(str(path))
        assert Path(path).read_bytes() == before


def test_sorting_loses_nothing_and_overwrites_nothing(team, album, command):
    Path("people/bo").mkdir(parents=True)
    Path("people/bo/2.png").write_text("mine")
    originals = contents(album)
    assert "3 new copies" in command("identify", team, album, "--sort-into", "people").err
    assert sorted(contents("people/ada").values()) == sorted(
        originals[path] for path in ("a/1.png", "b/1.png")
    )
    assert set(contents("people/bo").values()) == {b"mine", originals["b/2.png"]}
    assert sorted(os.listdir("people")) == ["ada", "bo"] and contents(album) == originals


@pytest.mark.parametrize("option", ["--sort-into", "--annotate"])
@pytest.mark.parametrize("folder", ["out", "album/out", "album", "album/b"])
def test_a_second_run_adds_nothing_wherever_the_folder_is(team, album, command, option, folder):
    originals, everything = contents(album), contents(".")
    assert command("identify", team, album, option, folder).status == 0
    first = contents(".")
    assert len(first) > len(everything) and originals.items() <= contents(album).items()
    assert command("identify", team, album, option, folder).status == 0
    assert contents(".") == first


def test_a_name_stays_one_folder(team, command):
    command("rename", team, "ada", "../x")
    command("identify", team, "ada.png", "--sort-into", "people")
    assert list(contents("people")) == ["%2E.%2Fx/ada.png"] and not Path("x").exists()


def test_annotated_copies_follow_the_model_and_spare_other_files(team, album, command):
    Path("drawn").mkdir()
    Path("drawn/2.png").write_text("mine")
    command("identify", team, album, "--annotate", "drawn")
    first = contents("drawn")
    assert len(first) == 5 and first["2.png"] == b"mine"
    corner = np.asarray(Image.open("drawn/3.png"))[0, 0]
    assert corner[0] > corner[1] > corner[2]  # a stranger's box is orange
    command("add", team, "stranger.png")
    command("identify", team, album, "--annotate", "drawn")
    assert contents("drawn").keys() == first.keys()
    assert np.asarray(Image.open("drawn/3.png"))[0, 0].argmax() == 1  # green


def test_a_file_in_the_folders_place_is_refused_before_the_work(team, command):
    assert command("identify", team, "bo.png", "--annotate", "ada.png/x").refused("not a folder")


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_all_that_shows_people_is_its_owners_alone(team, command):
    Path("out").mkdir(0o700)
    outputs = "--csv out/c.csv --annotate out/a --sort-into out/s --plot out/p.png"
    command("identify", team, "bo.png", *outputs.split())
    command("show", team, "--crops", "-o", "out/crops.png")
    modes = [stat.S_IMODE(path.stat().st_mode) for path in Path("out").rglob("*")]
    assert sorted(modes) == [0o600] * 5 + [0o700] * 3


@pytest.mark.parametrize("name", ["ada", "Ada Augusta King, Countess of Lovelace", "李" * 60])
def test_the_table_fits_100_columns_and_says_who_was_seen(team, command, name):
    command("rename", team, "ada", name)
    folder = Path("a long name for a folder " * 3, "and another, 2019")
    shutil.copytree("faces", folder)
    outcome = command("identify", team, folder, "ada.png", "stranger.png")
    lines = outcome.out.splitlines()
    assert len(lines) == 15 and max(map(display_width, lines)) <= 100
    assert "2019/ada/0.png" in lines[1]
    assert f"Seen in 14 photos: {name} (4)," in outcome.err and "13 match, 1 unknown" in outcome.err


def test_many_skipped_files_are_counted_by_cause_and_listed_on_request(team, faces, command):
    for number in range(30):
        (faces / f"{number}.txt").write_text("notes")
        (faces / f"{number}.jpg").touch()
    short = command("identify", team, faces, "--json").err
    assert len(short.splitlines()) == 4
    assert "and 29 more: not an image" in short and "and 29 more: the file is empty" in short
    assert len(command("identify", team, faces, "--json", "--list-skipped").err.splitlines()) == 62
