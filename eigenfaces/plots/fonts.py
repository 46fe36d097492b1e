"""Find installed fonts for the characters that Matplotlib's own font lacks."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager


def families_for(text: str) -> list[str]:
    """Font families to fall back on for ``text``. Most text needs none."""
    missing = {ord(character) for character in text if not character.isascii()}
    if missing:
        missing -= _characters("DejaVu Sans")
    families = []
    for family in _installed_families() if missing else ():
        if found := missing & _characters(family):
            families.append(family)
            missing -= found
            if not missing:
                break
    return families


@cache
def _installed_families() -> list[str]:
    """Families with an upright, regular face; sans-serif first, to match the rest of a figure."""
    # Matplotlib lists the fonts once, and would never see one installed for a name that needs it.
    listed = {font.fname for font in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - listed):
        with suppress(OSError, RuntimeError, ValueError):
            font_manager.fontManager.addfont(path)
    families = {
        font.name
        for font in font_manager.fontManager.ttflist
        # The last-resort font claims every character and draws a box for each.
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
    }
    return sorted(families, key=lambda name: ("Sans" not in name, "Mono" in name, name))


@cache
def _characters(family: str) -> frozenset[int]:
    try:
        path = font_manager.findfont(
            font_manager.FontProperties(family=[family]), fallback_to_default=False
        )
        return frozenset(font_manager.get_font(path).get_charmap())
    except OSError, RuntimeError, ValueError:  # removed or damaged since Matplotlib listed it
        return frozenset()
