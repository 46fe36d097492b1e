"""`show`, `reconstruct` and `identify --plot`: where they write, and what they refuse."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

each_figure = pytest.mark.parametrize(
    "line",
    ["show {} -o {}", "reconstruct {} ada.png -o {}", "identify {} ada.png --plot {}"],
)


@each_figure
def test_a_figure_is_written_and_can_be_replaced(faces, command, line):
    command("train", "bo.png", "-o", "m", "--method", "classic")
    for _ in range(2):
        outcome = command(*line.format("m", "figure.png").split())
        assert outcome.status == 0 and "Wrote figure.png" in outcome.err
    with Image.open("figure.png") as picture:
        assert picture.width > 1000


@each_figure
def test_a_figure_replaces_no_input_model_or_photo(team, command, line):
    shutil.copy(team, "used.png")
    shutil.copy(team, "other.png")
    Image.new("L", (9, 9)).save("thesis.pdf")
    for output, cause in [
        ("used.png", "also an input"),
        ("other.png", "left alone"),
        ("ada.png", "another name"),
        ("bo.png", "left alone"),
        ("thesis.pdf", "left alone"),
    ]:
        before = Path(output).read_bytes()
        assert command(*line.format("used.png", output).split()).refused(output, cause)
        assert Path(output).read_bytes() == before
    assert command(*line.format(team, "figure.bmp").split()).refused(".png, .pdf or .svg")
    assert command(*line.format(team, "gone/figure.png").split()).refused("folder")


@pytest.mark.parametrize("output", ["figure.pdf", "figure.svg"])
def test_a_vector_figure_can_be_replaced(team, command, output):
    for _ in range(2):
        assert command("show", team, "-o", output, "--crops", "bo").status == 0


def test_crops_can_be_chosen_by_person(team, command):
    assert command("show", team, "-o", "crops.svg", "--crops", "bo", "di").status == 0
    drawing = Path("crops.svg").read_text()
    assert [drawing.count(f"<!-- {name} -->") for name in ("ada", "bo", "di")] == [0, 3, 3]
    assert command("show", team, "-o", "crops.svg", "--crops", "zed").refused("'zed'")


def test_nothing_is_drawn_of_an_unreadable_image(team, command):
    assert command("reconstruct", team, "gone.png", "-o", "figure.png").refused("gone.png")
    assert command("identify", team, "gone.png", "--plot", "figure.png").refused("gone.png")
    assert not Path("figure.png").exists()


def test_an_empty_model_has_no_face_space_but_shows_a_query(team, command):
    command("remove", team, "ada", "bo", "cy", "di")
    for line in ["show"], ["show", "--crops"], ["reconstruct", "ada.png"]:
        assert command(line[0], team, *line[1:], "-o", "figure.png").refused("empty")
    assert command("identify", team, "ada.png", "--plot", "figure.png").status == 0
    assert Path("figure.png").exists()


@pytest.mark.parametrize("method", ["robust", "classic"])
def test_show_says_when_its_eigenfaces_are_not_what_the_model_matches_by(faces, command, method):
    command("train", "bo.png", "-o", "m", "--method", method, "--no-detect")
    outcome = command("show", "m", "-o", "figure.svg")
    drawing = Path("figure.svg").read_text("utf-8").replace("- -", "--")  # as a comment holds it
    for text in outcome.err, drawing:
        assert ("train with --method classic" in text) == (method != "classic")
