"""An experiment with axes, arranged for drawing: each agent's readings of one measure."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.bandits.problem import Bandit
from bandit_tui.components import Component
from bandit_tui.experiments.axes import ParamAxis
from bandit_tui.experiments.experiment import Experiment, Point
from bandit_tui.experiments.kind import Job, Record
from bandit_tui.experiments.measures import OPTIMAL, REGRET, REWARD, Measure, Reading, Theory
from bandit_tui.experiments.terms import terms_for
from bandit_tui.experiments.trends import Trend


class Finding(NamedTuple):
    """What one point gives for one measure."""

    reading: Reading | None = None
    theory: Sequence[Theory] = ()


class Study(NamedTuple):
    """An entry's points. The last of its axes changes fastest."""

    entry: int
    label: str
    slot: int
    axes: tuple[ParamAxis, ...]
    points: list[Point]
    findings: list[Finding]

    @property
    def mapped(self) -> bool:
        """Whether it takes a heat map, and not a line."""
        values = [value for axis in self.axes for value in axis.values]
        return len(self.axes) == 2 or any(type(value) not in (int, float) for value in values)

    @property
    def tunable(self) -> bool:
        """Whether a point can be the best: one that faces an easier problem is not better."""
        return bool(self.axes) and all(isinstance(axis.owner, int) for axis in self.axes)

    @property
    def means(self) -> Floats:
        return np.array([reading.mean if reading else np.nan for reading, _ in self.findings])

    @property
    def cut(self) -> Bools:
        return np.array([bool(reading and reading.cut_short) for reading, _ in self.findings])

    def best(self, measure: Measure) -> int | None:
        """None unless every point has a whole reading."""
        means = self.means
        if not self.tunable or not np.isfinite(means).all() or self.cut.any() or not np.ptp(means):
            return None
        return int(means.argmax() if measure.higher_is_better else means.argmin())


def is_study(experiment: Experiment) -> bool:
    """Whether it has axes that its kind's own display cannot show."""
    return bool(experiment.shared_axes if experiment.kind.takes_axes else experiment.axes)


def measures_of(experiment: Experiment) -> list[Measure]:
    """All that some agent gives, in the order of the metric key."""
    firsts = {point.entry: point.job for point in experiment.points}.values()
    each = [job.kind.plotted(job.problem, job.agent) for job in firsts]
    # A planner gives only its loss, which should not decide what the learners open on.
    each.sort(key=lambda own: len(own) == 1)
    measures = list(dict.fromkeys(measure for own in each for measure in own))
    if measures == [REWARD, OPTIMAL, REGRET]:
        # Reward moves with the problem itself, while regret shows what the agent lost.
        return [REGRET, REWARD, OPTIMAL]
    return measures


def heading(measure: Measure, problem: Component) -> str:
    if measure == OPTIMAL and isinstance(problem, Bandit) and problem.means_are_sampled:
        return terms_for(problem).optimal_pulls
    return measure.label[0].upper() + measure.label[1:]


# Every frame asks for these, and a finished record's do not change.
_FINDINGS: WeakKeyDictionary[Record, dict[tuple[Job, Measure], Finding]] = WeakKeyDictionary()


def _finding(job: Job, measure: Measure, record: Record | None) -> Finding:
    if record is None:
        return Finding()
    known = _FINDINGS.setdefault(record, {})
    if (job, measure) not in known:
        kind, problem, agent, _ = job
        reading = kind.reading(measure, problem, agent, record)
        known[job, measure] = Finding(reading, kind.theory(measure, problem, agent, record))
    return known[job, measure]


def studies_of(
    experiment: Experiment, records: Mapping[Job, Record], measure: Measure, shown: Sequence[int]
) -> list[Study]:
    """Of the points whose indices are `shown`. `records` has those that are finished."""
    studies: dict[int, Study] = {}
    for point in (experiment.points[index] for index in shown):
        entry = point.entry
        if entry not in studies:
            label, slot = experiment.labels[entry], experiment.entries[entry].slot
            studies[entry] = Study(entry, label, slot, experiment.axes_of(entry), [], [])
        studies[entry].points.append(point)
        studies[entry].findings.append(_finding(point.job, measure, records.get(point.job)))
    return list(studies.values())


def axis_name(studies: Sequence[Study]) -> str:
    return ", ".join(dict.fromkeys(axis.key for study in studies for axis in study.axes))


def trends_of(studies: Sequence[Study], selected: int) -> list[Trend]:
    """A line for each study of at most one axis, and then the theory, each line of it once."""
    measured = [_measured(study)._replace(selected=study.entry == selected) for study in studies]
    # Each with the measurement of the first agent that it holds for.
    theories: list[tuple[Trend, Trend]] = []
    for study, trend in zip(studies, measured, strict=True):
        for theory in _theories(study, trend):
            for place, (other, first) in enumerate(theories):
                if _same(theory, other):
                    theories[place] = other._replace(slot=None), first
                    break
            else:
                theories.append((theory, trend))
    placed = [_scaled(*pair) if pair[0].role == "slope" else pair[0] for pair in theories]
    return measured + [theory for theory in placed if theory]


def regret_theory(
    experiment: Experiment, records: Mapping[Job, Record], shown: Sequence[int]
) -> list[Trend]:
    """The theory alone, for the lines of a sweep that draws its own measurements."""
    lined = [study for study in studies_of(experiment, records, REGRET, shown) if not study.mapped]
    return [trend for trend in trends_of(lined, -1) if trend.theory]


def _same(one: Trend, other: Trend) -> bool:
    along = one.label == other.label and np.array_equal(one.x, other.x)
    return along and np.array_equal(one.y, other.y, equal_nan=True)


def _order(study: Study) -> list[int]:
    """Its points from left to right."""
    if not study.axes:
        return [0]
    return [int(index) for index in np.array(study.axes[0].values, float).argsort()]


def _measured(study: Study) -> Trend:
    order = _order(study)
    x = np.array(study.axes[0].values, float)[order] if study.axes else np.array([])
    readings = [study.findings[index].reading or Reading(np.nan, np.nan, np.nan) for index in order]
    mean, low, high, cut = np.array(readings, float).T
    return Trend(study.label, study.slot, x, mean, low, high, cut.astype(bool))


def _theories(study: Study, measured: Trend) -> list[Trend]:
    heights: dict[tuple[str, str], Floats] = {}
    for place, index in enumerate(_order(study)):
        for theory in study.findings[index].theory:
            unknown = np.full(len(measured.y), np.nan)
            heights.setdefault((theory.label, theory.role), unknown)[place] = theory.value
    trends = []
    for (label, role), y in heights.items():
        y[~np.isfinite(y)] = np.nan
        trends.append(
            Trend(label, study.slot, measured.x, y, y, y, np.zeros(len(y), bool), role=role)
        )
    return trends


def _scaled(slope: Trend, measured: Trend) -> Trend | None:
    """A slope's height means nothing, so it is made to meet the highest whole measurement."""
    usable = np.flatnonzero((slope.y > 0) & (measured.y > 0) & ~measured.cut)
    if len(usable) < 2 or not np.ptp(slope.y[usable]):
        return None
    anchor = usable[measured.y[usable].argmax()]
    y = slope.y * measured.y[anchor] / slope.y[anchor]
    return slope._replace(label=f"{slope.label} (scaled)", y=y, low=y, high=y)
