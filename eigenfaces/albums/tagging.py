"""Write the names that `identify` gave into XMP sidecars, for photo managers."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from eigenfaces.errors import InputError, UnreadableImageError
from eigenfaces.recognition.answers import files_of
from eigenfaces.records import Face
from eigenfaces.sources.listing import Skipped
from eigenfaces.sources.names import person_key
from eigenfaces.sources.packets import Packets, blaming
from eigenfaces.sources.regions import (
    COPIED,
    DIMENSIONS,
    GUESSED,
    REGION_LIST,
    REGIONS,
    Region,
    fields_of,
    mark_of,
    marked,
    regions_in,
    stored_area,
)
from eigenfaces.sources.sidecars import UnusableTagsError, is_sidecar, own_sidecar, xmp_of
from eigenfaces.sources.xmp import Element, Packet, remove
from eigenfaces.system.files import atomic_write, cause_of, locked
from eigenfaces.system.parallel import Progress, no_progress

_KEYWORDS = ("dc:subject", "Iptc4xmpExt:PersonInImage")
_OUR_KEYWORDS = "eigenfaces:Keywords"  # which go again with the last region of that name


@dataclass
class Tagging:
    """What `write_tags` did."""

    written: list[Path] = field(default_factory=list)  # the sidecars that are new or changed
    skipped: list[Skipped] = field(default_factory=list)  # files left alone, each with its reason


def write_tags(answers: Iterable[Sequence[Face]], progress: Progress = no_progress) -> Tagging:
    """Write a region and a keyword for each face that `identify_many` named, to PHOTO.ext.xmp.

    The photo is only read. A sidecar keeps all that it holds, but for earlier guesses of ours.
    """
    named = [faces for faces in answers if any(face.name for face in faces)]
    photos = list(files_of(named, "save them, and identify the files"))
    tagging = Tagging()
    for done, (photo, faces) in enumerate(zip(photos, named, strict=True), 1):
        path = own_sidecar(photo)
        try:
            tagging.written += [Path(path)] * _tag(photo, path, faces)
        except (UnusableTagsError, UnreadableImageError) as error:
            tagging.skipped.append(Skipped(*error.args))
        except InputError as error:
            tagging.skipped.append(Skipped(path, str(error).removeprefix(f"{path}: ")))
        except OSError as error:
            tagging.skipped.append(Skipped(error.filename or path, cause_of(error)))
        progress("Writing tags", done, len(photos))
    return tagging


def _tag(photo: str, path: str, faces: Sequence[Face]) -> bool:
    """Whether the sidecar changed."""
    with locked(path), blaming(path):
        sidecar = _Sidecar(path, Packets(photo, xmp_of(photo)))
        before = sidecar.packet.to_bytes()
        picture = sidecar.packets.picture
        sidecar.update(
            [Region(f.name, stored_area(f.box, picture)) for f in faces if f.name and f.box]
        )
        if (content := sidecar.packet.to_bytes()) == before:
            return False
        with atomic_write(path, private=True) as file:
            file.write(content)
    return True


class _Sidecar:
    """A photo manager takes a sidecar's list in place of the photo's, so ours repeats that too."""

    def __init__(self, path: str, packets: Packets) -> None:
        self.path, self.packets = path, packets
        self.given = packets.named_by_user()
        self.packet = Packet()
        if packets.each and is_sidecar(first := packets.each[0][0]):
            self.packet = packets.each[0][1]
            if first != path:  # `a.xmp`, which this will hide, so it starts as a copy
                self.packet = Packet(self.packet.to_bytes())
                self.packet.discard(REGIONS)
                self.packet.discard("MP:RegionInfo")

    def update(self, answers: Sequence[Region]) -> None:
        given = [region for _, region in self.given]
        taken = {person_key(region.name) for region in given}
        # A guess that is no longer among the regions was deleted by the user, and is not repeated.
        earlier = [each for _, packet in self.packets.each for each in marked(packet, GUESSED)]
        guesses = [
            each
            for each in answers
            if not (each.is_among(earlier) or each.meets(given) or person_key(each.name) in taken)
        ]
        self._withdraw(
            GUESSED, lambda old: old.meets([*given, *guesses]) or person_key(old.name) in taken
        )
        copies = [region for path, region in self.given if path != self.path]
        self._withdraw(COPIED, lambda old: not old.is_among(copies))
        if guesses or os.path.exists(self.path):
            for copy in (each for each in copies if not each.is_among(marked(self.packet, COPIED))):
                self._insert(copy, COPIED)
        for guess in guesses:
            self._insert(guess, GUESSED)
            self._add_keyword(guess.name)

    def _insert(self, region: Region, mark: str) -> None:
        if not self.packet.has(REGIONS):
            self.packet.put(REGIONS, {})
        regions = self.packet.struct(REGIONS)
        if not regions.has(DIMENSIONS):
            width, height = map(str, self.packets.picture.size)
            regions.put(DIMENSIONS, {"stDim:w": width, "stDim:h": height, "stDim:unit": "pixel"})
        # First, since digiKam reads no further than a region without a name.
        regions.insert(REGION_LIST, fields_of(region), first=True)
        self.packet.insert(mark, mark_of(region))

    def _withdraw(self, mark: str, is_outdated: Callable[[Region], bool]) -> None:
        for old in filter(is_outdated, marked(self.packet, mark)):
            items = [item for item, region in self._regions() if region.is_among([old])]
            for item in items:
                remove(item)
            if items or mark == COPIED:
                self._remove_text(mark, mark_of(old))
            is_unused = all(region.name != old.name for _, region in self._regions())
            if is_unused and old.name in self.packet.texts(_OUR_KEYWORDS):
                for name in (*_KEYWORDS, _OUR_KEYWORDS):
                    self._remove_text(name, old.name)

    def _add_keyword(self, person: str) -> None:
        for name in _KEYWORDS:
            if not self.packet.has(name):
                lists = (packet.texts(name) for _, packet in self.packets.each)
                for keyword in next(filter(None, lists), ()):
                    self.packet.insert(name, keyword)
        lacking = [name for name in _KEYWORDS if person not in self.packet.texts(name)]
        for name in lacking + [_OUR_KEYWORDS] * (len(lacking) == len(_KEYWORDS)):
            self.packet.insert(name, person)

    def _regions(self) -> list[tuple[Element, Region]]:
        return regions_in(self.packet, self.packets.picture)

    def _remove_text(self, name: str, text: str) -> None:
        for item in self.packet.items(name):
            if item.text == text:
                remove(item)
