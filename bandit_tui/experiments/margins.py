"""Margins of error that allow for the run that was not seen.

Greedy may win a little in 499 runs and lose everything in the next. A sample without that run has
a tiny standard error, so Student's interval alone is confidently wrong at any number of runs.
"""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.experiments.stats import beta_cdf, critical_value, two_errors

# The chance that an interval misses the truth on one side.
ALPHA = 0.025
# This many runs are kept one by one. Later runs are added to them in turn, making batches.
KEPT_RUNS = 2000


def unseen_share(runs: int, comparisons: int = 1) -> float:
    """The largest share of all possible runs that so many runs could plausibly all miss."""
    return -math.expm1(math.log(ALPHA / comparisons) / runs)


def margin(se: Floats, reach: Floats, runs: int, comparisons: int = 1) -> Floats:
    """Student's margin, plus what the unseen runs could do if each lay `reach` from the mean."""
    student = critical_value(min(runs, KEPT_RUNS), comparisons) * se
    return student + unseen_share(runs, comparisons) * reach


class RunValues(NamedTuple):
    """One measure in each of an agent's runs."""

    runs: int
    # The first runs, one by one.
    first: Floats
    # Sums over all runs: run r is in batch r modulo the number of batches.
    batches: Floats
    # Limits on what a run could give, whether or not one has.
    low: float
    high: float
    # The mean that the user is shown, which may rest on more steps or on noisy rewards.
    shown: float

    @classmethod
    def of(cls, values: Floats, low: float, high: float) -> Self:
        return cls(len(values), values, values, low, high, float(values.mean()))

    @property
    def mean(self) -> float:
        return float(self.batches.sum()) / self.runs


def combine(parts: Sequence[RunValues], weights: Sequence[float]) -> RunValues:
    """The weighted sum of several agents' values, run by run."""
    if len({part.runs for part in parts}) > 1:
        # Work is under way, and only the runs that every agent has finished can be paired.
        runs = min(len(part.first) for part in parts)
        parts = [
            part._replace(runs=runs, first=part.first[:runs], batches=part.first[:runs])
            for part in parts
        ]
    pairs = list(zip(weights, parts, strict=True))
    return RunValues(
        runs=parts[0].runs,
        first=np.dot(weights, [part.first for part in parts]),
        batches=np.dot(weights, [part.batches for part in parts]),
        low=sum(min(weight * part.low, weight * part.high) for weight, part in pairs),
        high=sum(max(weight * part.low, weight * part.high) for weight, part in pairs),
        shown=sum(weight * part.shown for weight, part in pairs),
    )


class Doubt(StrEnum):
    """Why a gap of over two standard errors can still lie within the margin."""

    FEW_RUNS = "too few runs"
    NOISE = "reward noise hides it"
    RARE_RUN = "a rare run could undo it"
    MANY_TESTS = "so many are compared"


class Difference(NamedTuple):
    """What paired runs say about one agent's measure less another's."""

    mean: float
    # The standard deviation of one run's difference, and how far from the mean one could lie.
    deviation: float
    reach: float
    runs: int
    # Of the first `counted` runs, those in which the difference was above and below zero.
    above: int
    below: int
    counted: int
    shown: float

    @classmethod
    def of(cls, values: RunValues) -> Self:
        runs, mean, count = values.runs, values.mean, len(values.batches)
        sizes = runs // count + (np.arange(count) < runs % count)
        squares = float(np.square(values.batches - sizes * mean).sum())
        deviation = math.sqrt(squares / runs * count / (count - 1)) if count > 1 else math.nan
        reach = max(mean - values.low, values.high - mean) if values.low < values.high else 0.0
        above, below = (int(np.count_nonzero(side * values.first > 0)) for side in (1, -1))
        return cls(mean, deviation, reach, runs, above, below, len(values.first), values.shown)

    @classmethod
    def between(cls, own: RunValues, rival: RunValues) -> Self:
        return cls.of(combine([own, rival], [1, -1]))

    @property
    def se(self) -> float:
        return self.deviation / math.sqrt(self.runs)

    def margin(self, comparisons: int = 1, runs: int | None = None) -> float:
        """Half the 95% interval. With `runs`, what it would be after that many like these."""
        if self.reach == 0:
            return 0.0
        if self.runs < 2:
            return math.inf
        count = runs or self.runs
        se = np.array(self.deviation / math.sqrt(count))
        width = float(margin(se, np.array(self.reach), count, comparisons))
        # The interval also holds the difference of the means that stand beside it on screen.
        return max(width, abs(self.shown - self.mean) * math.sqrt(self.runs / count))

    def doubt(self, gap: float) -> Doubt | None:
        """Why `gap` was not called, if it looks clear: the first part of the margin to cover it."""
        if not abs(gap) > two_errors(self.mean, self.se) + 1e-12:
            return None
        if abs(gap) <= critical_value(min(self.runs, KEPT_RUNS)) * self.se:
            return Doubt.FEW_RUNS
        if abs(gap) <= abs(self.shown - self.mean):
            return Doubt.NOISE
        return Doubt.RARE_RUN if abs(gap) <= self.margin() else Doubt.MANY_TESTS

    @property
    def agreeing(self) -> int:
        """Of the runs counted, those that fall on the mean's side of zero."""
        return self.above if self.mean > 0 else self.below

    def usual_sign(self, comparisons: int = 1) -> int:
        """1 or -1 if most runs fall on the mean's side of zero, by the exact sign test; else 0."""
        side = int(np.sign(self.mean))
        if side == 0 or side != np.sign(self.shown):
            return 0
        # Tied runs count against it, so that "usually" means in more than half of all runs.
        wins = self.agreeing
        if wins and beta_cdf(0.5, wins, self.counted - wins + 1) <= ALPHA / comparisons:
            return side
        return 0
