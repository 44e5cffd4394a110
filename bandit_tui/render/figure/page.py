"""The panels that every kind's figure is drawn in, and the marks that they share."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from bandit_tui.arrays import Array
from bandit_tui.errors import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#7F3C8D", "#000000"]
_DASHES = ["-", "--", "-."]
# In inches: the width of a paper's text, and the height of a chart.
WIDTH, CHART = 6.5, 2.3

# A whole figure, or the part of a larger page that one is drawn on.
Page = Figure | SubFigure
# A legend's marks, each with its words.
Keys = list[tuple[Artist, str]]


def panels(page: Page, heights: Sequence[float]) -> list[Axes]:
    """Axes from top to bottom. Their heights are inches on a Figure, and shares of a SubFigure."""
    if isinstance(page, Figure):
        page.set_size_inches(WIDTH, 0.8 + sum(heights))
    return list(page.subplots(len(heights), squeeze=False, height_ratios=heights).flat)


def charts(page: Page, count: int) -> list[Axes]:
    """Panels of one height. One that stands alone is taller."""
    return panels(page, [CHART] * count if count > 1 else [1.5 * CHART])


def colour(slot: int) -> str:
    return _COLOURS[slot % len(_COLOURS)]


def as_text(words: str) -> str:
    """Users' words, which must not be read as mathematics."""
    return printable(words).replace("$", r"\$")


def wrapped(words: str, width: int) -> str:
    """Users' words on up to three lines, so that they leave room for the chart."""
    lines = textwrap.wrap(printable(words), width, max_lines=3, placeholder="…")
    return "\n".join(as_text(line) for line in lines)


def plain_numbers(axis: Axis) -> None:
    """Label a linear axis 20,000, and not 20000 or 2 with a factor in the corner."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: plain(value)))


def plain(value: float) -> str:
    if abs(value) < 1e6:
        text = f"{value:,.8g}"
    elif abs(value) < 1e9:
        text = f"{value / 1e6:.7g} million"
    else:
        text = f"{value / 1e9:.7g} billion"
    return text.replace("-", "\N{MINUS SIGN}")


def line(
    axes: Axes, slot: int, x: Array, y: Array, band: Array | None = None, on_top: bool = False
) -> Line2D:
    """An agent's curve, with its band."""
    dashes = _DASHES[slot // len(_COLOURS) % len(_DASHES)]
    (drawn,) = axes.plot(x, y, color=colour(slot), linestyle=dashes, zorder=3 if on_top else 2)
    if len(x) == 1:
        drawn.set_marker("o")
    if band is not None and np.isfinite(band).all():
        axes.fill_between(x, y - band, y + band, color=colour(slot), alpha=0.13, linewidth=0)
    axes.grid(True, axis="y")
    return drawn


def mark(marker: str, ink: str = "black", size: float = 6, hollow: bool = False) -> Line2D:
    """A marker for a legend."""
    fill = "none" if hollow else ink
    return Line2D([], [], marker=marker, color=ink, linestyle="", markersize=size, mfc=fill)


def legend(page: Page, keys: Keys) -> None:
    """Under the whole figure, in as many columns as fit."""
    texts = [wrapped(words, 80) for _, words in keys]
    letters = 15.5 * page.bbox.width / page.dpi
    for columns in range(min(len(keys), 5), 0, -1):
        parts = np.array_split([len(text) for text in texts], columns)
        if sum(part.max() + 8 for part in parts) <= letters:
            break
    page.legend([key for key, _ in keys], texts, loc="outside lower center", ncols=columns)


def panel_legend(axes: Axes, keys: Mapping[str, Artist]) -> None:
    """Beside one panel, for marks that only it has."""
    axes.legend(keys.values(), keys, loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1.4)
