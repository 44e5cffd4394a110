"""What the means hide: how the runs' total regret is spread, and how many end on a wrong arm."""

import math
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.random_numbers import StepBlock
from bandit_tui.experiments.compare.arm_results import ArmResults
from bandit_tui.experiments.stats import Estimate, Moments

# Past this many runs, those whose regrets are within a factor of _CLOSE are kept as one.
EXACT_RUNS = 10_000
_CLOSE = 1.001
_LEAST_ENDING = 5
# Past this many runs, their regrets are not kept one by one.
LISTED_RUNS = 100_000
QUANTILES = {"q05": 0.05, "q25": 0.25, "q50": 0.5, "q75": 0.75, "q95": 0.95}


class Spread(NamedTuple):
    """Runs in order of total regret. The first and the last are always the best and the worst."""

    regret: Floats
    # Each entry's run, counted from 0, and how many runs it stands for.
    run: Ints
    weight: Ints

    @classmethod
    def of(cls, regret: Floats) -> "Spread":
        order = regret.argsort(kind="stable")
        return cls(regret[order], order, np.ones_like(order))

    @property
    def runs(self) -> int:
        return int(self.weight.sum())

    def merge_runs(self, other: "Spread") -> "Spread":
        regret = np.concatenate([self.regret, other.regret])
        run = np.concatenate([self.run, other.run + self.runs])
        weight = np.concatenate([self.weight, other.weight])
        order = regret.argsort(kind="stable")
        merged = Spread(regret[order], run[order], weight[order])
        return merged._pooled() if len(order) > EXACT_RUNS else merged

    def _pooled(self) -> "Spread":
        band = np.floor(np.log(np.maximum(self.regret, 1e-300)) / math.log(_CLOSE))
        begins = np.diff(band, prepend=-np.inf) > 0
        begins[-1] = True
        kept = np.flatnonzero(begins)
        return Spread(self.regret[kept], self.run[kept], np.add.reduceat(self.weight, kept))

    def entry(self, rank: int) -> int:
        """The entry for the run that has `rank` runs before it."""
        return int(self.weight.cumsum().searchsorted(rank, "right"))

    def quantile(self, share: float) -> float:
        """Between the two nearest runs, as numpy takes it."""
        rank = share * (self.runs - 1)
        below, above = self.regret[[self.entry(math.floor(rank)), self.entry(math.ceil(rank))]]
        return float(below + (above - below) * (rank % 1))

    def summary(self) -> dict[str, float]:
        quantiles = {name: self.quantile(share) for name, share in QUANTILES.items()}
        return quantiles | {"worst": float(self.regret[-1])}


class Endings(NamedTuple):
    """How finished runs turned out."""

    spread: Spread
    # None where the best arm changes with the context, so that a run has no arm to end on.
    wrong: Moments | None
    arms: ArmResults
    # Each run's total regret, in run order, or None past LISTED_RUNS.
    regrets: Floats | None

    @property
    def ends_wrong(self) -> Estimate | None:
        if self.wrong is None:
            return None
        return Estimate(float(self.wrong.mean[0]), float(self.wrong.se[0]))

    @property
    def nbytes(self) -> int:
        listed = 0 if self.regrets is None else self.regrets.nbytes
        return 3 * self.spread.regret.nbytes + self.arms.nbytes + listed

    def merge_runs(self, other: "Endings") -> "Endings":
        spread = self.spread.merge_runs(other.spread)
        wrong = regrets = None
        if self.wrong is not None and other.wrong is not None:
            wrong = self.wrong.merge_runs(other.wrong)
        if self.regrets is not None and other.regrets is not None and spread.runs <= LISTED_RUNS:
            regrets = np.concatenate([self.regrets, other.regrets])
        return Endings(spread, wrong, self.arms.merge_runs(other.arms), regrets)


def ending_steps(steps: int) -> int:
    """How many of the last steps show which arm a run has settled on."""
    return min(steps, max(_LEAST_ENDING, math.ceil(steps / 10)))


class LastPulls:
    """Counts the pulls of each arm in the last steps of each run."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.after = steps - ending_steps(steps)
        # By cell of an (arms, runs) table, once there is something to count.
        self._counts: Ints | None = None
        self._cells: list[Ints] = []

    def watch(self, m: Memory, reward: Floats) -> None:
        if self.after < m.t <= self.steps:
            self._cells.append(m.cell)

    def count(self, block: StepBlock) -> None:
        """Add up the pulls watched in this block, which is quicker than one step at a time."""
        if self._cells:
            counts = np.bincount(np.concatenate(self._cells), minlength=block.means[0].size)
            self._counts = counts if self._counts is None else self._counts + counts
            self._cells = []

    def wrong(self, means: Floats) -> Floats:
        """For each run, 1 if its most pulled arm is not a best one. A tie counts in proportion."""
        assert self._counts is not None
        counts = self._counts.reshape(means.shape)
        favourite = counts == counts.max(axis=0)
        worse = means < means.max(axis=0)
        return np.asarray((favourite & worse).sum(axis=0) / favourite.sum(axis=0))


def share_of_runs(share: float) -> str:
    """Never 0% for some runs, nor 100% for not quite all."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}"
