"""Axes with round ticks, and the ruler that draws one."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Array, Floats
from bandit_tui.present.numbers import compact, fixed, places
from bandit_tui.render.terminal.text import Line, Span, cells, fit


class Axis(NamedTuple):
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()
    log: bool = False

    def place(self, values: Array | float) -> Floats:
        """Where values fall, from 0 at `low` to 1 at `high`."""
        points, low, high = np.asarray(values, float), self.low, self.high
        if self.log:
            points, low, high = np.log(np.maximum(points, 1e-300)), math.log(low), math.log(high)
        return (points - low) / (high - low) if high > low else np.full_like(points, 0.5)

    def holds(self, low: float, high: float) -> bool:
        return self.low <= low and high <= self.high


def _round_steps(least: float, digits: tuple[float, ...] = (1, 2, 2.5, 5)) -> list[float]:
    power = 10.0 ** math.floor(math.log10(least))
    steps = [digit * scale * power for scale in (1, 10, 100) for digit in digits]
    return [step for step in steps if step >= least * 0.999]


def _labeller(step: float, extent: float) -> Callable[[float], str]:
    if (extent >= 1e4 or extent < 1e-3) and step >= extent / 50:
        return compact
    decimals = places(step)
    if round(step * 10**decimals, 6) % 1:  # Such as 0.25, which has a second digit.
        decimals += 1
    return lambda value: fixed(value, decimals).replace(",", "")


def _log_ticks(low: float, high: float, most: int) -> tuple[tuple[float, str], ...]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    digits = (1, 2, 5) if 3 * math.log10(high / low) <= most + 3 else (1,)
    stride = math.ceil(len(powers) / (1.5 * most + 1))
    marks = [float(f"{d}e{power}") for power in powers if power % stride == 0 for d in digits]
    marks = [mark for mark in marks if low <= mark <= high] or [low, high]
    return tuple((mark, compact(mark)) for mark in marks)


def across(low: float, high: float, width: int, log: bool = False) -> Axis:
    """A horizontal axis from exactly `low` to `high`. Whole limits give whole ticks."""
    most = max(2, width // (10 if log or high - low > 50 else 7))
    if high <= low:
        return Axis(low, high, ((low, compact(low)),), log)
    if log:
        return Axis(low, high, _log_ticks(low, high, most), log)
    whole = isinstance(high, int)
    least = (high - low) / most
    if whole:
        least = max(least, 1)
    for step in _round_steps(least):
        label = _labeller(step, max(abs(low), abs(high)))
        if whole and step % 1:
            continue
        roomy = step / (high - low) * width >= max(len(label(low)), len(label(high))) + 5
        if roomy or 2 * step >= high - low:
            break
    marks = [n * step for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
    return Axis(low, high, tuple((mark, label(mark)) for mark in marks))


class _Spacing(NamedTuple):
    """Ticks are `step` apart in value and `apart` in rows. The bottom row is `first` rows up."""

    step: float
    apart: int
    first: int


def _tightest_spacing(low: float, high: float, rows: int) -> _Spacing | None:
    # With few rows, resolution matters more than the roundest labels.
    digits = (1, 2, 2.5, 5, 3, 4, 6) if rows < 12 else (1, 2, 2.5, 5)
    closest = 1 if rows < 8 else 2
    furthest = max(1, min(8, (rows - 1) // 2))
    options = []
    for step in _round_steps((high - low) / rows, digits):
        for apart in range(closest, furthest + 1):
            unit = step / apart
            first = math.floor(low / unit + 0.5)
            if (first + rows - 0.5) * unit >= high:
                options.append(_Spacing(step, apart, first))

    def looseness(option: _Spacing) -> tuple[float, int, float]:
        unit = float(f"{option.step / option.apart:.9g}")
        # Between equally tight axes, a short one takes fewer ticks and a tall one more.
        return unit, -option.apart if rows < 8 else option.apart, option.step

    return min(options, key=looseness, default=None)


@lru_cache(maxsize=64)
def upward(low: float, high: float, rows: int, percent: bool = False) -> Axis:
    """The tightest vertical axis around the range whose ticks fall on the centres of rows."""
    extent = max(abs(low), abs(high))
    if high - low <= max(extent * 1e-13, 1e-200):
        low, high = low - max(0.5, extent * 1e-9), high + max(0.5, extent * 1e-9)
    rows = max(rows, 1)
    spacing = _tightest_spacing(low, high, rows)
    if spacing is None:
        return Axis(low, high)
    step, apart, first = spacing
    unit = step / apart
    label = _labeller(step, max(abs(low), abs(high)))
    values = [row * unit for row in range(first, first + rows) if row % apart == 0]
    if percent:
        ticks = [(value, f"{100 * value:g}%") for value in values if value < 1.01]
    else:
        ticks = [(value, label(value)) for value in values]
    return Axis((first - 0.5) * unit, (first + rows - 0.5) * unit, tuple(ticks))


def upward_log(low: float, high: float, rows: int) -> Axis:
    low, high = max(low, 1e-9) / 1.5, max(high, 1e-9) * 1.5
    return across(low, max(high, 10 * low), 4 * rows, log=True)


class SteadyAxes:
    """Vertical axes that hold still until their data overflows.

    They remember the ranges that they have shown, which is the only state that drawing changes.
    """

    def __init__(self) -> None:
        self._ranges: dict[object, tuple[float, float]] = {}
        # By chart: whether its axis was fitted when it was last drawn.
        self.fitted: dict[str, bool] = {}

    def clear(self) -> None:
        self._ranges.clear()

    def around(
        self, key: object, low: float, high: float, rows: int, percent: bool = False
    ) -> Axis:
        held = self._ranges.get(key)
        if not held or not upward(*held, rows).holds(low, high):
            if held:
                low, high = min(low, held[0]), max(high, held[1])
            held = self._ranges[key] = low, high + 0.03 * (high - low)
        return upward(*held, rows, percent)


def ruler(axis: Axis, start: int, width: int, whole: int, name: str, ends: str = "╰╯") -> Line:
    """An edge `whole` cells long, with the ticks of an axis of `width` cells from `start`."""
    line = [Span(ends[0], "frame"), Span(name, "faint")]
    least_gap = 0
    for value, label in axis.ticks:
        text = f" {label} "
        column = start + int(float(axis.place(value)) * (width - 0.01)) - len(text) // 2
        gap = min(column, whole - 1 - len(text)) - cells(line)
        if gap >= least_gap:
            line += [Span("─" * gap, "frame"), Span(text, "muted")]
            least_gap = 1
    return [*fit([*line, Span("─" * whole, "frame")], whole - 1, ""), Span(ends[1], "frame")]
