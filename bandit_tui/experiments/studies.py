"""One agent's readings of one measure, along the axes of an experiment of any kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.experiments.axes import ParamAxis
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.kind import Job, Record
from bandit_tui.experiments.measures import Measure, Reading, Steps, Theory


class Finding(NamedTuple):
    """What one point gives for one measure."""

    reading: Reading | None = None
    theory: Sequence[Theory] = ()


@dataclass(frozen=True)
class Study:
    """It has a finding for each point. The last of its axes changes fastest."""

    measure: Measure
    axes: tuple[ParamAxis, ...]
    findings: list[Finding]

    @cached_property
    def mapped(self) -> bool:
        """Whether it takes a heat map, and not a line."""
        values = [value for axis in self.axes for value in axis.values]
        return len(self.axes) == 2 or any(type(value) not in (int, float) for value in values)

    @cached_property
    def means(self) -> Floats:
        return np.array([reading.mean if reading else np.nan for reading, _ in self.findings])

    @cached_property
    def cut(self) -> Bools:
        return np.array([bool(reading and reading.cut_short) for reading, _ in self.findings])

    @cached_property
    def leader(self) -> int:
        """The point with the best reading so far."""
        merit = self.means if self.measure.higher_is_better else -self.means
        return int(np.nan_to_num(merit, nan=-np.inf).argmax())

    @cached_property
    def best(self) -> int | None:
        """None unless every point has a whole reading, and they differ."""
        # A point that faces an easier problem is not better, so only an agent's own axes count.
        if not all(isinstance(axis.owner, int) for axis in self.axes):
            return None
        means = self.means
        if not np.isfinite(means).all() or self.cut.any() or not np.ptp(means):
            return None
        return self.leader


def is_study(experiment: Experiment) -> bool:
    """Whether it has axes that its kind's own display cannot show."""
    return bool(experiment.shared_axes if experiment.kind.takes_axes else experiment.axes)


def measures_of(experiment: Experiment) -> list[Measure]:
    """All that some agent gives, in the order of the metric key."""
    firsts = {point.entry: point.job for point in experiment.points}.values()
    each = [job.kind.measures_for(job) for job in firsts]
    # A planner gives only its loss, which should not decide what the learners open on.
    each.sort(key=lambda own: len(own) == 1)
    measures = list(dict.fromkeys(measure for own in each for measure in own))
    if is_study(experiment):
        measures.sort(key=lambda measure: measure.key != experiment.kind.studied_by)
    return measures


# Every frame asks for these, so each record keeps its latest for each measure.
_FINDINGS: WeakKeyDictionary[Record, dict[Measure, tuple[Job, Steps | None, Finding]]]
_FINDINGS = WeakKeyDictionary()


def finding(measure: Measure, job: Job, record: Record | None, steps: Steps | None) -> Finding:
    """Theory is about whole runs, so a stretch of steps has none."""
    if record is None:
        return Finding()
    known = _FINDINGS.setdefault(record, {})
    if measure not in known or known[measure][:2] != (job, steps):
        found = Finding()
        if measure.applies is None or measure.applies(job):
            theory = [] if steps else job.kind.theory(measure.key, job.problem, job.agent, record)
            found = Finding(measure.read(job, record, steps), theory)
        known[measure] = job, steps, found
    return known[measure][2]


class Shares(NamedTuple):
    """How much of a grid's variation each of its two parameters explains."""

    rows: float
    columns: float
    interaction: float


def shares(grid: Floats) -> Shares:
    centred = grid - grid.mean()
    total = float((centred**2).mean())
    if not total > 0:
        return Shares(np.nan, np.nan, np.nan)
    rows = float((centred.mean(axis=1) ** 2).mean()) / total
    columns = float((centred.mean(axis=0) ** 2).mean()) / total
    return Shares(rows, columns, max(0.0, 1 - rows - columns))
