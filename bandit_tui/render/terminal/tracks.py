"""Rows of marks along an axis: intervals, and histograms in block characters."""

from collections.abc import Sequence

import numpy as np

from bandit_tui.arrays import Array
from bandit_tui.render.terminal.axes import Axis
from bandit_tui.render.terminal.text import Line, Span


class Track:
    """One row of a number line."""

    def __init__(self, axis: Axis, width: int) -> None:
        self.axis, self.cells = axis, [Span(" ")] * max(1, width)

    def column(self, value: float) -> int:
        share = (value - self.axis.low) / (self.axis.high - self.axis.low)
        return int(min(1.0, max(0.0, share)) * (len(self.cells) - 0.01))

    def put(self, value: float, char: str, style: str) -> None:
        if not np.isnan(value):
            self.cells[self.column(value)] = Span(char, style)

    def stretch(self, low: float, high: float, style: str) -> None:
        start, stop = self.column(low), self.column(high)
        if stop - start < 2:
            return
        self.cells[start : stop + 1] = [Span("─", style)] * (stop + 1 - start)
        for value, sign in ((low, "├"), (high, "┤")):
            if self.axis.low <= value <= self.axis.high:
                self.put(value, sign, style)

    def line(self) -> Line:
        merged = self.cells[:1]
        for cell in self.cells[1:]:
            if cell.style == merged[-1].style:
                merged[-1] = Span(merged[-1].text + cell.text, cell.style)
            else:
                merged.append(cell)
        return merged


def visible_arms(merit: Array, room: int, keep: Sequence[int] = ()) -> list[int]:
    """All arms if they fit; otherwise those in `keep` and the highest in `merit`."""
    ranked = [*keep, *np.argsort(-merit, kind="stable")[: max(room, 0)].tolist()]
    return sorted(list(dict.fromkeys(ranked))[: max(room, 0)])


_BLOCKS = np.array(list(" ▁▂▃▄▅▆▇█"))


def ridge(counts: Array, rows: int, least: float = 0.0) -> list[str]:
    """Rows from the top, which the highest bin fills. A bin over `least` of that always shows."""
    shares = counts / (counts.max() or 1)
    eighths = np.maximum(np.rint(shares * 8 * rows), shares > least).astype(int)
    return ["".join(_BLOCKS[np.clip(eighths - 8 * row, 0, 8)]) for row in reversed(range(rows))]
