"""An XMP packet: RDF in XML, in which a field may be an attribute or an element.

See the XMP Specification, Part 1, section 7. Changing one property leaves all else as it was.
"""

from collections.abc import Mapping
from typing import Self

from lxml import etree

type Element = etree._Element
Fields = Mapping[str, "str | Fields"]

_NAMESPACES = {
    "x": "adobe:ns:meta/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "eigenfaces": "urn:eigenfaces:xmp:1/",
}
_EMPTY = '<x:xmpmeta xmlns:x="{x}"><rdf:RDF xmlns:rdf="{rdf}"/></x:xmpmeta>'.format_map(_NAMESPACES)


class NotXmp(ValueError):
    """Why some bytes cannot be used as XMP."""


class Struct:
    """Fields by name, such as "mwg-rs:Area". Those of a packet may be spread over `holders`."""

    def __init__(self, *holders: Element) -> None:
        self.holders = list(holders)

    @classmethod
    def of(cls, element: Element | None) -> Self:
        """The value of a property or of an array's item. None has no fields."""
        if element is None:
            return cls()
        return cls(*element.findall(_tag("rdf:Description")) or [element])

    def text(self, name: str) -> str:
        element = self._element(name)
        if element is None:
            return next(filter(None, (each.get(_tag(name)) for each in self.holders)), "")
        # A value with qualifiers, or in several languages, lies deeper.
        inner = next(element.iter(_tag("rdf:value"), _tag("rdf:li")), element)
        return str(inner.xpath("string()"))

    def struct(self, name: str) -> Struct:
        return Struct.of(self._element(name))

    def items(self, name: str) -> list[Element]:
        """Those of an array."""
        element = self._element(name)
        return [] if element is None else element.findall(f"*/{_tag('rdf:li')}")

    def texts(self, name: str) -> list[str]:
        return [str(item.xpath("string()")) for item in self.items(name)]

    def has(self, name: str) -> bool:
        return self._element(name) is not None or any(_tag(name) in h.attrib for h in self.holders)

    def put(self, name: str, value: str | Fields) -> None:
        """Give it a field that it lacks."""
        _fill(self._child(name), value)

    def insert(self, name: str, value: str | Fields, first: bool = False) -> None:
        """Put an item into an array, which is made if there is none."""
        if (element := self._element(name)) is None:
            element = self._child(name)
        if (bag := next(element.iterchildren(etree.Element), None)) is None:
            # Some programs write a list of one as plain text.
            lone = self.holders[0].attrib.pop(_tag(name), "") or (element.text or "").strip()
            element.text, bag = None, _append(element, "rdf:Bag")
            if lone:
                _append(bag, "rdf:li").text = lone
        _fill(item := _append(bag, "rdf:li"), value)
        if first:
            bag.insert(0, item)

    def discard(self, name: str) -> None:
        if (element := self._element(name)) is not None:
            remove(element)

    def _element(self, name: str) -> Element | None:
        return next((each for holder in self.holders for each in holder.findall(_tag(name))), None)

    def _child(self, name: str) -> Element:
        holder = self.holders[0]
        if holder.tag != _tag("rdf:Description") and holder.get(_tag("rdf:parseType")) is None:
            # Its fields are attributes, beside which RDF allows no elements.
            inner = _append(holder, "rdf:Description")
            inner.attrib.update(holder.attrib)
            holder.attrib.clear()
            holder = self.holders[0] = inner
        return _append(holder, name)


class Packet(Struct):
    def __init__(self, data: bytes = _EMPTY.encode()) -> None:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        if not data.startswith((b"\xff\xfe", b"<\0")):
            data = data.strip().rstrip(b"\0")  # padding, unless these bytes are UTF-16's
        try:
            self._tree = etree.fromstring(data, parser).getroottree()
        except etree.XMLSyntaxError as error:
            raise NotXmp(f"damaged XMP, at line {error.lineno}") from error
        rdf = next(self._tree.iter(_tag("rdf:RDF")), None)
        if rdf is None or self._tree.docinfo.doctype:
            raise NotXmp("not XMP")
        if rdf.find(_tag("rdf:Description")) is None:
            _append(rdf, "rdf:Description").set(_tag("rdf:about"), "")
        super().__init__(*rdf.findall(_tag("rdf:Description")))

    def to_bytes(self) -> bytes:
        return etree.tostring(self._tree, encoding="utf-8") + b"\n"


def remove(element: Element) -> None:
    element.getparent().remove(element)


def _fill(element: Element, value: str | Fields) -> None:
    if isinstance(value, str):
        try:
            element.text = value
        except ValueError as error:
            raise NotXmp(f"XMP cannot hold the control code in {value!r}") from error
        return
    element.set(_tag("rdf:parseType"), "Resource")
    for name, inner in value.items():
        _fill(_append(element, name, *(() if isinstance(inner, str) else inner)), inner)


def _append(parent: Element, name: str, *fields: str) -> Element:
    """It declares the namespaces of the `fields` that it will get, so that each need not."""
    prefixes = [each.partition(":")[0] for each in (name, *fields)]
    return etree.SubElement(parent, _tag(name), nsmap={p: _NAMESPACES[p] for p in prefixes})


def _tag(name: str) -> str:
    prefix, _, local = name.partition(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}"
