"""Face tags that other programs wrote."""

import os
import shutil
from pathlib import Path

import pillow_heif
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import eigenfaces
from eigenfaces.cli import main
from eigenfaces.sources import sidecars
from eigenfaces.sources.listing import find_photos


def expected(photo, *names):
    return [(name, box) for name, box in zip(names, photo.boxes, strict=True) if name]


def side_of(model, name):
    [photo] = [each for each in model.intake.photos if each.name == name and "pair" in each.path]
    return photo.face and ("left" if photo.boxes[photo.face - 1][0] < 320 else "right")


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_name_goes_with_its_face_in_any_orientation(pair, exiftool, exiv2, orientation):
    embedded, beside = pair("a.jpg", orientation), pair("b.jpg", orientation)
    exiftool(embedded.regions("ada", "bo"), embedded.path)
    assert eigenfaces.read_tags("a.jpg") == expected(embedded, "ada", "bo")

    x, y, w, h = beside.areas[1]
    regions = "Xmp.MP.RegionInfo/MPRI:Regions"
    exiv2(
        f"-Mset {regions} XmpText type=Bag",
        f"-Mset {regions}[1]/MPReg:PersonDisplayName XmpText bo",
        f"-Mset {regions}[1]/MPReg:Rectangle XmpText {x - w / 2}, {y - h / 2}, {w}, {h}",
        "b.jpg",
    )
    assert eigenfaces.read_tags("b.jpg") == expected(beside, None, "bo")

    pair("c.jpg", orientation)
    exiv2("-eX", "a.jpg")  # in its own spelling, with attributes
    os.rename("a.xmp", "c.xmp")
    assert eigenfaces.read_tags("c.jpg") == expected(beside, "ada", "bo")


@pytest.mark.parametrize("suffix", ["png", "tif", "webp", "avif", "heic"])
def test_tags_are_read_in_other_formats(pair, exiftool, suffix, monkeypatch):
    monkeypatch.setitem(Image.EXTENSION, ".heic", "HEIF")
    monkeypatch.setitem(Image.SAVE, "HEIF", pillow_heif.as_plugin._save_heif)
    photo = pair(f"a.{suffix}", 6)
    exiftool(photo.regions("ada", "bo"), photo.path)
    assert eigenfaces.read_tags(photo.path) == expected(photo, "ada", "bo")


def test_regions_that_overflow_a_jpegs_segment_are_read(pair, exiftool):
    photo = pair("a.jpg")
    exiftool(photo.regions("ada,Description=" + "x" * 70_000, "bo"), photo.path)
    assert b"HasExtendedXMP" in photo.path.read_bytes()
    assert eigenfaces.read_tags(photo.path) == expected(photo, "ada", "bo")


@pytest.mark.parametrize(("name", "kind"), [("", "Face"), ("rex", "Pet"), ("spot", "Focus")])
def test_only_named_faces_count(pair, exiftool, name, kind):
    photo = pair("a.jpg")
    exiftool(photo.regions(name, name, kind=kind), photo.sidecar)
    assert eigenfaces.read_tags(photo.path) == []


def test_a_sidecar_corrects_the_photos_own_tag(pair, exiftool):
    photo = pair("a.jpg")
    exiftool(photo.regions("wrong", "bo"), photo.path)
    exiftool(photo.regions("ada", None), photo.sidecar)
    assert eigenfaces.read_tags(photo.path) == expected(photo, "ada", "bo")


def test_regions_that_may_be_another_pictures_are_not_trusted(pair, exiftool):
    photo = pair("a.jpg")
    exiftool(photo.regions("ada", "bo"), "a.xmp")
    pair("a.png")
    with pytest.raises(eigenfaces.InputError, match=r"a\.xmp: may be for a\.jpg or a\.png"):
        eigenfaces.read_tags("a.jpg")
    exiftool("-SidecarForExtension=JPG", "a.xmp")
    assert [len(eigenfaces.read_tags(each)) for each in ("a.jpg", "a.png")] == [2, 0]
    Image.open("a.jpg").crop((200, 0, 640, 400)).save("a.jpg")
    with pytest.raises(eigenfaces.InputError, match=r"640×400.*440×400"):
        eigenfaces.read_tags("a.jpg")


@pytest.fixture
def events(pair, exiftool):
    for number, event in enumerate(["Birthday", "Birthday", "Xmas", "Xmas"], 1):
        photo = pair(f"events/{event}/{number}.jpg", 2 * number, photo=number)
        exiftool(photo.regions("ada", "bo"), photo.sidecar if number % 2 else photo.path)
    pair("events/Xmas/untagged.jpg", people=(3, 4))
    return "events"


