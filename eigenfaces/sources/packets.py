"""All the XMP of one photo, and the regions in it that a person named."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from eigenfaces.decoding.metadata import stored_picture
from eigenfaces.sources.regions import COPIED, GUESSED, Region, marked, regions_in
from eigenfaces.sources.sidecars import UnusableTagsError, is_sidecar, rival_for
from eigenfaces.sources.xmp import NotXmp, Packet

_REMEDY = "have your photo manager write it again"


class Packets:
    def __init__(self, photo: str, found: Iterable[tuple[str, bytes]]) -> None:
        self.picture = stored_picture(photo)
        self.each: list[tuple[str, Packet]] = []  # with its file's path, the weightiest first
        for path, data in found:
            with blaming(path):
                packet = Packet(data)
                if _is_for(photo, path, packet):
                    self.each.append((path, packet))

    def named_by_user(self) -> list[tuple[str, Region]]:
        """One region for a face, with its file's path. Those that we wrote are left out."""
        guessed = [region for _, packet in self.each for region in marked(packet, GUESSED)]
        named: list[tuple[str, Region]] = []
        for path, packet in self.each:
            ours = guessed + marked(packet, COPIED) * is_sidecar(path)
            weightier = [region for _, region in named]
            with blaming(path):
                regions = regions_in(packet, self.picture)
            for _, region in regions:
                is_repeat = region.meets(weightier) or region.is_among(each for _, each in named)
                if region.kind in ("Face", "Pet") and not is_repeat and not region.is_among(ours):
                    named.append((path, region))
        return named


@contextmanager
def blaming(path: str) -> Iterator[None]:
    try:
        yield
    except NotXmp as error:
        raise UnusableTagsError(path, f"{error}; {_REMEDY}") from error


def _is_for(photo: str, path: str, packet: Packet) -> bool:
    if not (rival := rival_for(path, photo)):
        return True
    if suffix := packet.text("photoshop:SidecarForExtension"):
        return photo.lower().endswith(f".{suffix.lower()}")
    names = sorted(map(os.path.basename, (photo, rival)))
    raise UnusableTagsError(
        path, f"may be for {names[0]} or {names[1]}; give it that whole name, followed by .xmp"
    )
