"""A measure along one axis, as both the screen and a figure draw it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats

CUT_SHORT = "cut short by the budget"
# Values that differ by this factor are read better on a log axis.
_WIDE_ACROSS, _WIDE_UPWARD = 8, 30


class Trend(NamedTuple):
    """`x` rises, and `y` is NaN where it is not known. Without `x`, its one value is a level."""

    label: str
    # None for theory that holds for several agents.
    slot: int | None
    x: Floats
    y: Floats
    # The limits of each point's Reading.
    low: Floats
    high: Floats
    # Where the budget stopped some runs.
    cut: Bools
    selected: bool = False
    # For theory, what sort it is.
    role: str = ""

    @property
    def theory(self) -> bool:
        return bool(self.role)


def heights(trends: Sequence[Trend]) -> Floats:
    """What a chart must hold. An asymptote may be far off before its limit, and is cropped."""
    held = [trend.y for trend in trends if trend.role != "asymptote"]
    values: Floats = np.concatenate([[], *held])
    return values[np.isfinite(values)]


def log_across(values: Floats) -> bool:
    """Whether an axis's values go up by factors, and not by equal steps."""
    values = np.unique(values)
    positive = values[values > 0]
    if not positive.size or values[0] < 0 or positive[-1] < _WIDE_ACROSS * positive[0]:
        return False
    steps = np.diff(values)
    return len(values) == 2 or bool(steps.max() > 3 * steps.min())


def log_upward(trends: Sequence[Trend]) -> bool:
    """A log axis has no place for a measured 0. Theory that reaches 0 simply leaves the chart."""
    measured = heights([trend for trend in trends if not trend.theory])
    if not measured.size or measured.min() <= 0:
        return False
    return bool(heights(trends).max() >= _WIDE_UPWARD * measured.min())
