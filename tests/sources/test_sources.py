"""Folders and single files as SOURCE and QUERY. Covers `folders` too."""

import os
import re

import pytest
from PIL import Image

import eigenfaces
from eigenfaces.decoding import formats
from eigenfaces.decoding.decode import decode
from eigenfaces.errors import InputError, UnreadableImageError
from eigenfaces.sources.listing import find_photos, find_queries

IMAGE = b"P5 1 1 255 x"


def make(folder, *names, content=IMAGE):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def found(folder, **options):
    photos, skipped = find_photos(folder, **options)
    reasons = {os.path.relpath(path, folder): reason for path, reason in skipped}
    return [(photo.name, photo.example) for photo in photos], reasons


def test_system_files_pass_in_silence_and_others_get_a_reason(tmp_path):
    make(tmp_path, "ada/1.JPG", "ada/2.Jpeg", "bo/plain", "loose.jpg")
    make(tmp_path, ".DS_Store", "ada/Thumbs.db", "ada/._1.jpg", "__MACOSX/ada/1.jpg", ".git/a.png")
    make(tmp_path, "notes.txt", "bo/WS_FTP.LOG", content=b"P1 is Ada")
    make(tmp_path, "bo/blank", content=b"")
    os.mkfifo(tmp_path / "bo/pipe.jpg")
    assert found(tmp_path) == (
        [("ada", "ada/1.JPG"), ("ada", "ada/2.Jpeg"), ("bo", "bo/plain")],
        {
            "bo/WS_FTP.LOG": "not an image",
            "bo/blank": "the file is empty",
            "bo/pipe.jpg": "not a regular file",
            "loose.jpg": "no person is named; move it into a person's folder",
            "notes.txt": "not an image",
        },
    )


def test_composed_and_decomposed_unicode_are_one_person(tmp_path):
    make(tmp_path, "Zoë/1.jpg", "Zoe\u0308/2.jpg", "李 明/1.jpg")
    photos = find_photos(tmp_path).photos
    assert [photo.name for photo in photos] == ["Zoë", "Zoë", "李 明"]
    assert all(os.path.isfile(photo.path) for photo in photos)


def test_links_are_followed_but_not_in_circles(tmp_path):
    make(tmp_path, "faces/ada/1.jpg", "elsewhere/1.jpg")
    links = {"faces/bo": "elsewhere", "faces/ada/up": "", "elsewhere/back": "faces"}
    for link, target in (links | {"faces/self": "faces/self"}).items():
        (tmp_path / link).symlink_to(tmp_path / target)
    photos, reasons = found(tmp_path / "faces")
    assert photos == [("ada", "ada/1.jpg"), ("bo", "bo/1.jpg")]
    assert set(reasons) == {"ada/up", "bo/back", "self"}


def test_the_order_on_the_disk_does_not_matter(tmp_path):
    names = [f"{person}/{n}.jpg" for person in ("ada", "bo") for n in range(9)]
    make(tmp_path / "forwards", *names)
    make(tmp_path / "backwards", *names[::-1])
    for folder in "forwards", "backwards":
        assert [example for _, example in found(tmp_path / folder)[0]] == names


def test_a_name_settles_a_folder_or_one_photo(tmp_path):
    make(tmp_path, "IMG_1.jpg")
    for source in tmp_path, tmp_path / "IMG_1.jpg":
        with pytest.raises(InputError, match="--name for one person"):
            find_photos(source)
        assert found(source, name=" ada ") == ([("ada", "IMG_1.jpg")], {})


def test_damaged_files_do_not_make_a_layout_unclear(tmp_path):
    make(tmp_path, "ada.jpg")
    make(tmp_path, "1.jpg", "2.jpg", content=b"")
    assert found(tmp_path)[0] == [("ada", "ada.jpg")]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("gone", "no such file"), ("", "no images"), ("a.zip", "unpack"), ("a.txt", "nor a list")],
)
def test_a_source_without_photos_is_explained(tmp_path, name, cause):
    make(tmp_path, "a.txt", content=b"words")
    make(tmp_path, "a.zip", content=b"PK\3\4")
    with pytest.raises(InputError, match=cause):
        find_photos(tmp_path / name)


