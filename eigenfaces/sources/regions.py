"""Face regions in XMP: the Metadata Working Group's (Guidelines 2.0, section 5.9) and Microsoft's.

Both are shares of the sides of the picture as it is stored, before its EXIF orientation is applied.
The first gives a region's centre, and the second its top left corner.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from eigenfaces.decoding.formats import Size, turn_size
from eigenfaces.decoding.metadata import Stored
from eigenfaces.sources.boxes import same_face
from eigenfaces.sources.names import person_key
from eigenfaces.sources.naming import tidy_name
from eigenfaces.sources.xmp import Element, Fields, NotXmp, Struct

REGIONS, REGION_LIST, DIMENSIONS = (
    f"mwg-rs:{name}" for name in ("Regions", "RegionList", "AppliedToDimensions")
)
# Our marks stand beside the regions, since digiKam writes those anew without unknown fields.
GUESSED, COPIED = "eigenfaces:Guessed", "eigenfaces:Copied"

_SAME_SHAPE = 0.02  # by which the ratio of the sides may change as a resized picture is rounded

Area = tuple[float, float, float, float]  # left, top, width and height, as shares of the sides


class Region(NamedTuple):
    name: str
    area: Area
    kind: str = "Face"  # or Pet, Focus or BarCode

    def is_among(self, others: Iterable[Region]) -> bool:
        """digiKam writes a name back with "\\" for "/"."""
        key = person_key(self.name.replace("\\", "/"))
        alike = (each for each in others if person_key(each.name.replace("\\", "/")) == key)
        return self.meets(alike)

    def meets(self, others: Iterable[Region]) -> bool:
        return any(same_face(self.area, each.area) for each in others)


def regions_in(packet: Struct, picture: Stored) -> list[tuple[Element, Region]]:
    """Those that have a name, each with its item.

    Raises NotXmp if they were drawn on a picture of another shape.
    """
    return [*_centred_regions(packet, picture), *_microsofts_regions(packet)]


def _microsofts_regions(packet: Struct) -> Iterator[tuple[Element, Region]]:
    for item in packet.struct("MP:RegionInfo").items("MPRI:Regions"):
        fields = Struct.of(item)
        name, corners = map(fields.text, ("MPReg:PersonDisplayName", "MPReg:Rectangle"))
        yield from ((item, region) for region in _region(name, corners.split(",")))


def _centred_regions(packet: Struct, picture: Stored) -> Iterator[tuple[Element, Region]]:
    regions = packet.struct(REGIONS)
    width, height = _checked_size(regions.struct(DIMENSIONS), picture.size)
    for item in regions.items(REGION_LIST):
        fields = Struct.of(item)
        area = fields.struct("mwg-rs:Area")
        with suppress(ValueError):  # a point has no sides
            x, y = (float(area.text(f"stArea:{name}")) for name in "xy")
            w, h = (float(area.text(f"stArea:{name}")) for name in "wh")
            if area.text("stArea:unit") == "pixel":
                x, y, w, h = x / width, y / height, w / width, h / height
            kind = fields.text("mwg-rs:Type").strip().capitalize() or "Face"
            for region in _region(fields.text("mwg-rs:Name"), (x - w / 2, y - h / 2, w, h)):
                yield item, region._replace(kind=kind)


def fields_of(region: Region) -> Fields:
    left, top, w, h = region.area
    numbers = zip("xywh", (left + w / 2, top + h / 2, w, h), strict=True)
    area = {f"stArea:{name}": f"{value:.6f}" for name, value in numbers}
    return {
        "mwg-rs:Name": region.name,
        "mwg-rs:Type": region.kind,
        "mwg-rs:Area": area | {"stArea:unit": "normalized"},
    }


def marked(packet: Struct, mark: str) -> list[Region]:
    """The regions that we wrote, whether or not they are still there."""
    parts = (text.split(" ", 4) for text in packet.texts(mark))
    return [region for *area, name in parts for region in _region(name, area)]


def mark_of(region: Region) -> str:
    return " ".join([*(f"{share:.6f}" for share in region.area), region.name])


def upright_box(area: Area, picture: Stored) -> tuple[int, int, int, int]:
    """In the pixels of the upright picture."""
    x, y, w, h = _mirrored(_transposed(area, picture.orientation), picture.orientation)
    width, height = turn_size(*picture)
    return round(x * width), round(y * height), round(w * width), round(h * height)


def stored_area(box: Sequence[int], picture: Stored) -> Area:
    """The reverse of `upright_box`."""
    (x, y, w, h), (width, height) = box, turn_size(*picture)
    shares = x / width, y / height, w / width, h / height
    return _transposed(_mirrored(shares, picture.orientation), picture.orientation)


def _transposed(area: Area, orientation: int) -> Area:
    x, y, w, h = area
    return (y, x, h, w) if orientation >= 5 else area


def _mirrored(area: Area, orientation: int) -> Area:
    x, y, w, h = area
    across, down = orientation in (2, 3, 6, 7), orientation in (3, 4, 7, 8)
    return 1 - x - w if across else x, 1 - y - h if down else y, w, h


def _region(name: str, area: Iterable[str | float]) -> list[Region]:
    """One, or none if it lacks a name or a place in the picture."""
    with suppress(ValueError):
        x, y, w, h = map(float, area)
        is_inside = 0 <= x + w / 2 <= 1 and 0 <= y + h / 2 <= 1 and 0 < w <= 2 and 0 < h <= 2
        if is_inside and (name := tidy_name(name)):
            return [Region(name, (x, y, w, h))]
    return []


def _checked_size(dimensions: Struct, size: Size) -> tuple[float, float]:
    """After a crop or a turn that left the regions behind, they would lie on other faces."""
    try:
        width, height = (float(dimensions.text(f"stDim:{name}")) for name in "wh")
        change = abs(width / height * size[1] / size[0] - 1)
    except ValueError, ZeroDivisionError:
        return size
    if not change <= _SAME_SHAPE:
        raise NotXmp(
            f"its regions are for a picture of {width:g}×{height:g}, and the photo is stored "
            f"as {size[0]}×{size[1]}"
        )
    return width, height
