"""`add`, `remove` and `rename`, and what a kill, a full disk or a rival leaves of a model."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

import eigenfaces
from eigenfaces.training.decisions import Decisions

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")
each_change = pytest.mark.parametrize(
    "line",
    [
        "train faces -o team.model --method classic --components 3",
        "add team.model stranger.png",
        "remove team.model bo",
    ],
)


def without_decisions(path):
    state = replace(eigenfaces.load(path).state, decisions=Decisions())
    eigenfaces.Model(state).save("undecided.model", replace=True)
    return Path("undecided.model").read_bytes()


def test_add_gives_the_trained_model_without_its_photos(team, faces, train_classic, command):
    Path("later").mkdir()
    (faces / "bo").rename("later/bo")
    train_classic(output="grown.model")
    shutil.rmtree(faces)
    outcome = command("add", "grown.model", "later")
    assert outcome.out.startswith("Added 3 photos.\nNewly enrolled: bo\n")
    grown, whole = (command("identify", m, ".", "--json").out for m in ("grown.model", team))
    assert grown == whole
    assert "unchanged" in command("add", "grown.model", "later").out


def test_remove_gives_the_model_that_never_knew_them(team, faces, train_classic, command):
    assert "Removed 2 people, with 6 photos" in command("remove", team, "bo", "di").out
    for name in "bo", "di":
        shutil.rmtree(faces / name)
    train_classic(output="small.model")
    assert Path("small.model").read_bytes() == without_decisions(team)


def test_removing_a_photo_gives_the_model_that_never_had_it(team, faces, train_classic, command):
    assert command("remove", team, "--photo", "bo/1.png", "cy/0.png").out.startswith("Removed 2 ")
    for photo in "bo/1.png", "cy/0.png":
        (faces / photo).unlink()
    train_classic(output="small.model")
    assert Path("small.model").read_bytes() == without_decisions(team)
    outcome = command("remove", team, "--photo", "bo/0.png", "--photo", "bo/2.png")
    assert "No photo is left of bo" in outcome.out


def test_a_label_that_two_people_share_needs_the_name(team, command):
    before = team.read_bytes()
    assert command("remove", team, "--photo", "1.png").refused("ada/1.png", "bo/1.png")
    assert command("remove", team, "--photo", "ada/1.png", "gone.png").refused("'gone.png'")
    assert command("remove", team).status == 2
    assert team.read_bytes() == before
    assert command("remove", team, "BO", "--photo", "1.png").status == 0
    assert [photo.example for photo in eigenfaces.load(team).photos("bo")] == [
        "bo/0.png",
        "bo/2.png",
    ]


def test_renaming_gives_the_model_of_the_renamed_folder(team, faces, train_classic, command):
    assert command("rename", team, "ada", "Zoë").out.startswith("Renamed ada to Zoë.")
    (faces / "ada").rename(faces / "Zoë")
    train_classic(output="renamed.model")
    assert Path("renamed.model").read_bytes() == without_decisions(team)


def test_renaming_onto_an_enrolled_name_merges_and_keeps_one_of_each_photo(team, command):
    command("add", team, "faces/bo/0.png", "--name", "ada")
    assert command("rename", team, "ada", "BO").out.startswith("Merged ada into bo, who now has 6")
    model = eigenfaces.load(team)
    assert model.people == ("bo", "cy", "di")
    assert len({photo.example for photo in model.photos("bo")}) == 6


def test_a_misfiled_photo_moves_to_its_person(team, command):
    command("add", team, "cy.png", "--name", "ada")
    assert command("rename", team, "ada", "cy", "--photo", "ada/cy.png").status == 0
    assert eigenfaces.load(team).info()["people"] == {"ada": 3, "bo": 3, "cy": 4, "di": 3}


def test_add_starts_a_model_that_does_not_exist_and_says_so(faces, command, orl):
    [photo], _ = orl([1], [1])
    assert "Started a new model" in command("add", "new.model", photo, "--name", "ada").out
    assert eigenfaces.load("new.model").people == ("ada",)
    assert command("add", "other.model", "gone.png").refused("gone.png")
    assert not Path("other.model").exists()


def test_a_change_that_fails_changes_nothing(team, command):
    before = team.read_bytes()
    assert command("remove", team, "ada", "zed").refused("'zed'")
    assert command("add", team, "stranger.png", "gone.png").refused("gone.png")
    assert team.read_bytes() == before


def test_an_emptied_model_answers_and_can_be_filled_again(team, command):
    assert command("remove", team, "ada", "bo", "cy", "di").status == 0
    assert "0 people" in command("info", team).out
    assert "nobody is enrolled" in command("identify", team, "ada.png").out
    command("add", team, "ada.png")
    assert command("identify", team, "ada.png", "--json").records[0]["name"] == "ada"


def test_rival_additions_are_all_kept(team, portrait, process):
    names = ["ed", "flo", "gus"]
    for person, name in enumerate(names, 10):
        portrait(person, 0, f"{name}.png")
    # They start together, and each dawdles after reading: without the lock, two would be lost.
    dawdle = (
        "import time, eigenfaces.model as m; learn = m.learn\n"
        "m.learn = lambda *a, **k: time.sleep(0.1) or learn(*a, **k)\n"
        "print(flush=True); input()"
    )
    rivals = [
        process("add", team, f"{name}.png", before=dawdle, stdin=subprocess.PIPE) for name in names
    ]
    for rival in rivals:
        rival.stdout.readline()
    for rival in rivals:
        print(file=rival.stdin, flush=True)
    for rival in rivals:
        rival.communicate()
    assert [rival.returncode for rival in rivals] == [0, 0, 0]
    assert eigenfaces.load(team).people == ("ada", "bo", "cy", "di", *names)


@posix_only
@each_change
def test_a_full_disk_keeps_the_old_model(team, process, line):
    before, files = team.read_bytes(), set(os.listdir())
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))"
    run = process(*line.split(), before=limit)
    assert run.communicate() == ("", "eigenfaces: team.model: not written: file too large\n")
    assert (run.returncode, team.read_bytes(), set(os.listdir())) == (1, before, files)


# Runs the command again and again, and kills it one step later each time, until it finishes.
KILLER = """
import itertools, os, pathlib, signal, sys
from eigenfaces.cli import main

