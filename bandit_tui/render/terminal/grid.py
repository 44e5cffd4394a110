"""The cells of one chart, onto which bands, lines and marks are laid."""

from collections.abc import Sequence

import numpy as np
from rich.cells import get_character_cell_size

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.errors import printable
from bandit_tui.render.terminal.raster import raster
from bandit_tui.render.terminal.text import Line, Span

_BLANK_BRAILLE, _LEFT_DOTS = 0x2800, 0x2847
_SLACK = 1e-6
_NOTHING = 1


class Grid:
    """Positions run from 0 to 1 both ways. Nothing is drawn to the right of `edge`."""

    def __init__(self, width: int, rows: int, edge: float, marker: str) -> None:
        self.width = width
        self.rows = rows
        self.edge = edge
        self.marker = marker
        # For each cell: its code point (0 if blank), and indices into `styles` and `grounds`.
        self.chars = np.zeros((rows, width), np.uint32)
        self.inks = np.zeros((rows, width), np.intp)
        self.tints = np.zeros((rows, width), np.intp)
        self.styles = [""]
        self.grounds = [""]
        self._latest = np.zeros((rows, width), bool)
        self._marks: set[tuple[int, int]] = set()

    def _ink(self, style: str) -> int:
        self.styles.append(style)
        return len(self.styles) - 1

    def trace(self, x: Floats, y: Floats, dotted: bool) -> Ints:
        """A line's characters, as far as the edge."""
        marker = self.marker
        if dotted and len(x) > 1:
            even = (np.arange(self.width) + 0.25) / self.width
            even = even[(even >= x[0]) & (even <= x[-1])]
            x, y = even, np.interp(even, x, y)
        if ((y < -_SLACK) | (y > 1 + _SLACK)).any():
            # What is off the chart goes to an extra row at each end, which is then cut off.
            y = (y * self.rows + 1) / (self.rows + 2)
            chars = raster(x, y, self.width, self.rows + 2, marker, not dotted)[1:-1].copy()
        else:
            chars = raster(x, y, self.width, self.rows, marker, not dotted).copy()
        if dotted and marker != "braille":
            chars[chars > 0] = ord("·")
        # A braille cell is two dots wide, so the edge can fall in the middle of one.
        column, half = divmod(min(int(self.edge * 2 * self.width), 2 * self.width - 1), 2)
        chars[:, column + 1 :] = 0
        if marker == "braille" and not half:
            chars[:, column] &= _LEFT_DOTS
        chars[chars == _BLANK_BRAILLE] = 0
        return chars

    def lay(self, traces: Sequence[tuple[Ints, str]], yielding: bool = False) -> None:
        """A cell has one colour, so lines that share cells take turns in them, as dashes.

        With `yielding`, the lines laid just before keep two cells in five.
        """
        if not traces:
            self._latest = np.zeros_like(self._latest)
            return
        chars = np.array([chars for chars, _ in traces])
        inks = np.array([self._ink(style) for _, style in traces])
        # In each cell, count the lines that pass through it, and pick one by the column.
        passing = np.cumsum(chars > 0, axis=0)
        turn = np.arange(self.width) // 2 % np.maximum(passing[-1], 1)
        owner = (passing > turn).argmax(axis=0)
        drawn = passing[-1] > 0
        if yielding:
            drawn &= ~self._latest | (np.arange(self.width) % 5 < 3)
        self._latest = drawn
        self.chars[drawn] = np.take_along_axis(chars, owner[None], 0)[0][drawn]
        self.inks[drawn] = inks[owner][drawn]

    def _cover(self, x: Floats, low: Floats, high: Floats) -> Floats:
        """For each cell, the share of its height that lies between two lines."""
        centres = (np.arange(self.width) + 0.5) / self.width
        shown = (centres >= x[0] - 0.5 / self.width) & (centres <= min(self.edge, x[-1]))
        bottom, top = np.interp(centres, x, low), np.interp(centres, x, high)
        # A spike may peak off a column's centre.
        columns = np.clip((x * self.width).astype(int), 0, self.width - 1)
        np.fmin.at(bottom, columns, low)
        np.fmax.at(top, columns, high)
        floor = np.arange(self.rows)[::-1, None]
        cover = np.minimum(top * self.rows, floor + 1) - np.maximum(bottom * self.rows, floor)
        return np.where(shown, cover, 0)

    def _ground(self, colour: str) -> int:
        self.grounds.append(f" on {colour}")
        return len(self.grounds) - 1

    def band(self, x: Floats, low: Floats, high: Floats, columns: Bools) -> None:
        """Tint the cells between two lines, more strongly where most of a cell is covered."""
        cover = self._cover(x, low, high) * columns
        self.tints[cover > 0.15] = self._ground("halo")
        self.tints[cover > 0.5] = self._ground("band")

    def fill(self, x: Floats, low: Floats, high: Floats, colour: str, tinted: bool) -> None:
        """Colour the cells between two lines: their background if `tinted`, or else a shade."""
        inside = self._cover(x, low, high) > 0.4
        if tinted:
            self.tints[inside] = self._ground(colour)
        else:
            self.chars[inside], self.inks[inside] = ord("░"), self._ink("faint")

    def mark(self, x: float, y: float, char: str, style: str, dodge: bool) -> None:
        """With `dodge`, a mark steps aside from those already there."""
        if np.isfinite(x) and -_SLACK <= y <= 1 + _SLACK:
            row = min(self.rows - 1, max(0, int((1 - y) * self.rows)))
            column = min(self.width - 1, max(0, int(x * self.width)))
            while dodge and column > 0 and (row, column) in self._marks:
                column -= 1
            self._marks.add((row, column))
            self.chars[row, column], self.inks[row, column] = ord(char), self._ink(style)

    def widen(self, columns: int) -> None:
        """Add blank columns at the right. Only `write` reaches them."""
        more = ((0, 0), (0, columns))
        self.chars = np.pad(self.chars, more)
        self.inks = np.pad(self.inks, more)
        self.tints = np.pad(self.tints, more)

    def write(self, x: float, row: int, text: str, style: str) -> None:
        """Text that begins a little to the right of `x`."""
        start = min(self.width - 1, int(x * self.width)) + 2
        codes = []
        for char in printable(text):
            # A wide character's second cell holds nothing.
            codes += [ord(char), _NOTHING][: get_character_cell_size(char)]
        cells = self.chars[row, start : start + len(codes)]
        cells[:] = codes[: len(cells)]
        self.inks[row, start : start + len(codes)] = self._ink(style)

    def lines(self) -> list[Line]:
        """Each row as spans, with neighbouring cells of one style joined."""
        chars = np.where(self.chars, self.chars, ord(" ")).astype("<u4")
        # Read as numpy's strings, a row of code points is that row's text.
        width = chars.shape[1]
        texts = chars.view(f"<U{width}").ravel().tolist()
        styles = [style + tint for style in self.styles for tint in self.grounds]
        codes = self.inks * len(self.grounds) + self.tints
        lines = []
        for text, row in zip(texts, codes, strict=True):
            changes = (np.flatnonzero(row[1:] != row[:-1]) + 1).tolist()
            starts, stops = [0, *changes], [*changes, width]
            runs = zip(starts, stops, row[starts].tolist(), strict=True)
            lines.append(
                [
                    Span(text[start:stop].replace(chr(_NOTHING), ""), styles[code])
                    for start, stop, code in runs
                ]
            )
        return lines
