"""Studies as charts: lines for one axis, and a heat map for two."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.experiments.axes import ParamAxis
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.halting import SAMPLES
from bandit_tui.experiments.measures import Measure, Steps
from bandit_tui.experiments.pac.scaling import RUNS, neighbours
from bandit_tui.experiments.studies import Finding, Study, finding, is_study, measures_of
from bandit_tui.present.charts import HeatMap, Scale, Trend, TrendChart
from bandit_tui.present.numbers import Format, count
from bandit_tui.present.showing import Showing, Shown
from bandit_tui.present.terms import title_of

# Values that differ by this factor are read better on a log axis.
_WIDE_ACROSS, _WIDE_UPWARD = 8, 30
_SYMBOLS = {"epsilon": "ε", "delta": "δ"}


class Studied(NamedTuple):
    """An agent's study, with the points that it is drawn from."""

    label: str
    points: Sequence[Shown]
    study: Study

    @property
    def selected(self) -> bool:
        return self.points[0].selected


def _scored_steps(showing: Showing, steps: int) -> Steps | None:
    """Of a sweep's runs of that length. None if they are all."""
    last = showing.step or steps
    scored = Steps(showing.experiment.kind.scored_after(last), last)
    return None if scored == (0, steps) else scored


# One frame asks several times.
@lru_cache(maxsize=8)
def studies_of(showing: Showing, measure: Measure) -> list[Studied]:
    experiment, studies = showing.experiment, []
    # A sweep of agents alone is watched as it runs. Any other point is drawn once it is whole.
    waits, is_sweep = is_study(experiment), experiment.kind.takes_axes
    scored = cache(partial(_scored_steps, showing))
    for entry, group in groupby(showing.points, lambda shown: shown.point.entry):
        points, findings = list(group), []
        for point, _, _, record, done in points:
            steps = scored(point.job.kind.steps) if is_sweep else None
            findings.append(
                finding(measure, point.job, record if done or not waits else None, steps)
            )
        study = Study(measure, experiment.axes_of(entry), findings)
        studies.append(Studied(experiment.labels[entry], points, study))
    return studies


def charted_measures(showing: Showing) -> list[Measure]:
    """The chart's own measure. A sweep has a second under it."""
    measures, chart = measures_of(showing.experiment), showing.chart
    own = [measure for measure in measures if measure.key == chart]
    if is_study(showing.experiment):
        return own
    both = [*own, next(measure for measure in measures if measure.key != chart)]
    return [both, both[:1], both[1:]][showing.settings.zoom % 3]


def study_charts(showing: Showing, featured: bool) -> list[TrendChart | HeatMap]:
    """With `featured`, only the selected agent's heat map, or else only the lines."""
    lines: list[TrendChart] = []
    maps: list[HeatMap] = []
    for measure in charted_measures(showing):
        studies = studies_of(showing, measure)
        mapped = [each for each in studies if each.study.mapped]
        lined = [each for each in studies if not each.study.mapped]
        if featured:
            first = featured_map(studies)
            mapped, lined = ([first], []) if first else ([], lined)
        maps += [_heat_map(showing, each) for each in mapped]
        if lined or not mapped:
            lines.append(_trend_chart(showing, measure, lined))
    return [*lines, *maps]


def featured_map(studies: Sequence[Studied]) -> Studied | None:
    """The selected agent's if it has one. Without lists of its own, it yields to any other."""
    swept = [each for each in studies if each.study.axes]
    first = max(swept, key=lambda each: (each.selected, each.study.mapped), default=None)
    return first if first and first.study.mapped else None