@pytest.mark.parametrize("method", ["robust", "classic"])
def test_a_photo_teaches_each_of_its_named_faces(events, orl, method):
    model = eigenfaces.train(events, names_from="tags", method=method)
    assert model.info()["people"] == {"ada": 4, "bo": 4}
    assert [Path(path).name for path, _ in model.intake.skipped] == ["untagged.jpg"]
    nearest = [model.identify(path)[0].candidates[0].name for path in orl([1, 2], [7])[0]]
    assert nearest == ["ada", "bo"]
    assert model.add(events, names_from="tags").learned == 0


def test_evaluate_and_explain_take_tags(events):
    assert main(["explain", events, "--names-from", "tags", "-o", "lesson.html"]) == 0
    evaluation = eigenfaces.evaluate(events, names_from="tags", report="report.html")
    assert evaluation.photos == 8 and not [m for m in evaluation.mistakes if m.kind == "misnamed"]


def test_whole_images_cannot_be_learned_from_tags(events):
    with pytest.raises(eigenfaces.InputError, match="--detect"):
        eigenfaces.train(events, names_from="tags", detect=False)


def test_a_layout_of_events_names_the_option(events):
    with pytest.raises(eigenfaces.InputError, match=r"Birthday is an event.*--names-from tags"):
        eigenfaces.train(events)
    for year in 2019, 2020:
        shutil.copytree(events, f"years/{year}")
    for source in "years", "events/Xmas":
        with pytest.raises(eigenfaces.InputError, match="--names-from tags"):
            eigenfaces.train(source)
    assert len(find_photos(events, names_from="folder").photos) == 5


@pytest.mark.parametrize(("names", "side"), [(("Ada", "x"), "left"), (("x", "Ada"), "right")])
def test_in_a_persons_folder_a_tag_chooses_their_face(pair, exiftool, names, side):
    photo = pair("faces/ada/pair.jpg", 6)
    exiftool(photo.regions(*names), photo.sidecar)
    model = eigenfaces.train("faces")
    assert side_of(model, "ada") == side and not model.intake.skipped


def test_a_folder_under_a_nickname_is_no_event(pair, exiftool):
    for number, other in enumerate(["bo", "cy"], 1):
        photo = pair(f"faces/Mum/{number}.jpg", photo=number)
        exiftool(photo.regions("ada", other), photo.path)
    assert {photo.name for photo in find_photos("faces").photos} == {"Mum"}


def test_a_face_that_is_tagged_as_someone_else_is_not_chosen(pair, exiftool, orl):
    photo = pair("faces/ada/pair.jpg")
    exiftool(photo.regions("bo", None), photo.sidecar)
    model = eigenfaces.train([photo.path, orl([9], [1])[0][0]], ["ada", "bo"])
    assert side_of(model, "ada") == "right"


def test_a_tag_that_holds_no_face_teaches_no_other(pair, exiftool):
    photo = pair("a.jpg")
    photo.areas[1] = 0.5, 0.1, 0.1, 0.1
    exiftool(photo.regions("ada", "bo"), photo.sidecar)
    model = eigenfaces.train("a.jpg", names_from="tags")
    assert model.people == ("ada",) and model.intake.missing == ["bo"]


BOMB = '<!DOCTYPE a [<!ENTITY b SYSTEM "a.jpg">]><RDF xmlns="{}">&b;</RDF>'.format(
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
)


@pytest.mark.parametrize("content", ["", "<x:xmpmeta", "<html/>", BOMB, " " * 5000])
def test_a_bad_sidecar_is_named_and_the_rest_is_learned(events, content, monkeypatch):
    monkeypatch.setattr(sidecars, "MAX_SIDECAR_BYTES", 4000)
    (bad := Path("events/Xmas/3.jpg.xmp")).write_text(content)
    model = eigenfaces.train(events, names_from="tags")
    assert len(model.gallery) == 6 and str(bad) in dict(model.intake.skipped)


def test_any_change_to_a_sidecar_gives_tags_or_one_error(pair, exiftool):
    photo = pair("a.jpg")
    exiftool(photo.regions("ada", "bo"), photo.sidecar)
    whole = photo.sidecar.read_text()
    words = st.sampled_from(["", "nan", "-1", "1e999", "0", "<", "pixel", "<!-- -->", "<a/>"])

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.sampled_from([at + 1 for at, c in enumerate(whole) if c == ">"]), words)
    def check(start, word):
        photo.sidecar.write_text(whole[:start] + word + whole[whole.find("<", start) :])
        try:
            assert all(0 <= box[2] <= 1280 for _, box in eigenfaces.read_tags(photo.path))
        except eigenfaces.InputError as error:
            assert str(error).startswith("a.jpg.xmp: ")

    check()