model = pathlib.Path("team.model")
old, files = model.read_bytes(), len(os.listdir())
main(sys.argv[1:])
versions = {old: "old", model.read_bytes(): "new"}
STEPS = {"open", "flock", "fchmod", "chmod", "unlink", "seek", "flush", "fsync", "replace", "close"}

def die_at(last):
    steps = itertools.count()
    def watch(frame, event, function):
        if event == "c_call" and function.__name__ in STEPS:
            in_zip = "zipfile" in frame.f_code.co_filename and "close" in frame.f_code.co_name
            if (in_zip or frame.f_code.co_filename.endswith("files.py")) and next(steps) == last:
                os.kill(os.getpid(), signal.SIGKILL)
    sys.setprofile(watch)

for last in itertools.count():
    model.write_bytes(old)
    if not os.fork():
        die_at(last)
        os._exit(main(sys.argv[1:]))
    status = os.waitstatus_to_exitcode(os.wait()[1])
    with open("../outcomes", "a") as outcomes:
        version = versions.get(model.read_bytes(), "broken")
        print(status, version, len(os.listdir()) - files, file=outcomes)
    if status != -signal.SIGKILL:
        break
"""


@posix_only
@each_change
def test_a_kill_at_any_step_leaves_the_old_model_or_the_new(team, line):
    work = Path("work")
    shutil.copytree(".", work)
    subprocess.run(
        [sys.executable, "-c", KILLER, *line.split()], cwd=work, check=True, capture_output=True
    )
    *killed, finished = (row.split() for row in Path("outcomes").read_text().splitlines())
    assert len(killed) > 20
    assert {version for _, version, _ in killed} == {"old", "new"}
    assert max(int(strays) for *_, strays in killed) <= 2  # the lock and the unfinished file
    assert finished == ["0", "new", "0"]


def test_add_asks_for_the_part_of_a_clip_and_its_enrolled_person(
    team, command, portrait, monkeypatch
):
    Path("clip.avi").write_bytes(b"RIFF\0\0\0\0AVI LIST")
    frames = Mock(return_value=[(2.0, np.asarray(portrait(0, 5)))])
    monkeypatch.setattr("eigenfaces.model.varied_frames", frames)
    assert command("add", team, "clip.avi", "--name", "ADA", "--from", 1.5, "--to", 3).status == 0
    assert [frames.call_args.kwargs[key] for key in ("name", "start", "end")] == ["ada", 1.5, 3]
    assert eigenfaces.load(team).photos("ada")[-1].example == "ada/clip.avi@2.0s"
