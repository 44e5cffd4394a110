"""What an agent knows, and the record of a choice that waits for its reward."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints, Rng, aligned, argmax, sample
from bandit_tui.bandits.rewards import Rewards, is_binary

# How a choice was made. "own" stands for a rule that uses neither `best` nor `sample`.
How = Literal["opening", "waiting", "best", "explored", "sampled", "committed", "own"]

# An array, since numpy takes longer to convert a Python number than to add it.
_ONE = np.array(1.0)


class Memory:
    """All that one agent knows in a group of runs.

    Tables, such as `estimate` and `count`, are shaped (arms, runs). Arms, rewards and draws are
    shaped (runs,). A built-in agent that keeps more declares it in a subclass.
    """

    def __init__(self, arms: int, runs: int, steps: int, rewards: Rewards, rng: Rng) -> None:
        self.arms = arms
        self.runs = runs
        self.steps = steps
        self.rewards = rewards
        self.rng = rng
        self._binary = is_binary(rewards)
        self.estimate = self.table()
        self.count = self.table()

        # One step. In `choose` it is the present one, with the latest pull's arm and cell.
        # In `learn` it is the step that the reward belongs to.
        self.t = 0
        self.arm: Ints = np.zeros(runs, np.intp)
        # The arm's place in a flattened table.
        self.cell: Ints = np.arange(runs)
        # Two uniform draws for each run. They are the same for every agent, so agents that
        # differ in one parameter part ways only where it matters.
        self.coin: Floats = np.zeros(runs)
        self.dice: Floats = np.zeros(runs)
        # What the problem shows before the choice, if anything, shaped (features, runs).
        self.context: Floats | None = None
        # An agent that learns from its chances of pulling each arm puts a new table here.
        self.chances: Floats = np.empty((0, runs))
        # At least this many choices, the present one included, come before it learns any more.
        self.choices_until_reward = 1

        # How the latest choice was made, for showing a run from the inside.
        self.how: How = "own"
        self.compared: Array = self.estimate
        self.explore_chance = 0.0

    def table(self, fill: float = 0.0) -> Floats:
        """A new table, with `fill` for every arm and run."""
        table = aligned((self.arms, self.runs))
        table.fill(fill)
        return table

    def best(self, scores: Array) -> Ints:
        """Each run's highest-scoring arm, with ties broken at random."""
        self.how, self.compared = "best", scores
        return argmax(scores, self.dice)

    def sample(self, chances: Floats) -> Ints:
        """An arm for each run, drawn with the given chances."""
        self.how, self.compared = "sampled", chances
        return sample(chances, self.dice)

    def explore(self, arm: Ints, chance: float) -> Ints:
        """`arm`, with each run's choice swapped for a uniform one with probability `chance`."""
        self.explore_chance = chance
        runs = (self.coin < chance).nonzero()[0]
        if runs.size:
            arm[runs] = self.dice[runs] * self.arms
        return arm

    def pulled(self, table: Floats) -> Floats:
        """Each run's entry in `table` for the arm in `self.arm`."""
        return table.take(self.cell)

    def store(self, table: Floats, values: Floats | float) -> None:
        """Set the pulled arms' entries."""
        table.ravel()[self.cell] = values

    def add(self, table: Floats, amounts: Floats | float) -> Floats:
        """Add to the pulled arms' entries, and return the new ones."""
        values = self.pulled(table)
        values += amounts
        self.store(table, values)
        return values

    def average(self, reward: Floats) -> Floats:
        """For each run's pulled arm, N += 1 and Q += (r - Q) / N. Returns the new N."""
        counts, means, cell = self.count.ravel(), self.estimate.ravel(), self.cell
        before, q = counts.take(cell), means.take(cell)
        n: Floats = before + _ONE
        counts[cell] = n
        if self._binary:
            # Rebuilt from the whole number of successes, so that equal records tie exactly.
            means[cell] = (np.rint(q * before) + reward) / n
        else:
            means[cell] = q + (reward - q) / n
        return n


@dataclass(slots=True)
class Decision:
    """One step's pulls, with what was true when they were chosen. Fields are as in `Memory`.

    It holds all that `learn` needs beside the reward, so it can wait for a reward that is late.
    """

    t: int
    arm: Ints
    cell: Ints
    coin: Floats
    dice: Floats
    context: Floats | None
    chances: Floats

    @classmethod
    def of(cls, m: Memory) -> "Decision":
        """The step that the memory is at."""
        return cls(m.t, m.arm, m.cell, m.coin, m.dice, m.context, m.chances)

    def restore(self, m: Memory) -> None:
        """Put the memory at this step. What it has learnt stays as it is."""
        m.t = self.t
        m.arm = self.arm
        m.cell = self.cell
        m.coin = self.coin
        m.dice = self.dice
        m.context = self.context
        m.chances = self.chances
