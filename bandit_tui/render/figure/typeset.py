"""Sets paragraphs on a page, in fonts that have their characters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform

from bandit_tui.errors import printable
from bandit_tui.render.figure.page import WIDTH

INK, GREY = "0.1", "0.4"


class Face(NamedTuple):
    bold: bool = False
    italic: bool = False
    mono: bool = False

    def font(self, size: float) -> FontProperties:
        families = matplotlib.rcParams["font.family"]
        return FontProperties(
            family=["DejaVu Sans Mono", *families] if self.mono else families,
            style="oblique" if self.italic else "normal",
            weight="bold" if self.bold else "normal",
            size=size,
        )

    def inches(self, text: str, size: float) -> float:
        points, _, _ = text_to_path.get_text_width_height_descent(text, self.font(size), False)
        return float(points) / 72


PLAIN, BOLD = Face(), Face(bold=True)
# Some text in one face.
Run = tuple[str, Face]


def on_paper(page: Figure) -> Transform:
    return Affine2D().scale(1, -1).translate(0, page.get_figheight()) + page.dpi_scale_trans


def write(page: Figure, left: float, baseline: float, run: Run, size: float, ink: str) -> None:
    text, font = printable(run[0]), run[1].font(size)
    place = on_paper(page)
    page.text(left, baseline, text, font=font, color=ink, transform=place, parse_math=False)


def broken(runs: Sequence[Run], size: float, width: float) -> list[list[tuple[float, Run]]]:
    """Lines of runs, each with its offset. A word is cut only if it is longer than a line."""
    letters = [(letter, face) for text, face in runs for letter in text]
    text = "".join(letter for letter, _ in letters)

    def placed(start: int, stop: int) -> tuple[list[tuple[float, Run]], float]:
        line, offset = [], 0.0
        for face, group in groupby(letters[start:stop], key=lambda pair: pair[1]):
            part = printable("".join(letter for letter, _ in group))
            line.append((offset, (part, face)))
            # Between two marks, the spaces at its ends are measured too.
            offset += face.inches(f"|{part}|", size) - face.inches("||", size)
        return line, offset

    lines, start, stop = [], 0, 0
    for word in re.finditer(r"\n|\S+", text):
        if word[0] == "\n":
            lines.append(placed(start, stop)[0])
            start = stop = word.end()
            continue
        if placed(start, word.end())[1] > width:
            if stop > start:
                lines.append(placed(start, stop)[0])
            start = word.start()
            for cut in range(start + 1, word.end()):
                if placed(start, cut + 1)[1] > width:
                    lines.append(placed(start, cut)[0])
                    start = cut
        stop = word.end()
    return [*lines, placed(start, stop)[0]] if stop > start else lines


@dataclass
class Paragraph:
    text: str | Sequence[Run]
    size: float = 10
    ink: str = INK
    # Inches of space above it, and to its left.
    above: float = 0.1
    indent: float = 0
    # It stands in bold, in the `label_width` inches before the text.
    label: str = ""
    label_ink: str = INK
    label_width: float = 1.45
    # Where the bar of each quotation around it stands.
    bars: Sequence[float] = ()

    @property
    def _leading(self) -> float:
        return 1.4 * self.size / 72

    @cached_property
    def _columns(self) -> list[tuple[float, str, list[list[tuple[float, Run]]]]]:
        runs = [(self.text, PLAIN)] if isinstance(self.text, str) else self.text
        left = self.indent + (self.label_width if self.label else 0)
        label = broken([(self.label, BOLD)], self.size, self.label_width - 0.05)
        text = broken(runs, self.size, WIDTH - left)
        return [(self.indent, self.label_ink, label), (left, self.ink, text)]

    @property
    def height(self) -> float:
        return self.above + self._leading * max(len(lines) for _, _, lines in self._columns)

    def draw(self, page: Figure, left: float, top: float) -> None:
        for column, ink, lines in self._columns:
            for row, line in enumerate(lines):
                baseline = top + self.above + (row + 0.75) * self._leading
                for offset, run in line:
                    write(page, left + column + offset, baseline, run, self.size, ink)
        for bar in self.bars:
            ends = [top + self.above / 2, top + self.height + self.above / 2]
            page.add_artist(Line2D([left + bar] * 2, ends, color="0.75", transform=on_paper(page)))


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
