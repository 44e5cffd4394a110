"""A plane divided among the arms, each with a colour, a texture and a name on its region."""

from itertools import groupby

import numpy as np

from bandit_tui.arrays import Array, Ints
from bandit_tui.render.terminal.text import Line, Span, cells
from bandit_tui.render.terminal.themes import ink, shades

# Stands for a point that belongs to no one arm.
NO_ARM = -1
HERE = "◉"
_TEXTURES = "█░▒/+▓\\=:#-%"
_COLOURS = 8


def arm_ink(arm: int) -> str:
    return ink(arm, faded=arm // _COLOURS % 2 == 1)


def swatch(arm: int, theme: str) -> Span:
    """One cell of an arm's region. Where colour may be missing, a texture tells arms apart."""
    if arm == NO_ARM:
        return Span("·", "frame")
    if shades(theme):
        return Span(" ", f"on {arm_ink(arm)}")
    return Span(_TEXTURES[arm % len(_TEXTURES)], arm_ink(arm))


def region_map(arms: Ints, here: tuple[int, int], names: list[str], theme: str) -> list[Line]:
    """`arms` has two rows of points for each line. `here` is the line and column to mark."""
    halves = zip(arms[::2].tolist(), arms[1::2].tolist(), strict=True)
    grid = [[_cell(*pair, theme) for pair in zip(*rows, strict=True)] for rows in halves]
    line, column = here
    # The mark is three cells wide, so that it can be found from afar.
    around = slice(max(0, column - 1), column + 2)
    free = arms[::2].copy()
    free[line, around] = NO_ARM
    for arm in np.unique(free[free != NO_ARM]).tolist():
        _write_name(grid, free == arm, f" {names[arm]} ", arm, theme)
    mark = "bold reverse" if shades(theme) else "bold"
    grid[line][around] = [Span(" ", mark)] * len(grid[line][around])
    grid[line][column] = Span(HERE, mark)
    return [_joined(row) for row in grid]


def _cell(upper: int, lower: int, theme: str) -> Span:
    if upper == lower or not shades(theme):
        return swatch(upper if upper != NO_ARM else lower, theme)
    if upper == NO_ARM:
        return Span("▄", arm_ink(lower))
    if lower == NO_ARM:
        return Span("▀", arm_ink(upper))
    return Span("▀", f"{arm_ink(upper)} on {arm_ink(lower)}")


def _write_name(grid: list[Line], inside: Array, name: str, arm: int, theme: str) -> None:
    """As near the middle of the region as it fits whole, or else only its last word."""
    for text in (name, name.split()[-1]):
        size = cells([Span(text)])
        if size > inside.shape[1]:
            continue
        fits = np.lib.stride_tricks.sliding_window_view(inside, size, axis=1).all(axis=2)
        if fits.any():
            starts, middle = np.argwhere(fits), np.argwhere(inside).mean(axis=0)
            distances = abs(starts + np.array([0, size / 2]) - middle) @ [2, 1]
            line, column = starts[distances.argmin()].tolist()
            style = f"back bold on {arm_ink(arm)}" if shades(theme) else "bold"
            grid[line][column : column + size] = [Span(text, style), *[Span("")] * (size - 1)]
            return


def _joined(row: Line) -> Line:
    runs = groupby(row, key=lambda span: span.style)
    return [Span("".join(span.text for span in run), style) for style, run in runs]
