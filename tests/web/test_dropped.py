"""Who is in the files that a user drops."""

import base64

import pytest

from eigenfaces.sources.listing import find_photos
from eigenfaces.sources.marks import DRAWN


def understand(client, files, **parameters):
    heads = [
        {"path": path, "head": base64.b64encode(data).decode()} for path, data in files.items()
    ]
    answer = client.post("/api/files", json=heads, params=parameters).raise_for_status().json()
    return {list(files)[each.pop("index")]: each for each in answer["files"]}, answer["unclear"]


@pytest.mark.parametrize(
    ("rule", "paths"),
    [
        ("auto", ["dee/1.png", "dee/2", "Dee/3.png", "eve/1.png", "loose.png", "#recycle/x/1.png"]),
        ("auto", ["dee_1.png", "dee_2.png", "eve_1.png", "._dee_1.png", "dee_1.png.xmp"]),
        ("top-folder", ["dee/2024/1.png", "eve/2024/1.png"]),
        ("folder", ["beach.png", "party.png"]),
    ],
)
def test_a_folder_is_understood_as_the_commands_understand_it(
    client, picture, tmp_path, rule, paths
):
    files = {f"club/{path}": picture("dee") for path in paths} | {"club/notes.txt": b"hello"}
    for path, content in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    listing = find_photos(tmp_path / "club", names_from=rule)
    found, unclear = understand(client, files, names_from=rule)
    assert unclear is None
    named = {path: each["name"].lower() for path, each in found.items() if each["name"]}
    assert named == {f"club/{photo.example}": photo.name.lower() for photo in listing.photos}
    assert len(found) - len(named) == len(listing.skipped)


def test_folders_side_by_side_are_people_spelled_as_the_model_does(client, picture):
    found, _ = understand(client, dict.fromkeys(["BO/1", "dee/1"], picture("x")), names_from="auto")
    assert [each["name"] for each in found.values()] == ["bo", "dee"]


def test_what_is_no_photo_has_its_reason(client, picture):
    files = {"a": b"", "b": b"PK\x03\x04", "c.png": picture("x")[:40] + DRAWN.encode()}
    found, _ = understand(client, files)
    for each, cause in zip(found.values(), ["empty", "archive", "drew"], strict=True):
        assert cause in each["skipped"]


@pytest.mark.parametrize("body", [b"", b"{}x", b"3", b"[1]", b'[{"path": 1, "head": ""}]'])
def test_a_body_of_another_form_is_refused(client, body):
    assert client.post("/api/files", content=body).status_code == 400
