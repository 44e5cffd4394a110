"""Finds installed fonts for characters that matplotlib's own font lacks, such as Chinese ones."""

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

OWN_FONT = "DejaVu Sans"


def fonts_for(text: str) -> tuple[list[str], str]:
    """The font families that `text` needs, in order, and the characters that none of them has."""
    families = [OWN_FONT]
    missing = _lacking(FT2Font(font_manager.findfont(OWN_FONT)), set(text) - {"\n"})
    if not missing:
        return families, ""
    # Asked afresh, since matplotlib's own list lacks any font installed after its first use.
    for path in sorted(font_manager.findSystemFonts()):
        try:
            font = FT2Font(path)
            if font.scalable and (left := _lacking(font, missing)) != missing:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing = left
        except (OSError, RuntimeError):  # A damaged font, or a sort that matplotlib cannot draw.
            continue
        if not missing:
            break
    return families, "".join(sorted(missing))


def _lacking(font: FT2Font, characters: set[str]) -> set[str]:
    return {character for character in characters if not font.get_char_index(ord(character))}
