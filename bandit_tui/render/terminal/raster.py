"""The only door to plotext: a line goes in, and a grid of characters comes out."""

import sys
from functools import lru_cache
from importlib import import_module
from types import ModuleType

import numpy as np

from bandit_tui.arrays import Floats, Ints

MARKERS = {"braille": "braille", "blocks": "hd", "ascii": "*"}


def preload() -> None:
    """Import plotext for the app, without the manual that takes over half of its loading time."""
    manual = ModuleType("plotext._doc.doc")
    vars(manual)["docs"] = None
    sys.modules.setdefault(manual.__name__, manual)
    import_module("plotext")


def raster(x: Floats, y: Floats, width: int, height: int, marker: str, joined: bool = True) -> Ints:
    """Code points shaped (height, width), 0 where blank. `x` and `y` run from 0 to 1.

    plotext aborts the whole process on a NaN, an infinity or a point far out of range.
    """
    finite = np.isfinite(x) & np.isfinite(y)
    points = np.clip([x[finite], y[finite]], 1e-4, 1 - 1e-4)
    return _draw(points.astype(np.float32).tobytes(), max(width, 0), max(height, 0), marker, joined)


# Room for two charts of the most agents, each with its curve from before an edit.
@lru_cache(maxsize=512)
def _draw(points: bytes, width: int, height: int, marker: str, joined: bool) -> Ints:
    if not (points and width and height):
        return np.zeros((height, width), np.uint32)
    # Imported here, so that `preload` can come first, and a table need not wait for it.
    import plotext  # type: ignore[import-untyped]

    x, y = np.frombuffer(points, np.float32).reshape(2, -1).tolist()
    figure = plotext.figure
    figure.clear.data()
    plotext.terminal.limit(False, False)
    figure.plot_size(width, height)
    figure.axes(False)
    figure.ruler("both").frequency(0).lim(0, 1).alignment(lim="edge")
    figure.draw(figure.signal(x, y, marker=MARKERS[marker]).lines(joined).density("full"))
    text = figure.build().string(colorless=True).replace("\n", "").replace(" ", "\0")
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(height, width)
