"""Which part of the curves a chart shows. The screen and exported figures both follow this."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.experiments.compare.record import EVERY_STEP
from bandit_tui.experiments.view_settings import ViewSettings

# An MDP race of more steps than this has a log axis, unless the viewer says otherwise.
LONG_WALK = 100_000
_FEWEST_STEPS = 10
# A fitted axis leaves out this share of the step axis, where every curve is still climbing.
_CLIMB = 0.05
# Left to itself, the axis is fitted if that makes it at least this many times finer.
_WORTH_FITTING = 4


class Trace(NamedTuple):
    """A curve, and its band of two standard errors if it has one."""

    x: Array
    y: Array
    band: Array | None = None


class Window(NamedTuple):
    """The step axis runs from `first` to `last`, out of `steps` in all."""

    first: int
    last: int
    log: bool
    steps: int

    @property
    def whole(self) -> bool:
        return self.first <= 1 and self.last == self.steps

    def step_at(self, position: float) -> float:
        """The step at a position from 0 to 1 along the axis."""
        if self.log:
            return float(self.first * (self.last / self.first) ** position)
        return self.first + (self.last - self.first) * position

    def position_of(self, step: float) -> float:
        """Where a step falls along the axis, from 0 to 1."""
        if self.first == self.last:
            return 1.0
        step = min(max(step, self.first), self.last)
        if self.log:
            return float(np.log(step / self.first) / np.log(self.last / self.first))
        return (step - self.first) / (self.last - self.first)

    def scaled(self, factor: float, around: float) -> "Window":
        """`factor` times as wide on its own axis, and as near centred on `around` as it can be."""
        around = min(max(around, self.first), self.last)
        if self.log:
            ratio = min(self.steps, max(2, (self.last / self.first) ** factor))
            first = min(max(1, around / ratio**0.5), self.steps / ratio)
            width = first * (ratio - 1)
        else:
            width = min(self.steps, (self.last - self.first) * factor)
            first = max(0, around - width / 2)
        size = min(self.steps, max(_FEWEST_STEPS, round(width)))
        start = min(round(first), self.steps - size)
        return self._replace(first=max(start, 1) if self.log else start, last=start + size)


def step_window(settings: ViewSettings, steps: int, long: int = EVERY_STEP) -> Window:
    """The stretch that the settings ask for, or all steps if the experiment ends before it.

    Left to itself, the axis is logarithmic for more than `long` steps.
    """
    log = steps > long if settings.log is None else settings.log
    origin = 1 if log else 0
    first, last = settings.first_step or origin, min(settings.last_step or steps, steps)
    if first >= last:
        first, last = origin, steps
    return Window(first, last, log, steps)


def framed(traces: Sequence[Trace], window: Window, base: Trace | None = None) -> list[Trace]:
    """Each trace within the window, less `base` if there is one."""
    if base is not None:
        traces = [difference(trace, base) for trace in traces]
    return [_within(trace, window) for trace in traces]


def difference(trace: Trace, base: Trace) -> Trace:
    """`trace` less `base`, as far as both go.

    It has no band: agents share their luck, so the two curves' own bands say nothing about it.
    """
    if not len(base.x):
        return Trace(trace.x[:0], trace.y[:0])
    shared = (trace.x >= base.x[0]) & (trace.x <= base.x[-1])
    x = trace.x[shared]
    return Trace(x, trace.y[shared] - np.interp(x, base.x, base.y))


def _within(trace: Trace, window: Window) -> Trace:
    """The points inside the window, and those where the line crosses its edges."""
    x, y, band = trace
    if not len(x):
        return trace
    edges = [step for step in (window.first, window.last) if x[0] <= step <= x[-1]]
    kept = _union(x[(x >= window.first) & (x <= window.last)], edges)
    return Trace(kept, np.interp(kept, x, y), None if band is None else np.interp(kept, x, band))


def _union(some: ArrayLike, others: ArrayLike) -> Array:
    """As np.union1d, which would import numpy.ma ahead of the first curve."""
    both = np.sort(np.append(some, others))
    return both.compress(np.diff(both, prepend=-np.inf) > 0)


def _bin_sizes(x: Array, window: Window, points: int) -> Ints:
    """How many of `x` fall in each of about `points` bins, evenly spaced along the axis."""
    edges = [window.step_at(index / points) for index in range(points)]
    # The first point stays whole: it shows where learning starts from.
    starts = _union([0, 1], x.searchsorted(edges))
    return np.diff(starts[starts < len(x)], append=len(x))


def pooled(x: Array, window: Window, points: int) -> Ints:
    """For each of `x`, how many points `smoothed` will average in its bin."""
    inside = (x >= window.first) & (x <= window.last)
    counts = np.ones(len(x), np.intp)
    if inside.sum() > points:
        sizes = _bin_sizes(x[inside], window, points)
        counts[inside] = np.repeat(sizes, sizes)
    return counts


def smoothed(trace: Trace, window: Window, points: int) -> Trace:
    """Averaged down to about `points` points. Its band must allow for that already."""
    x, y, band = trace
    if len(x) <= points:
        return trace
    sizes = _bin_sizes(x, window, points)
    starts = np.cumsum(sizes) - sizes

    def means(values: Array) -> Floats:
        return np.add.reduceat(values, starts) / sizes

    return Trace(means(x), means(y), None if band is None else means(band))


def thinned(trace: Trace, window: Window, points: int) -> Trace:
    """About `points` of its points, with the first and the last."""
    x, y, band = trace
    if len(x) <= points:
        return trace
    kept = _bin_sizes(x, window, points).cumsum() - 1
    return Trace(x[kept], y[kept], None if band is None else band[kept])


def extent(traces: Sequence[Trace], *also: float) -> tuple[float, float]:
    heights = np.concatenate([also, *(trace.y for trace in traces)])
    heights = heights[np.isfinite(heights)]
    return (float(heights.min()), float(heights.max())) if heights.size else (0.0, 1.0)


def fitted_range(
    traces: Sequence[Trace], window: Window, fit: bool | None, whole: tuple[float, float]
) -> tuple[float, float] | None:
    """The heights between which the curves run after their first climb, if the axis is to fit them.

    `whole` is the range that the axis has otherwise. With `fit` left out, the axis is fitted only
    where several curves would crowd into a small part of that.
    """
    start = window.step_at(_CLIMB) if window.first <= 1 else window.first
    later = [trace.y[(trace.x >= start) & np.isfinite(trace.y)] for trace in traces]
    heights = np.concatenate([[], *later])
    if fit is False or not heights.size:
        return None
    low, high = float(heights.min()), float(heights.max())
    crowded = len(traces) > 1 and 0 < _WORTH_FITTING * (high - low) < whole[1] - whole[0]
    return (low, high) if fit or crowded else None
