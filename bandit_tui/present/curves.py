"""Curves over the steps: a bandit agent's, and those of a walk through an MDP."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bandit_tui.bandits.theory import lai_robbins
from bandit_tui.experiments.compare.record import METRICS, Curves, Metric
from bandit_tui.experiments.mdp.measures import GATHERED, REGRET
from bandit_tui.experiments.mdp.record import Curve, MdpRecord
from bandit_tui.present.charts import AgentCurve, Reference, Scale, StepChart
from bandit_tui.present.framing import (
    LONG_WALK,
    Trace,
    Window,
    extent,
    framed,
    pooled,
    smoothed,
    step_window,
    thinned,
)
from bandit_tui.present.numbers import compact
from bandit_tui.present.showing import Showing
from bandit_tui.present.terms import title_of

# The regret axis grows by up to this factor to take in the Lai-Robbins line.
_MOST_STRETCH = 4


def charted_metrics(showing: Showing) -> list[Metric]:
    both: list[Metric] = ["reward" if showing.chart == "reward" else "regret", "optimal"]
    return [both, both[:1], both[1:]][showing.settings.zoom % 3]


def bandit_chart(showing: Showing, metric: Metric, points: int) -> StepChart:
    """Its curves are averaged down to about `points` points."""
    experiment, settings = showing.experiment, showing.settings
    measure = experiment.kind.measures[METRICS.index(metric)]
    window = step_window(settings, experiment.kind.steps)
    begun = [shown for shown in showing.points if shown.record]
    less = next((s for s in showing.points if s.selected and settings.differences), None)
    if less and not less.record:
        begun = []
    records = tuple(shown.record for shown in begun)
    traces = bandit_traces(records, less.record if less else None, metric, window, points)
    curves = [
        AgentCurve(shown.point.label, shown.slot, shown.selected, trace)
        for shown, trace in zip(begun, traces, strict=True)
    ]
    base = next((curve for curve in curves if curve.selected and less), None)
    low, high = extent(traces, 0) if less or measure.form == "total" else extent(traces)
    if measure.form == "share" and not less:
        low, high = 0, 1
    references = _lai_robbins(showing, window) if metric == "regret" and begun and not less else []
    for reference in references:
        # A rate far above every curve would flatten them.
        if reference.trace.y[-1] <= _MOST_STRETCH * high:
            high = max(high, float(reference.trace.y[-1]))
    upward = Scale(title_of(measure, experiment.problem), low, high, False, measure.form == "share")
    is_binned = measure.form != "total" and min(window.last - window.first, window.steps) > points
    bins = points if is_binned else 0
    return StepChart(upward, window, curves, references, base, settings.fit, bins)


@lru_cache(maxsize=8)
def bandit_traces(
    records: tuple[Curves, ...], base: Curves | None, metric: Metric, window: Window, points: int
) -> list[Trace]:
    """Each record's curve as it is drawn, which stays the same as the playhead moves."""
    traces = [
        Trace(r.steps, r.mean(metric), r.band(metric, pooled(r.steps, window, points)))
        for r in records
    ]
    less = Trace(base.steps, base.mean(metric)) if base else None
    # A total has no noise to average away, and must end at its true value.
    shorten = thinned if metric == "regret" else smoothed
    return [shorten(trace, window, points) for trace in framed(traces, window, less)]


def _lai_robbins(showing: Showing, window: Window) -> list[Reference]:
    """It bounds regret only in the limit, so curves may well lie under it."""
    rate = lai_robbins(showing.experiment.problem, showing.experiment.kind.seed)
    if not rate > 0:
        return []
    x = np.geomspace(max(window.first, 1), window.last, 200)
    about = f"{compact(rate)} ln t (asymptotic)"
    return [Reference("Lai-Robbins", about, Trace(x, rate * np.log(x)))]


def walk_window(showing: Showing) -> Window:
    experiment = showing.experiment
    kind, ends = experiment.kind, [2]
    for shown in showing.points:
        if kind.racing(experiment):
            ends.append(int(kind.goal(experiment.problem, shown.point.job.agent).budget))
        elif trace := _walk(shown.record, "total"):
            ends.append(int(trace.x[-1]))
    return step_window(showing.settings, max(ends), LONG_WALK)


def walk_charts(showing: Showing) -> Sequence[StepChart]:
    """Reward gathered over regret, or regret alone."""
    window, settings, charts = walk_window(showing), showing.settings, []
    named: list[Curve] = ["regret"] if showing.chart == "regret" else ["total", "regret"]
    for name in named:
        curves = [
            AgentCurve(s.point.label, s.slot, s.selected, trace, not s.record.finished)
            for s in showing.points
            if (trace := _walk(s.record, name))
        ]
        base = next((curve for curve in curves if curve.selected and settings.differences), None)
        traces = framed([curve.trace for curve in curves], window, base.trace if base else None)
        curves = [c._replace(trace=trace) for c, trace in zip(curves, traces, strict=True)]
        upward = Scale((GATHERED if name == "total" else REGRET).title, *extent(traces, 0))
        # Totals only grow, so they are fitted on request alone.
        charts.append(StepChart(upward, window, curves, base=base, fit=bool(settings.fit)))
    return charts


def _walk(record: MdpRecord | None, curve: Curve) -> Trace | None:
    """A walker's mean curve, or its first run's while no group of runs has finished."""
    if not record:
        return None
    if runs := record.finished:
        if not (runs.curves and len(runs.curves.steps)):
            return None
        return Trace(runs.curves.steps, runs.curves.of(curve).mean, runs.curves.band(curve))
    moments = [frame.now for frame in record.frames]
    y = np.array([now.gathered if curve == "total" else now.regret for now in moments])
    if not np.isfinite(y).any():
        return None
    return Trace(np.array([now.samples for now in moments]), y)