def scaling_chart(showing: Showing) -> TrendChart:
    """Best-arm methods' samples to halt, at other values of the variable that names the chart."""
    variable, studies = showing.chart, []
    for shown in showing.points:
        if jobs := neighbours(shown.point.job, variable):
            found = [finding(SAMPLES, job, showing.extra.get(job), None) for job in jobs.values()]
            axes = (ParamAxis("settings", variable, tuple(jobs)),)
            # Where any arm will do, it takes no samples, and a log axis has no place for that.
            study = Study(SAMPLES, axes, [Finding(r if r and r.mean else None) for r, _ in found])
            studies.append(Studied(shown.point.label, [shown], study))
    trends, runs = trends_of(studies), min(RUNS, showing.experiment.kind.runs)
    note = f"mean of {count(runs, 'run')}" if trends else "this problem's arms are fixed"
    across = _across(_SYMBOLS.get(variable, variable), trends)
    return TrendChart(_upward(SAMPLES.title, _heights(trends), log=True), across, trends, note)


def _note(showing: Showing) -> str:
    kind = showing.experiment.kind
    if is_study(showing.experiment):
        return "later half of the steps" if kind.takes_axes and kind.score == "latest" else ""
    after, last = _scored_steps(showing, kind.steps) or (0, kind.steps)
    return f"steps {after + 1:,} to {last:,}"


def _heat_map(showing: Showing, studied: Studied) -> HeatMap:
    study = studied.study
    title = title_of(study.measure, showing.experiment.problem)
    grid = study.means.reshape(-1, len(study.axes[-1].values))
    text, cut = Format.of(study.measure, grid), study.cut.reshape(grid.shape)
    return HeatMap(title, studied.label, study.axes, grid, text, study.best, cut, _note(showing))


def _trend_chart(showing: Showing, measure: Measure, studies: Sequence[Studied]) -> TrendChart:
    trends = trends_of(studies)
    measured = _heights([trend for trend in trends if not trend.role])
    if is_study(showing.experiment):
        heights = _heights(trends)
        # A log axis has no place for a measured 0. Theory that reaches 0 simply leaves the chart.
        log = bool(measured.size and 0 < measured.min() <= heights.max() / _WIDE_UPWARD)
    else:
        heights, log = _steady(showing, measure, measured, studies), False
        trends = _for_a_sweep(studies, trends, heights.max(initial=0), measure)
    is_share, title = measure.form == "share", title_of(measure, showing.experiment.problem)
    upward = _upward(title, heights, log and not is_share)._replace(is_share=is_share)
    keys = dict.fromkeys(axis.key for each in studies for axis in each.study.axes)
    across = _across(", ".join(keys), trends)
    return TrendChart(upward, across, trends, _note(showing), measure.is_exact)


def _for_a_sweep(
    studies: Sequence[Studied], trends: Sequence[Trend], top: float, measure: Measure
) -> list[Trend]:
    """A sweep is for telling settings apart, so only the theory that fits under `top` stays."""
    kept = []
    for (label, _, study), trend in zip(studies, trends, strict=False):
        name = f"{label}, by {study.axes[0].key}" if study.axes else label
        # Settings share their luck, so each one's own error says nothing of their differences.
        kept.append(trend._replace(label=name, low=trend.y, high=trend.y))
    theory = trends[len(studies) :] if measure.form == "total" else []
    return kept + [trend for trend in theory if (trend.y <= top).any()]


def _steady(showing: Showing, measure: Measure, now: Floats, studies: Sequence[Studied]) -> Floats:
    """Limits that hold still as a sweep plays, since they are sized for its last step."""
    if not now.size:
        return now
    ends, points = now, tuple(shown for each in studies for shown in each.points)
    if showing.step and (latest := _latest(showing.experiment.kind, measure, points)).size:
        ends = latest
    top, foot = max(now.max(), ends.max()), min(now.min(), ends.min())
    if measure.form == "total":
        foot = 0
    elif foot < ends.min() < top:
        # The first steps score far below the rest, so the foot drops by whole doublings.
        size = top - ends.min()
        foot = top - size * 2 ** math.ceil(math.log2((top - foot) / size))
    return np.array([max(foot, 0) if measure.form == "share" else foot, top])


@lru_cache(maxsize=4)
def _latest(kind: Compare, measure: Measure, points: tuple[Shown, ...]) -> Floats:
    """The readings of the points that have begun, as far as each has got."""
    readings = [
        measure.read(point.job, record, Steps(kind.scored_after(record.reached), record.reached))
        for point, _, _, record, _ in points
        if record and record.reached
    ]
    return np.array([reading.mean for reading in readings if reading])


