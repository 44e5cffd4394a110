"""One agent's curves and totals over all its runs, and the steps at which they are kept."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.experiments.compare.spread import Endings
from bandit_tui.experiments.margins import KEPT_RUNS, RunValues, margin
from bandit_tui.experiments.stats import Estimate, Moments

# Up to this many steps, a curve has a point for each.
EVERY_STEP = 10_000


class Timeline(NamedTuple):
    steps: int
    # For sweeps: the most points that a curve may have.
    bins: int | None = None
    # Steps that must be checkpoints.
    marks: tuple[int, ...] = ()

    @property
    def points(self) -> Ints:
        """The last step of each point on a curve."""
        return _lay_out(self)[0]

    @property
    def checkpoints(self) -> Ints:
        """The steps at which each run's totals are kept."""
        return _lay_out(self)[1]


def _spread(steps: int, even: int, early: int = 0) -> set[int]:
    """Up to `even` evenly spaced steps, and `early` more that are even on a log axis."""
    marks = [*np.linspace(0, steps, even + 1)[1:], *np.geomspace(1, steps, early)]
    return {max(1, round(mark)) for mark in marks}


@lru_cache(maxsize=256)
def _lay_out(timeline: Timeline) -> tuple[Ints, Ints]:
    steps, bins, marks = timeline
    if bins:
        # A thousand settings cannot each keep many totals.
        even = sorted(_spread(steps, bins))
        checkpoints = {*marks, even[max(0, len(even) // 2 - 1)], steps}
        others = [step for step in even if step not in checkpoints]
        points = {*checkpoints, *others[: bins - len(checkpoints)]}
    elif steps <= EVERY_STEP:
        checkpoints = {*marks, *_spread(steps, 50, 14)}
        points = set(range(1, steps + 1))
    else:
        checkpoints = {*marks, *_spread(steps, 32, 32)}
        points = checkpoints | _spread(steps, 2000, 1000)
    return np.array(sorted(points)), np.array(sorted(checkpoints))


Metric = Literal["reward", "optimal", "regret"]
METRICS: tuple[Metric, ...] = get_args(Metric)


class Score(NamedTuple):
    """Reward per step, the share of optimal pulls, and total regret."""

    reward: Estimate
    optimal: Estimate
    regret: Estimate

    def of(self, metric: Metric) -> Estimate:
        return self[METRICS.index(metric)]


class Rates(NamedTuple):
    """Reward per step and the share of optimal pulls, over some stretch of steps."""

    reward: float
    optimal: float


@dataclass(frozen=True, eq=False)
class Curves:
    """One agent's results so far. Moments have a column for each of METRICS."""

    timeline: Timeline
    # Reward and optimal share within each point's stretch of steps; regret since step 1.
    points: Moments
    # Totals since step 1 at each checkpoint.
    totals: Moments
    # Totals from each checkpoint to the next.
    stretches: Moments
    # At each point, the most regret that a run could have by then.
    stakes: Floats
    # The range of one reward, or 0 if Gaussian noise leaves Student's margin exact.
    span: float
    # For paired comparisons: (checkpoint, optimal pulls or regret, run) for the first runs, and
    # the same with every later run added to one of them.
    by_run: Array
    by_batch: Array
    # None until the runs are over.
    endings: Endings | None = None

    @property
    def runs(self) -> int:
        return self.points.runs

    @property
    def nbytes(self) -> int:
        endings = self.endings.nbytes if self.endings else 0
        return 3 * self.points.mean.nbytes + self.by_run.nbytes + self.by_batch.nbytes + endings

    @cached_property
    def steps(self) -> Ints:
        """The last step of each point so far."""
        return self.timeline.points[: len(self.points.mean)]

    @cached_property
    def reached(self) -> int:
        return int(self.steps[-1]) if len(self.steps) else 0

    def append_steps(self, later: "Curves") -> "Curves":
        points = self.points.append_rows(later.points)
        totals = self.totals.append_rows(later.totals)
        moments = points, totals, self.stretches.append_rows(later.stretches)
        stakes = np.concatenate([self.stakes, later.stakes])
        by_run = np.concatenate([self.by_run, later.by_run])
        return Curves(self.timeline, *moments, stakes, self.span, by_run, by_run, later.endings)

    def merge_runs(self, other: "Curves") -> "Curves":
        room = max(0, KEPT_RUNS - self.runs)
        by_run, by_batch = self.by_run, self.by_batch
        if room:
            by_run = by_batch = np.concatenate([by_run, other.by_run[..., :room]], axis=2)
        if other.runs > room:
            by_batch = by_batch.astype(np.float64)
            batches = (self.runs + np.arange(room, other.runs)) % KEPT_RUNS
            by_batch[..., batches] += other.by_run[..., room:]
        points = self.points.merge_runs(other.points)
        totals = self.totals.merge_runs(other.totals)
        moments = points, totals, self.stretches.merge_runs(other.stretches)
        stakes = self.stakes + (other.stakes - self.stakes) * (other.runs / points.runs)
        assert self.endings and other.endings
        endings = self.endings.merge_runs(other.endings)
        return Curves(self.timeline, *moments, stakes, self.span, by_run, by_batch, endings)

    def mean(self, metric: Metric) -> Floats:
        """A metric's curve."""
        return self.points.mean[:, METRICS.index(metric)]

    def se(self, metric: Metric) -> Floats:
        return self.points.se[:, METRICS.index(metric)]

    def band(self, metric: Metric, pooled: Ints) -> Floats:
        """Two standard errors of a curve on which each point is one of `pooled` in an average.

        Averaging shrinks noise, but not what lasts through a run. So the error is interpolated,
        on log scales, between that of one point and that of its stretch between checkpoints.
        """
        ends = self.timeline.checkpoints[: len(self.stretches.mean)]
        if metric == "regret" or not len(ends):
            return 2 * self.se(metric)
        stretch = np.minimum(ends.searchsorted(self.steps), len(ends) - 1)
        whole = self.stretches.se[:, METRICS.index(metric)] / np.diff(ends, prepend=0)
        points = np.diff(self.steps.searchsorted(ends, "right"), prepend=0)
        share = np.minimum(np.log(pooled) / np.log(np.maximum(points[stretch], 2)), 1)
        return np.asarray(2 * self.se(metric) ** (1 - share) * whole[stretch] ** share)

    def margin(self, metric: Metric) -> Floats:
        """The margin that a verdict would allow a metric's curve, at each point."""
        if metric == "regret":
            reach = self.stakes
        elif metric == "reward":
            per_step = np.diff(self.stakes, prepend=0) / np.diff(self.steps, prepend=0)
            reach = np.maximum(per_step, self.span)
        else:
            reach = np.ones_like(self.stakes)
        return margin(self.se(metric), reach, self.runs)

    @cached_property
    def _running(self) -> Floats:
        """At each point: reward per step and optimal share since step 1, and total regret."""
        running = self.points.mean.copy()
        widths = np.diff(self.steps, prepend=0)[:, None]
        running[:, :2] = np.cumsum(running[:, :2] * widths, axis=0) / self.steps[:, None]
        return running

    def _point(self, step: int) -> int:
        """The last point at or before `step`; -1 if there is none."""
        return int(self.steps.searchsorted(step, "right")) - 1

    def _checkpoint(self, step: int) -> int:
        return int(self.timeline.checkpoints.searchsorted(step, "right")) - 1

    def rates(self, after: int, step: int) -> Rates:
        """Between the points reached at `after` and at `step`."""
        first, last = self._point(after), self._point(step)
        rates = self._running[last, :2]
        if 0 <= first < last:
            start, end = self.steps[first], self.steps[last]
            rates = (rates * end - self._running[first, :2] * start) / (end - start)
        return Rates(*rates.tolist())

    def score(self, step: int, after: int = 0) -> Score:
        """Up to `step`, with the errors of the last checkpoint passed. Past `after` it has none."""
        score = self._last_score.get((step, after))
        if score is None:
            score = self._score(step, after)
            self._last_score.clear()
            self._last_score[step, after] = score
        return score

    @cached_property
    def _last_score(self) -> dict[tuple[int, int], Score]:
        """Each measure asks for the same one in turn."""
        return {}

    def _score(self, step: int, after: int) -> Score:
        if after and after >= self.steps[0]:
            regret = self._score(step, 0).regret.mean - self._score(after, 0).regret.mean
            return Score(*(Estimate(mean, np.nan) for mean in (*self.rates(after, step), regret)))
        row = self._checkpoint(step)
        passed = int(self.timeline.checkpoints[row])
        per = np.array([passed, passed, 1])
        means = self.totals.mean[row] / per if passed == step else self._running[self._point(step)]
        errors = self.totals.se[row] / per if row >= 0 else np.full(3, np.nan)
        return Score(*map(Estimate, means.tolist(), errors.tolist()))

    def run_values(self, metric: str, step: int, after: int = 0) -> RunValues:
        """A metric in each run, between the last checkpoints passed at `after` and at `step`.

        Reward is taken from the true means of the arms pulled, as minus the regret per step, so
        only its differences between agents mean anything.
        """
        first, last = self._checkpoint(after), max(self._checkpoint(step), 0)
        column = 0 if metric == "optimal" else 1
        by_run = self.by_run[last, column].astype(float)
        by_batch = self.by_batch[last, column].astype(float)
        steps = int(self.timeline.checkpoints[last])
        stake = float(self.stakes[self._point(steps)])
        regret = float(self._running[self._point(step), 2])
        if 0 <= first < last:
            skipped = int(self.timeline.checkpoints[first])
            by_run -= self.by_run[first, column]
            by_batch -= self.by_batch[first, column]
            steps -= skipped
            stake -= float(self.stakes[self._point(skipped)])
            regret -= float(self._running[self._point(after), 2])
        if metric == "regret":
            return RunValues(self.runs, by_run, by_batch, 0, stake, regret)
        reward, optimal = self.rates(after, step)
        if metric == "optimal":
            return RunValues(self.runs, by_run / steps, by_batch / steps, 0, 1, optimal)
        return RunValues(self.runs, -by_run / steps, -by_batch / steps, -stake / steps, 0, reward)