def test_a_query_that_is_no_list_is_left_for_a_verdict(tmp_path):
    make(tmp_path, "film.mp4", "cut.jpg", content=b"\xff\xfa\x80\x81\x82")
    make(tmp_path, "notes.txt", content=b"words")
    for name in "film.mp4", "cut.jpg", "notes.txt", "gone.jpg":
        assert find_queries(tmp_path / name).photos == [(str(tmp_path / name), "", name, None)]


def test_too_many_images_are_refused_with_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_IMAGES", 2)
    make(tmp_path, "a/1.jpg", "a/2.jpg", "b/1.jpg")
    make(tmp_path, "list.csv", content=b"a/1.jpg;a\n" * 3)
    assert len(find_queries(tmp_path / "a").photos) == 2
    for source in tmp_path, tmp_path / "list.csv":
        with pytest.raises(InputError, match="limit of 2 images"):
            find_photos(source)


@pytest.mark.parametrize(
    ("name", "photos", "people", "skipped"),
    [
        ("orl", 400, 40, 1),
        ("yale", 166, 15, 0),
        ("yaleb", 1300, 20, 40),
        ("lfw", 5929, 2903, 0),
        ("faces96", 1439, 72, 0),
    ],
)
def test_public_sets_are_read_as_they_are(shared, name, photos, people, skipped):
    listing = find_photos(shared / "data" / name)
    assert len(listing.photos) == photos
    assert len({photo.name for photo in listing.photos}) == people
    assert len(listing.skipped) == skipped
    assert all(min(decode(photo.path).size) > 90 for photo in listing.photos[::20])


def test_each_protocol_is_read_line_for_line(shared):
    paths = list(shared.glob("protocols/*/*.csv"))
    assert paths
    for path in paths:
        lines = (line.split(";") for line in path.read_text().splitlines())
        expected = [(os.path.join(path.parent, written), label) for written, label in lines]
        assert sorted(photo[:2] for photo in find_photos(path).photos) == sorted(expected)
        assert [photo.path for photo in find_queries(path).photos] == [p for p, _ in expected]


def test_the_bins_and_snapshots_of_a_nas_pass_in_silence(tmp_path):
    bins = "#recycle", "@Recycle", "@Recently-Snapshot", "#snapshot"
    make(tmp_path, "ada/1.jpg", "bo/1.jpg", *(f"{name}/ada/old.jpg" for name in bins))
    assert found(tmp_path) == ([("ada", "ada/1.jpg"), ("bo", "bo/1.jpg")], {})


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("clip.mov", b"\0\0\0\x14ftypqt  \xff\xfe", "a video.*eigenfaces watch"),
        ("1.ARW", b"II*\0\x08\0\0\0", "RAW.*JPEG"),
        ("list.xlsx", b"PK\3\4\x14\0", "a workbook.*CSV"),
    ],
)
def test_another_kind_of_file_is_named_for_what_it_is(tmp_path, name, content, reason):
    make(tmp_path, "ada/1.jpg", "bo/1.jpg")
    make(tmp_path, f"ada/{name}", content=content)
    assert re.search(reason, found(tmp_path)[1][f"ada/{name}"])
    with pytest.raises(InputError, match=reason):
        find_photos(tmp_path / "ada" / name, name="ada")
    (query,) = find_queries(tmp_path / "ada" / name).photos
    with pytest.raises(UnreadableImageError, match=reason):
        decode(query.path)


def test_folders_and_labels_that_differ_in_capitals_train_one_person(tmp_path, patterns):
    paths = ["Cy/1.png", "Cy/2.png", "cy/3.png", "bo/1.png", "bo/2.png", "bo/3.png"]
    make(tmp_path / "faces", *paths)
    for path, image in zip(paths, patterns([1, 2])[0], strict=True):
        Image.fromarray(image).save(tmp_path / "faces" / path)
    (tmp_path / "list.csv").write_text("".join(f"faces/{path};{path[:2]}\n" for path in paths))
    for source in "faces", "list.csv":
        assert list(eigenfaces.train(tmp_path / source, method="classic").people) == ["Cy", "bo"]