def _heights(trends: Sequence[Trend]) -> Floats:
    """What a chart must hold. An asymptote may be far off before its limit, and is cropped."""
    values: Floats = np.concatenate([[], *(t.y for t in trends if t.role != "asymptote")])
    return values[np.isfinite(values)]


def _upward(title: str, heights: Floats, log: bool) -> Scale:
    if log:
        heights = heights[heights > 0]
    if not heights.size:
        return Scale(title, math.nan, math.nan)
    return Scale(title, float(heights.min()), float(heights.max()), log)


def _across(name: str, trends: Sequence[Trend]) -> Scale:
    """A log axis if the values go up by factors, and not by equal steps. It may begin with 0."""
    values = np.unique(np.concatenate([[], *(trend.x for trend in trends)]))
    if not values.size:
        return Scale(name, math.nan, math.nan)
    positive, steps = values[values > 0], np.diff(values)
    is_wide = values[0] >= 0 and positive.size and positive[-1] >= _WIDE_ACROSS * positive[0]
    log = bool(is_wide and (len(values) == 2 or steps.max() > 3 * steps.min()))
    return Scale(name, float(values[0]), float(values[-1]), log)


def trends_of(studies: Sequence[Studied]) -> list[Trend]:
    """A line for each study of at most one axis, and then the theory, each line of it once."""
    measured = [_measured(each) for each in studies]
    # Each with the measurement of the first agent that it holds for.
    theories: list[tuple[Trend, Trend]] = []
    for each, trend in zip(studies, measured, strict=True):
        for theory in _theories(each.study, trend):
            for place, (other, first) in enumerate(theories):
                if _same(theory, other):
                    theories[place] = other._replace(slot=None), first
                    break
            else:
                theories.append((theory, trend))
    placed = [_scaled(*pair) if pair[0].role == "slope" else pair[0] for pair in theories]
    return measured + [theory for theory in placed if theory]


def _same(one: Trend, other: Trend) -> bool:
    along = one.label == other.label and np.array_equal(one.x, other.x)
    return along and np.array_equal(one.y, other.y, equal_nan=True)


def _order(study: Study) -> list[int]:
    """Its points from left to right."""
    if not study.axes:
        return [0]
    return [int(index) for index in np.array(study.axes[0].values, float).argsort()]


def _measured(studied: Studied) -> Trend:
    label, points, study = studied
    order, best = _order(study), study.best
    x = np.array(study.axes[0].values, float)[order] if study.axes else np.array([])
    unknown = (np.nan, np.nan, np.nan, False)
    readings = [(study.findings[index].reading or unknown)[:4] for index in order]
    mean, low, high, cut = np.array(readings, float).T
    trend = Trend(label, points[0].slot, x, mean, low, high, cut.astype(bool), studied.selected)
    return trend if best is None else trend._replace(best=order.index(best))


def _theories(study: Study, measured: Trend) -> list[Trend]:
    heights: dict[tuple[str, str], Floats] = {}
    for place, index in enumerate(_order(study)):
        for label, value, role in study.findings[index].theory:
            if (label, role) not in heights:
                heights[label, role] = np.full(len(measured.y), np.nan)
            heights[label, role][place] = value if math.isfinite(value) else np.nan
    whole = np.zeros(len(measured.y), bool)
    return [
        Trend(label, measured.slot, measured.x, y, y, y, whole, role=sort)
        for (label, sort), y in heights.items()
    ]


def _scaled(slope: Trend, measured: Trend) -> Trend | None:
    """A slope's height means nothing, so it is made to meet the highest whole measurement."""
    usable = np.flatnonzero((slope.y > 0) & (measured.y > 0) & ~measured.cut)
    if len(usable) < 2 or not np.ptp(slope.y[usable]):
        return None
    anchor = usable[measured.y[usable].argmax()]
    y = slope.y * measured.y[anchor] / slope.y[anchor]
    return slope._replace(label=f"{slope.label} (scaled)", y=y, low=y, high=y)
