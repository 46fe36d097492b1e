"""The commands on the page, run as a reader would run them."""

import html
import os
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import eigenfaces
from eigenfaces import explain
from eigenfaces.cli import main
from eigenfaces.lesson import commands, photos


def commands_on(page):
    lines = re.findall(r'<pre class="card command"><code>(.*?)</code>', page)
    return [shlex.split(html.unescape(re.sub("</?span>", "", line)))[1:] for line in lines]


def check_the_commands(lesson):
    lines = commands_on(lesson.html)
    assert lines[0][0] == "train"
    assert [main(line) for line in lines] == [0] * len(lines)
    model, work = eigenfaces.load("lesson.model"), lesson.workings
    assert np.array_equal(model.gallery.crops, work.photos.gallery.crops)
    assert model.pixel_space().variances == pytest.approx(work.space.variances, 1e-4)
    assert model.pixel_space().components == pytest.approx(work.space.components, abs=1e-4)
    return model


@pytest.mark.parametrize(
    ("margin", "options"),
    [(0, {}), (80, {}), (0, {"size": (23, 28), "components": 4}), (0, {"name": "-O'Neil"})],
)
def test_they_give_the_numbers_of_the_lesson(orl, folder, margin, options):
    source = folder / "-my $faces"
    for number, name in enumerate(["-ada", "O'Neil & co", "李雷"], 1):
        (source / name).mkdir(parents=True)
        for path in orl([number], range(1, 5))[0]:
            Image.fromarray(np.pad(Image.open(path), margin, "edge")).save(
                source / name / path.name
            )
    query = np.pad(Image.open(orl([1], [9])[0][0]), margin, "edge")
    lesson = explain(source, query=query, **options)
    assert lesson.workings.photos.detect == bool(margin)
    assert str(folder) not in lesson.html
    nearest = check_the_commands(lesson).identify(query)[0].candidates[0]
    assert nearest.distance == pytest.approx(lesson.workings.neighbours[0][1], 1e-4)


def test_people_may_share_a_label(folder):
    for name in "p0", "p1":
        for number, path in enumerate(sorted(Path("faces", name).iterdir())):
            os.makedirs(f"{name}/photos", exist_ok=True)
            shutil.copy(path, f"{name}/photos/{number}.png")
    rows = [f"p{person}/photos/{number}.png;p{person}\n" for person in (0, 1) for number in (0, 1)]
    Path("list.csv").write_text("".join(rows))
    lesson = explain("list.csv")
    assert commands_on(lesson.html)[1][-1] in ("p0", "p1")
    check_the_commands(lesson)


def test_a_source_that_is_elsewhere_keeps_its_folder_to_itself(folder, monkeypatch):
    monkeypatch.chdir("faces/p0")
    lesson = explain(folder / "faces")
    assert folder.name not in lesson.html and "put their folder in front" in lesson.html
    monkeypatch.chdir(folder)
    check_the_commands(lesson)


def test_no_command_is_named_that_would_learn_other_photos(folder, patterns, monkeypatch):
    assert commands_on(explain(*patterns(range(2))).html) == []
    for module in commands, photos:
        monkeypatch.setattr(module, "MOST_PHOTOS", 3)
    page = explain("faces").html
    assert commands_on(page) == [] and "The last exercise" in page
