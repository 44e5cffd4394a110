"""The values that renderers draw. They name no kind of experiment and no measure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Array, Bools, Floats
from bandit_tui.experiments.axes import ParamAxis
from bandit_tui.present.framing import Trace, Window
from bandit_tui.present.numbers import Format

CUT_SHORT = "cut short by the budget"


class Scale(NamedTuple):
    """An axis, which must hold everything from `low` to `high`."""

    label: str
    low: float
    high: float
    log: bool = False
    is_share: bool = False


class AgentCurve(NamedTuple):
    label: str
    slot: int
    selected: bool
    trace: Trace
    # Whether it is one run that stands in until the mean is known.
    is_provisional: bool = False


class Reference(NamedTuple):
    """A line of theory over the steps."""

    name: str
    about: str
    trace: Trace


class StepChart(NamedTuple):
    """Agents' curves over the steps."""

    upward: Scale
    window: Window
    curves: Sequence[AgentCurve]
    references: Sequence[Reference] = ()
    # The curve that was taken from all, if differences are shown.
    base: AgentCurve | None = None
    # Whether to fit the vertical axis to where the curves differ; None, if they crowd.
    fit: bool | None = None
    # How many points noisy curves were averaged down to, if they were.
    bins: int = 0


class Trend(NamedTuple):
    """`x` rises, and `y` is NaN where it is not known. Without `x`, its one value is a level."""

    label: str
    # None for theory that holds for several agents.
    slot: int | None
    x: Floats
    y: Floats
    # The limits of each point's error.
    low: Floats
    high: Floats
    # Where the budget stopped some runs.
    cut: Bools
    selected: bool = False
    # For theory, what sort it is.
    role: str = ""
    # The place in `x` of the best point, if one can be the best.
    best: int | None = None


class TrendChart(NamedTuple):
    """A measure against one parameter: measurements, and then theory."""

    upward: Scale
    across: Scale
    trends: Sequence[Trend]
    note: str = ""
    # Whether the errors are exact 95% intervals, and not two standard errors.
    is_exact: bool = False

    @property
    def values(self) -> Floats:
        """All that the parameter takes, rising."""
        return np.unique(np.concatenate([[], *(trend.x for trend in self.trends)]))


class HeatMap(NamedTuple):
    """One agent's grid. The first of two axes runs down, and the last across."""

    title: str
    label: str
    axes: tuple[ParamAxis, ...]
    grid: Floats
    text: Format
    # Counted row by row.
    best: int | None
    cut: Bools
    note: str = ""


class Sampled(NamedTuple):
    """One agent's runs. Each of `values` stands for as many as its weight says."""

    label: str
    slot: int
    values: Array
    weights: Array | None
    # By name: q05, q25, q75, q95 and mean, and perhaps q50, worst, bound and lower_bound.
    marks: dict[str, float]
    remarks: Sequence[str] = ()
    # Whether the budget ended some runs, so that the true values are higher.
    cut_short: bool = False


class Distribution(NamedTuple):
    """How a number varies from run to run, with a row for each agent that has runs."""

    title: str
    across: Scale
    rows: Sequence[Sampled]
    note: str = ""


class Sentence(NamedTuple):
    text: str
    bold: bool = False


class Table(NamedTuple):
    """The first column holds names."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = Sentence | Table
