"""The charts of reward gathered and regret, over all runs."""

import numpy as np

from bandit_tui.experiments.mdp.record import Curve
from bandit_tui.experiments.view_settings import ViewSettings
from bandit_tui.present.framing import LONG_WALK, Trace, Window, framed, step_window
from bandit_tui.views.charts.axes import SteadyAxes
from bandit_tui.views.charts.chart import Panel, Series, charts, plot_width, share_rows
from bandit_tui.views.charts.framed import (
    end_names,
    extent,
    name_room,
    notes,
    step_axis,
    title,
    vertical,
)
from bandit_tui.views.clicks import RunAction
from bandit_tui.views.mdp.watched import MdpContext, VisibleMethod
from bandit_tui.views.text import Line, Span
from bandit_tui.views.themes import ink

_TITLES: dict[Curve, str] = {"total": "Reward gathered", "regret": "Regret"}


def race_window(context: MdpContext, settings: ViewSettings) -> Window:
    visible = context.visible()
    kind, world = context.experiment.kind, context.experiment.problem
    if kind.racing(context.experiment):
        ends = [kind.goal(world, item.agent).budget for item in visible]
    else:
        ends = [trace.x[-1] for item in visible if (trace := _trace(item, "total"))]
    return step_window(settings, int(max([2, *ends])), LONG_WALK)


def race_chart(
    context: MdpContext,
    curves: tuple[Curve, ...],
    axes: SteadyAxes,
    settings: ViewSettings,
    upto: float | None,
    width: int,
    height: int,
) -> list[Line]:
    """A panel for each of `curves`, drawn as far as the step `upto`."""
    visible, window = context.visible(), race_window(context, settings)
    room = name_room(len(visible), width)
    names = end_names(visible, room)
    panels: list[Panel] = []
    for curve, rows in zip(curves, share_rows(height, len(curves)), strict=True):
        traces = {item: trace for item in visible if (trace := _trace(item, curve))}
        base = next((item for item in traces if item.selected and settings.differences), None)
        shown = framed(list(traces.values()), window, traces[base] if base else None)
        series = [
            _series(item, trace)._replace(name=names.get(item.slot, ""))
            for item, trace in zip(traces, shown, strict=True)
        ]
        key = (curve, base.slot if base else None)
        # Totals only grow, so they are fitted on request alone.
        fit = bool(settings.fit)
        axis, fitted = vertical(axes, key, series, extent(series, 0), window, fit, rows)
        legend = "in the world's own units"
        if any(line.dotted for line in series):
            legend = "·· first run, until more are in"
        note = notes(None, fitted) if panels else notes(window, fitted, [Span(legend, "muted")])
        heading = title(_TITLES[curve], base, names)
        panels.append(Panel(heading, series, axis, rows, note, RunAction("metric")))
    steps = step_axis(window, plot_width(width) - room)
    return charts(panels, steps, width, context.look, upto, "step", name_room=room)


def _series(item: VisibleMethod, trace: Trace) -> Series:
    if item.record and item.record.finished:
        return item.series(*trace)
    return Series(trace.x, trace.y, ink(item.slot), dotted=True)


def _trace(item: VisibleMethod, curve: Curve) -> Trace | None:
    """A walker's mean curve, or its first run's while no group of runs has finished."""
    if not item.record:
        return None
    if runs := item.record.finished:
        if not (runs.curves and len(runs.curves.steps)):
            return None
        return Trace(runs.curves.steps, runs.curves.of(curve).mean, runs.curves.band(curve))
    moments = [frame.now for frame in item.record.frames]
    y = np.array([now.gathered if curve == "total" else now.regret for now in moments])
    if not np.isfinite(y).any():
        return None
    return Trace(np.array([now.samples for now in moments]), y)
