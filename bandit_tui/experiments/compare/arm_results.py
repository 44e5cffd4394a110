"""What became of each arm: how often it was pulled, and how far off its sample mean ended."""

from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.rewards import HeavyTailed
from bandit_tui.experiments.report import Fields
from bandit_tui.experiments.stats import Moments


class ArmResults(NamedTuple):
    """Over finished runs. Arrays are shaped (arms,)."""

    # Whether each run has a bandit of its own, so that its arms are listed best first.
    ranked: bool
    # Whether the true means stay put. If not, there is no one mean to be biased from.
    steady: bool
    # If so, a few huge errors to one side decide the bias, and it has no sound standard error.
    heavy_tailed: bool
    pulls: Moments
    # The runs in which the arm was pulled, and over them the sum of the errors of its sample mean
    # and the sum of their squares.
    runs_pulled: Ints
    errors: Floats
    squares: Floats

    @classmethod
    def of(cls, problem: Bandit, means: Floats, pulls: Floats, sums: Floats) -> "ArmResults":
        """From tables, shaped (arms, runs), of true means, pulls and sums of rewards."""
        errors = (sums - pulls * means) / np.maximum(pulls, 1)
        # With contexts, no arm is the best throughout a run.
        ranked = not (problem.one_draw() or problem.context_size)
        if ranked:
            runs = means.shape[1]
            cells = (-means).argsort(axis=0) * runs + np.arange(runs)
            pulls, errors = pulls.take(cells), errors.take(cells)
        return cls(
            ranked=ranked,
            steady=problem.is_steady,
            heavy_tailed=isinstance(problem.rewards, HeavyTailed),
            pulls=Moments.of(pulls),
            runs_pulled=(pulls > 0).sum(axis=1),
            errors=errors.sum(axis=1),
            squares=np.vecdot(errors, errors),
        )

    def merge_runs(self, other: "ArmResults") -> "ArmResults":
        return self._replace(
            pulls=self.pulls.merge_runs(other.pulls),
            runs_pulled=self.runs_pulled + other.runs_pulled,
            errors=self.errors + other.errors,
            squares=self.squares + other.squares,
        )

    @property
    def nbytes(self) -> int:
        return 5 * self.errors.nbytes

    @property
    def bias(self) -> Floats:
        """The mean error, or NaN where there is none."""
        measured = self.steady & (self.runs_pulled > 0)
        return self.errors / np.where(measured, self.runs_pulled, np.nan)

    @property
    def bias_se(self) -> Floats:
        if self.heavy_tailed:
            return np.full(len(self.errors), np.nan)
        runs = np.where(self.runs_pulled > 1, self.runs_pulled, np.nan)
        deviations = np.maximum(self.squares - self.errors * self.bias, 0)
        return np.asarray(np.sqrt(deviations / (runs * (runs - 1))))

    def most_pulled(self, count: int) -> list[int]:
        """So many arms, in their own order."""
        return sorted((-self.pulls.mean).argsort(kind="stable")[:count].tolist())

    def names(self, problem: Bandit) -> list[str]:
        if self.ranked:
            return ["best arm", *(f"rank {rank}" for rank in range(2, problem.size + 1))]
        return problem.names()

    def fields(self) -> Fields:
        return {
            "order": "rank" if self.ranked else "arm",
            "pulls": self.pulls.mean,
            "pulls_se": self.pulls.se,
            "bias": self.bias,
            "bias_se": self.bias_se,
            "runs_pulled": self.runs_pulled,
        }


class ArmTally:
    """Each run's pulls of each arm and the sum of their rewards, up to step `steps`.

    Counting every pull takes time, so with `from_memory` it reads the agent's own counts and
    sample means instead, and need watch only the last step.
    """

    def __init__(self, steps: int, from_memory: bool) -> None:
        self.steps, self.from_memory = steps, from_memory
        # By cell of an (arms, runs) table, once there is something to count.
        self.pulls: Floats = np.empty(0)
        self.sums: Floats = np.empty(0)
        self._cells: list[Ints] = []

    def watch(self, m: Memory, reward: Floats) -> None:
        if self.from_memory:
            if m.t == self.steps:
                # The agent has learned from every pull but this one.
                self.pulls, self.sums = m.count.flatten(), (m.count * m.estimate).ravel()
                self._cells.append(m.cell)
        elif m.t <= self.steps:
            if m.t == 1:
                self.pulls, self.sums = np.zeros(m.arms * m.runs), np.zeros(m.arms * m.runs)
            self._cells.append(m.cell)

    def count(self, rewards: Floats) -> None:
        """Add the pulls just watched. The last rows of `rewards`, (steps, runs), are theirs."""
        if self._cells:
            cells = np.concatenate(self._cells)
            np.add.at(self.pulls, cells, 1.0)
            np.add.at(self.sums, cells, rewards[-len(self._cells) :].ravel())
            self._cells = []

    def results(self, problem: Bandit, means: Floats) -> ArmResults:
        pulls, sums = self.pulls.reshape(means.shape), self.sums.reshape(means.shape)
        return ArmResults.of(problem, means, pulls, sums)
