"""Sidecars that we write, as other programs read them."""

import os
import stat
from dataclasses import replace
from pathlib import Path

import pytest

import eigenfaces
from eigenfaces.cli import main


def tag(model, photo, **names):
    """With any of the model's `names` exchanged."""
    faces = [replace(f, name=names.get(f.name, f.name)) for f in model.identify(photo.path)]
    return eigenfaces.write_tags([faces])


def names_in(found):
    return sorted(region.get("Name", "") for region in found["RegionInfo"]["RegionList"])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_region_lies_on_its_face_in_any_orientation(pair, model, fields, exiv2, orientation):
    photo = pair("a.jpg", orientation)
    original = photo.path.read_bytes()
    assert tag(model, photo).written == [photo.sidecar]
    assert photo.path.read_bytes() == original

    found = fields(photo.sidecar)
    assert "Warning" not in found and sorted(found["Subject"]) == ["s1", "s2"]
    dimensions, regions = (found["RegionInfo"][k] for k in ("AppliedToDimensions", "RegionList"))
    assert (dimensions["W"], dimensions["H"]) == photo.size
    by_exiv2 = dict(line.split(None, 1) for line in exiv2("-PXkt", photo.sidecar).splitlines())
    for number, region in enumerate(regions, 1):
        x, y, w, h = photo.areas[int(region["Name"][1]) - 1]
        area = [region["Area"][key] for key in "XYWH"]
        assert area[:2] == pytest.approx([x, y], abs=0.2 * min(w, h))
        assert 0.5 < area[2] / w < 1.1 and 0.5 < area[3] / h < 1.1
        assert area[2] * photo.size[0] == pytest.approx(area[3] * photo.size[1], abs=2)  # a square
        key = f"Xmp.mwg-rs.Regions/mwg-rs:RegionList[{number}]/mwg-rs:"
        assert by_exiv2[f"{key}Name"] == region["Name"]
        assert [float(by_exiv2[f"{key}Area/stArea:{each}"]) for each in "xywh"] == area


def test_the_command_writes_private_sidecars_once(pair, model, capfd):
    model.save("m")
    known, _ = pair("album/a.jpg"), pair("album/strangers.jpg", people=(30, 32))
    for count in "1 sidecar", "0 sidecars":
        assert main(["identify", "m", "album", "--xmp", "--json"]) == 0
        assert capfd.readouterr().err == f"Wrote new names to {count}\n"
    assert sorted(os.listdir("album")) == ["a.jpg", "a.jpg.xmp", "strangers.jpg"]
    assert os.name != "posix" or stat.S_IMODE(known.sidecar.stat().st_mode) == 0o600


@pytest.mark.parametrize("place", ["a.jpg", "a.xmp", "a.jpg.xmp"])
@pytest.mark.parametrize("writer", ["exiftool", "exiv2"])
def test_what_the_user_gave_stays(pair, model, exiftool, exiv2, fields, place, writer):
    photo, scratch = pair("a.jpg", 6), pair("b.jpg", 6)
    given = photo.regions("Aunt Ada", None), "-Subject=beach", "-Rating=4", "-Description=a\nb"
    exiftool(*given, place if writer == "exiftool" else scratch.path)
    if writer == "exiv2":
        exiv2("-eX", scratch.path)
        os.rename("b.xmp", "a.xmp" if place == "a.jpg" else place)
    before = fields(place if writer == "exiftool" or place != "a.jpg" else "a.xmp")
    assert tag(model, photo).written and not tag(model, photo).written
    after = fields(photo.sidecar)
    assert names_in(after) == ["Aunt Ada", "s2"] and after["Subject"] == ["beach", "s2"]
    if place != "a.jpg":
        assert all(after[key] == before[key] for key in ("Rating", "Description"))
    assert [name for name, _ in eigenfaces.read_tags(photo.path)] == ["Aunt Ada"]


def test_a_guess_is_not_learned_back_though_its_region_is_written_anew(pair, model, exiftool):
    photo = pair("a.jpg")
    tag(model, photo)
    with pytest.raises(eigenfaces.InputError, match="no photo has a named face tag"):
        eigenfaces.train("a.jpg", names_from="tags")
    exiftool(photo.regions("s1", "Bo"), photo.sidecar)
    assert [name for name, _ in eigenfaces.read_tags(photo.path)] == ["Bo"]


def test_a_guess_that_the_user_changed_or_deleted_does_not_return(pair, model, exiftool, fields):
    photo = pair("a.jpg")
    tag(model, photo)
    exiftool(photo.regions(None, "Bo"), photo.sidecar)
    tag(model, photo)
    assert names_in(fields(photo.sidecar)) == ["Bo"]


def test_a_later_name_replaces_our_guess_and_its_keyword(pair, model, exiftool, fields):
    photo = pair("a.jpg")
    exiftool("-Subject=s2", photo.sidecar)
    tag(model, photo)
    exiftool(photo.regions(None, "Bo"), photo.path)
    tag(model, photo, s1="Ada")
    found = fields(photo.sidecar)
    assert names_in(found) == ["Ada", "Bo"] and found["Subject"] == ["s2", "Ada"]
    exiftool(photo.regions(None, "Cy"), photo.path)
    assert [name for name, _ in eigenfaces.read_tags(photo.path)] == ["Cy"]


def test_a_replaced_guess_goes_from_microsofts_regions_too(pair, model, exiftool, fields):
    photo = pair("a.jpg")
    tag(model, photo)
    x, y, w, h = photo.areas[0]
    rectangle = f"{x - w / 2}|, {y - h / 2}|, {w}|, {h}"  # as digiKam repeats each region
    exiftool(
        f"-RegionInfoMP={{Regions=[{{PersonDisplayName=s1,Rectangle={rectangle}}}]}}", photo.sidecar
    )
    tag(model, photo, s1="Ada")
    assert "s1" not in photo.sidecar.read_text() and eigenfaces.read_tags(photo.path) == []


def test_a_region_without_a_name_stays_behind_ours(pair, model, exiftool, fields):
    photo = pair("a.jpg")
    exiftool(photo.regions("", None), photo.sidecar)
    tag(model, photo)
    found = fields(photo.sidecar)
    assert names_in(found) == ["", "s1", "s2"]
    assert "Name" not in found["RegionInfo"]["RegionList"][-1]


@pytest.mark.parametrize("name", ["</x>&", '李 O"Neil, ]]>', "0.5 0.5"])
def test_a_name_stays_a_name(pair, model, fields, name):
    photo = pair("a.jpg")
    tag(model, photo, s1=name)
    assert name in names_in(fields(photo.sidecar)) and eigenfaces.read_tags(photo.path) == []
    assert not tag(model, photo, s1=name).written


def test_a_name_that_xml_cannot_hold_is_refused(pair, model):
    photo = pair("a.jpg")
    [(path, reason)] = tag(model, photo, s1="a\x01").skipped
    assert "control code" in reason and not os.path.exists(path)


def test_a_damaged_sidecar_is_named_and_left_alone(pair, model, capfd):
    model.save("m")
    pair("album/a.jpg").sidecar.write_text("<x:xmpmeta")
    other = pair("album/b.jpg")
    assert main(["identify", "m", "album", "--xmp"]) == 1
    assert "album/a.jpg.xmp: damaged XMP" in capfd.readouterr().err
    assert Path("album/a.jpg.xmp").read_text() == "<x:xmpmeta" and other.sidecar.exists()
