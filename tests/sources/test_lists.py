import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenfaces.errors import InputError
from eigenfaces.sources.listing import Skipped, find_photos, find_queries

CLEAN = "ada/1.jpg;Ada King\nada/2.jpg;Ada King\nzoë/my 1.jpg;Zoë\n"
EXPECTED = [("ada/1.jpg", "Ada King"), ("ada/2.jpg", "Ada King"), ("zoë/my 1.jpg", "Zoë")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    for path, _ in EXPECTED:
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).touch()
    return folder


def save(folder, text):
    (folder / "list.csv").write_bytes(text.encode())
    return folder / "list.csv"


def read(folder, text, **options):
    photos = find_photos(save(folder, text), **options).photos
    return [(os.path.relpath(photo.path, folder), photo.name) for photo in photos]


def rows(pattern):
    return "".join(pattern.format(path, name) + "\n" for path, name in EXPECTED)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n;\n"),
        CLEAN.replace("/", "\\"),
        CLEAN.replace("ë", "e\u0308"),
        CLEAN.replace("Ada King", "Ada\xa0King\0", 1),
        "".join(reversed(CLEAN.splitlines(keepends=True))),
        *map(rows, ["{},{}", "{}\t{}", "{}|{}", "{} {}", " {} ; {} ", "{}, {}", '"{}","{}"']),
        *map(rows, ["{};{};a comment, here", "{};{};", "{1};{0}", "7,{},{}", "./{};{}"]),
        *map(rows, ["{} {};", "{},{};", "{}\t{} ;"]),
        "path;label\n" + CLEAN,
        "Datei;Wer\n" + CLEAN,
        "sep=;\n# our club\nMembers\n\nFile name;Person\n" + CLEAN + "Total;3\n",
        "id,name,age,image\n" + rows("7,{1},30,{0}"),
        "```csv\n" + CLEAN + "```\n",
    ],
)
def test_a_list_as_people_save_it_equals_the_clean_one(folder, text):
    assert read(folder, text) == EXPECTED
    queries = find_queries(folder / "list.csv").photos
    assert sorted(photo.example.replace("./", "") for photo in queries) == sorted(dict(EXPECTED))


def test_joined_lists_may_repeat_their_header(folder):
    assert read(folder, 2 * ("\ufeffpath;label\n" + CLEAN)) == sorted(2 * EXPECTED)


def test_paths_may_be_absolute_or_start_at_the_working_folder(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)
    for text in CLEAN, rows(f"{folder}/{{}};{{}}"):
        photos = find_photos(save(tmp_path, text)).photos
        assert all(os.path.isfile(photo.path) for photo in photos)
        assert [(photo.example, photo.name) for photo in photos] == EXPECTED


@pytest.mark.parametrize(
    ("label", "name"),
    [("007", "007"), ("7.0", "7"), ("７", "7"), ("1.10", "1.10"), ('"King; Ada"', "King; Ada")],
)
def test_a_label_is_text(folder, label, name):
    assert read(folder, f"ada/1.jpg;{label}") == [("ada/1.jpg", name)]


def test_a_missing_photo_stays_listed_and_other_lines_are_reported(folder):
    path = save(folder, "Our club\ngone.jpg;cy\n" + CLEAN + "The end.\n")
    photos, skipped = find_photos(path)
    assert "gone.jpg" in [photo.example for photo in photos]
    assert skipped == [Skipped(f"{path}, line {line}", "names no image") for line in (1, 6)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "ada/1.jpg", "line 4: no person"),
        (CLEAN + "ada/1.jpg;#N/A", "line 4: no person"),
        (CLEAN + ";bo", "line 4: no path"),
        (CLEAN + 'ada/1.jpg;"bo', "line 4: a quotation mark"),
        ("ada/1.jpg,King, Ada", "line 1: put the name"),
        ("path,first,last\nada/1.jpg,Ada,King", "line 1: which column"),
        ("gone.jpg;ada", "line 1: gone.jpg is neither"),
        pytest.param(CLEAN + ";" * 10**5, "line 4: past the limit", id="endless line"),
        ("path;label", "nor a list"),
        ("", "nor a list"),
    ],
)
def test_a_doubtful_list_is_refused_with_its_line(folder, text, cause):
    with pytest.raises(InputError, match=cause):
        read(folder, text)


def test_a_list_of_bare_paths_takes_its_names_from_the_options(folder):
    assert [name for _, name in read(folder, rows("{}"), name="cy")] == ["cy"] * 3
    named = read(folder, rows("{}"), names_from="folder")
    assert [name for _, name in named] == ["ada", "ada", "zoë"]


PIECES = [*';,\t|" #\\/~.\n\n\r\0\ufeff', "ada/1.jpg", "x.png", "bo", "path", "label", "0", "李"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_named_photos_or_one_line(folder, text):
    path = save(folder, text)
    for find in find_photos, find_queries:
        try:
            photos = find(path).photos
            assert photos
            assert all(bool(photo.name) == (find is find_photos) for photo in photos)
        except InputError as error:
            assert str(error).startswith(str(path))
            assert "\n" not in str(error)


def test_a_bare_path_may_hold_a_separator(tmp_path):
    names = ["King, Ada.jpg", "Li, Bo 2.jpg"]
    for name in names:
        (tmp_path / name).touch()
    queries = find_queries(save(tmp_path, "\n".join([*names, "not here.jpg"]))).photos
    assert [photo.example for photo in queries] == [*names, "not here.jpg"]
