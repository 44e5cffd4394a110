"""The chart of one run's values: its limits or its estimate, around the true V*."""

import math
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.present.watched import Watched
from bandit_tui.render.terminal.axes import Axis, across, upward
from bandit_tui.render.terminal.chart import (
    Fill,
    Look,
    Panel,
    Series,
    charts,
    plot_width,
    share_rows,
)
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.text import Line, Span, cells, walls
from bandit_tui.render.terminal.themes import ink

_TWO_PANELS = 14
# The cells of a panel's top edge that neither its title nor its legend can use.
_FRAME = 6
# A narrower chart that is tall enough names its curves on a row of their own.
_WIDE = 60


def value_chart(run: Watched, width: int, height: int, look: Look) -> list[Line]:
    frames, states = run.record.frames, run.valued_states
    own_row = width < _WIDE and height > _TWO_PANELS
    if own_row:
        height -= 1
    x = run.clock
    if _halts_on_g(run):
        rows = share_rows(height, 2 if height >= _TWO_PANELS else 1)
        panels = [_value_panel(run, x, states[-1], rows[0], width, own_row)]
        if len(rows) > 1:
            panels.append(_g_panel(run, x, states[-1], rows[1]))
    else:
        if height < _TWO_PANELS:
            # Limits that stay at zero until the very end show nothing.
            late = frames[len(frames) * 3 // 4].now
            states = states[:1] if late.lower[states[-1]] < 1e-9 else states[-1:]
        pairs = zip(states, share_rows(height, len(states)), strict=True)
        panels = [_value_panel(run, x, state, rows, width, own_row) for state, rows in pairs]
    axis = across(0, max(1, int(x[-1])), plot_width(width))
    lines = charts(panels, axis, width, look, x[run.at], joined=True)
    if own_row:
        keys = _keys(_curves(run, states[-1]))
        lines[1:1] = walls([[Span(" " * (width - 2 - cells(keys))), *keys]], width, 1)
    return lines


def _halts_on_g(run: Watched) -> bool:
    """Whether it halts on G, a bound on its loss that is tighter than upper minus lower."""
    return run.walks and run.method.halts and not run.knows_states and run.last.margin > 0


class _Curve(NamedTuple):
    sign: str
    name: str
    values: Floats
    colour: str


def _curves(run: Watched, state: int) -> list[_Curve]:
    looks = {"its estimate": ("◆", ink(run.slot)), "upper": ("▼", "warn")}
    curves = []
    for name, values in run.value_curves(state):
        sign, colour = looks.get(name, ("▲", "accent"))
        curves.append(_Curve(sign, name, values, colour))
    return curves


def _keys(curves: list[_Curve]) -> Line:
    return [Span(f"{curve.sign} {curve.name} ", curve.colour) for curve in curves]


def _value_panel(run: Watched, x: Ints, state: int, rows: int, width: int, named: bool) -> Panel:
    """`named` says that the curves have their names elsewhere."""
    curves, fills, series = _curves(run, state), [], []
    if len(curves) == 2:
        upper, lower = curves[0].values, curves[1].values
        if (both := np.isfinite(upper + lower)).any():
            fills.append(Fill(x[both], lower[both], upper[both], "cursor"))
    for sign, _, values, colour in curves:
        drawn = np.isfinite(values)
        series.append(Series(x[drawn], values[drawn], f"{colour} bold", sign))
    keys = [] if named else _keys(curves)
    if math.isfinite(best := run.best[state]):
        # As the selected line, it shows through a limit that has closed in on it.
        series.append(Series(x[[0, -1]], np.full(2, best), "text", selected=True))
        decimals = 3 if 0.01 < best < 0.99 else 5
        keys += [Span("─ V*"), Span(f" {best:.{decimals}f}")]
        if run.method.halts and best > run.kind.epsilon:
            good_enough = np.full(2, best - run.kind.epsilon)
            series.append(Series(x[[0, -1]], good_enough, "good", dotted=True))
            keys.append(Span(" ·· V* − ε", "good"))
    vertical = _vertical([line.y for line in series], rows)
    title = f"Value at {run.place(state)}"
    if len(title) + cells(keys) + _FRAME > width:
        title = "V(start)" if run.in_episodes else f"V({run.state_name(state)})"
    while len(title) + cells(keys) + _FRAME > width and keys:
        keys.pop()
    return Panel(title, series, vertical, rows, keys, RunAction("metric"), fills)


def _g_panel(run: Watched, x: Ints, state: int, rows: int) -> Panel:
    # In episodes it halts once G is small at every start.
    states = run.starts if run.in_episodes else [state]
    gap = np.minimum([frame.now.gap[states].max() for frame in run.record.frames], 1)
    epsilon, colour = run.last.margin, ink(run.slot)
    series = [
        Series(x[[0, -1]], np.full(2, epsilon), "good", dotted=True),
        Series(x, gap, f"{colour} bold", "▼"),
    ]
    legend = [Span("▼ G", colour), Span(f"  ·· ε {epsilon:g}", "good")]
    vertical = _vertical([line.y for line in series], rows)
    return Panel(
        f"Loss bound G at {run.place(state)}", series, vertical, rows, legend, RunAction("metric")
    )


def _vertical(curves: list[Floats], rows: int) -> Axis:
    """From 0 to 1, or closer if all is near one end once the first optimism has passed."""
    later = np.concatenate([[], *(y[len(y) // 20 :] for y in curves)])
    later = later[np.isfinite(later)]
    if len(later) and later.max() <= 0.3:
        return upward(0, max(float(later.max()), 1e-6), rows)
    if len(later) and later.min() >= 0.7:
        return upward(min(float(later.min()), 0.999), 1, rows)
    return upward(0, 1, rows)
