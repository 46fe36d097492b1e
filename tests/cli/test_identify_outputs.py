"""What `identify` writes, and how it keeps a long answer short."""

import csv
import errno
import os
import shutil
import signal
import stat
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces.cli.output import display_width
from eigenfaces.plots.matches import draw_matches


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
    assert ",".join(header) == "image,verdict,name,distance,threshold,x,y,width,height,nearest"
    numbers = [str(outcome.records[0][field]) for field in ("distance", "threshold")]
    assert bo == ["'@é,.png", "match", "bo", *numbers, "0", "0", "30", "36", "bo"]
    assert formula[2] == "'=1+1" and gone == ["gone.png", "unreadable", *[""] * 8]


def test_csv_replaces_only_its_own_kind(team, command):
    assert [command("identify", team, "bo.png", "--csv", "a.csv").status for _ in "12"] == [0, 0]
    Path("list.csv").write_text("bo.png;bo\n")
    for path in "list.csv", "ada.png", team:
        before = Path(path).read_bytes()
        assert command("identify", team, "bo.png", "--csv", path).refused(str(path))
        assert Path(path).read_bytes() == before


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def test_csv_keeps_the_rows_of_other_photos_and_repeats_none(team, command):
    command("identify", team, "faces", "--csv", "seen.csv")
    first = rows_of("seen.csv")
    for _ in "12":
        outcome = command("identify", team, "stranger.png", "--csv", "seen.csv")
        assert "kept its 12 other rows" in outcome.err
        *kept, new = rows_of("seen.csv")
        assert kept == first and new[:2] == ["stranger.png", "unknown"] and new[-1]


@pytest.mark.parametrize(
    ("old", "new"),
    [("match,bo,", "match,ada,"), ("match,bo,", "unknown,,"), ("unknown,,", "unknown,zoe,")],
)
def test_a_corrected_row_stays_as_it_was_typed(team, command, old, new):
    line = "identify", team, "bo.png", "stranger.png", "--csv", "seen.csv"
    command(*line)
    Path("seen.csv").write_text(Path("seen.csv").read_text().replace(old, new))
    corrected = rows_of("seen.csv")
    assert "another answer for 1 face" in command(*line).err
    assert rows_of("seen.csv") == corrected


def test_an_unknown_row_gains_its_name_and_an_older_table_its_column(team, command):
    header = "image,verdict,name,distance,threshold,x,y,width,height"
    Path("seen.csv").write_text(f"{header}\nbo.png,unknown,,9,5,0,0,30,36\nx.png,no_face,,,,,,,\n")
    command("identify", team, "bo.png", "--csv", "seen.csv")
    bo, other = rows_of("seen.csv")
    assert (bo[2], bo[-1], other) == ("bo", "bo", ["x.png", "no_face", *[""] * 8])


def test_two_outputs_cannot_share_a_name(team, command):
    Path("table.csv").write_text("1,2\n3,5\n4,4\n")
    for line in (
        f"identify {team} bo.png --csv x.png --plot ./x.png",
        f"identify {team} bo.png --csv x.png --sort-into x.png",
        "math pca table.csv -o x.png --plot x.png",
    ):
        assert command(*line.split()).refused("two outputs")
    assert not Path("x.png").exists()


@pytest.mark.parametrize("text", ["\\section{PCA}\n", "1,2\n3,4\n", "a,b\n1.5,2.5\n", '"x"\n'])
def test_a_matrix_replaces_only_one_of_ours(faces, command, text):
    Path("m.txt").write_text("1 2\n3 5\n")
    Path("mine").write_text(text)
    assert command("math", "pinv", "m.txt", "-o", "mine").refused("mine", "left alone")
    assert Path("mine").read_text() == text
    assert [command("math", "pinv", "m.txt", "-o", "ours").status for _ in "12"] == [0, 0]


@pytest.mark.parametrize("option", ["--sort-into", "--annotate"])
def test_originals_in_the_output_folder_are_answered_for_and_copies_not(
    team, album, portrait, command, option
):
    portrait(1, 7, "album/b/bo/own.png")
    for _ in "12":
        records = command("identify", team, album, option, "album/b", "--json").records
        assert len(records) == 5


def test_annotated_copies_are_not_learned(team, train_classic, command):
    command("identify", team, "bo.png", "--annotate", "faces/bo")
    outcome = train_classic()
    assert "12 photos" in outcome.out and "eigenfaces drew" in outcome.err


def test_sorting_goes_on_where_dates_cannot_be_set(team, album, command, monkeypatch):
    monkeypatch.setattr(os, "utime", Mock(side_effect=PermissionError(errno.EPERM, "refused")))
    assert "3 new copies" in command("identify", team, album, "--sort-into", "people").err


@pytest.mark.parametrize("name", ["Ada King Jr.", 'O"Neil', "50%2F", "con", "李" * 80])
def test_a_folder_that_we_named_is_read_as_the_same_person(team, command, name):
    command("rename", team, "ada", name)
    command("identify", team, "ada.png", "--sort-into", "people")
    assert command("add", team, "people").status == 0
    assert len(eigenfaces.load(team).photos(name)) == 4


def test_answers_for_arrays_are_drawn_from_their_images(team):
    model, images = eigenfaces.load(team), [np.asarray(Image.open("bo.png"))]
    answers = list(model.identify_many(images))
    with pytest.raises(eigenfaces.InputError, match="images="):
        eigenfaces.annotate(answers, "drawn")
    with pytest.raises(eigenfaces.InputError, match="images="):
        draw_matches(model, answers)
    with pytest.raises(eigenfaces.InputError, match="not files"):
        eigenfaces.sort_into(answers, "sorted")
    for _ in "12":
        assert eigenfaces.annotate(answers, "drawn", images=images) == [Path("drawn/image-1.jpg")]
    assert np.array_equal(
        draw_matches(model, answers, images=images).axes[0].images[0].get_array(), images[0]
    )


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("send", ["os.kill(command", "os.killpg(command"])
def test_a_signal_leaves_no_draft(team, process, name, send):
    before = (
        "import os, signal, time\ncommand = os.getpid()\n"
        f"os.fsync = lambda _: ({send}, signal.{name}), time.sleep(0.1))"
    )
    line = "identify", team, "faces", "--annotate", "out"
    started = process(*line, before=before, start_new_session=True)
    assert started.communicate()[1] == ""
    assert started.returncode == 128 + getattr(signal, name)
    assert not list(Path("out").glob(".*")) and len(os.listdir("out")) < 12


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
