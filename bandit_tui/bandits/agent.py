"""What every bandit agent provides, and the memory that it works on."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints, Rng, aligned, argmax, sample
from bandit_tui.bandits.rewards import Rewards
from bandit_tui.components import Component

# An array, since numpy takes longer to convert a Python number than to add it.
_ONE = np.array(1.0)


class Memory:
    """All that one agent knows in a group of runs. Tables are shaped (arms, runs).

    `coin` and `dice` hold this step's two uniform draws for each run. They are the same for
    every agent, so agents that differ in one parameter part ways only where it matters.
    """

    def __init__(self, arms: int, runs: int, steps: int, rewards: Rewards, rng: Rng) -> None:
        self.arms, self.runs, self.steps, self.rewards, self.rng = arms, runs, steps, rewards, rng
        self.t, self._binary = 0, getattr(rewards, "binary", False)
        self.estimate = self.table()
        self.count = self.table()
        self.coin = self.dice = np.zeros(runs)
        # The latest arm of each run, and its place in a flattened table.
        self.arm: Ints = np.zeros(runs, np.intp)
        self.cell: Ints = np.arange(runs)
        # How the latest choice was made, for showing a run from the inside.
        self.how, self.compared, self.wander = "", self.estimate, 0.0

    def table(self, fill: float = 0.0) -> Floats:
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
        runs, self.wander = (self.coin < chance).nonzero()[0], chance
        if runs.size:
            arm[runs] = self.dice[runs] * self.arms
        return arm

    def pulled(self, table: Floats) -> Floats:
        """Each run's entry in `table` for the arm that it last pulled."""
        return table.ravel()[self.cell]

    def store(self, table: Floats, values: Floats | float) -> None:
        table.ravel()[self.cell] = values

    def add(self, table: Floats, amounts: Floats | float) -> Floats:
        """Add to the pulled arms' entries, and return the new ones."""
        values = self.pulled(table)
        values += amounts
        self.store(table, values)
        return values

    def average(self, reward: Floats) -> Floats:
        """Count the pull and fold its reward into the arm's sample mean; return the counts."""
        counts, means, cell = self.count.ravel(), self.estimate.ravel(), self.cell
        before, mean = counts[cell], means[cell]
        count: Floats = before + _ONE
        counts[cell] = count
        if self._binary:
            # Rebuilt from the whole number of successes, so that equal records tie exactly.
            mean *= before
            np.rint(mean, out=mean)
            mean += reward
            mean /= count
        else:
            change = reward - mean
            change /= count
            mean += change
        means[cell] = mean
        return count

    if TYPE_CHECKING:
        # An agent may keep more here, under names of its own.
        def __getattr__(self, name: str) -> Floats: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


class Agent(Component):
    """A rule for pulling arms, applied to many runs at once.

    The default pulls the arm with the highest `index` and keeps sample means.
    """

    # Names for what it compares or draws by, and for what it keeps in `estimate`.
    score: ClassVar[str] = "index"
    state: ClassVar[str] = "estimate"

    def check(self, rewards: Rewards) -> None:
        """Raise InputError if the agent cannot work with such rewards."""

    def history(self, steps: int) -> int:
        """The bytes of past steps that it keeps for each run."""
        return 0

    def start(self, m: Memory) -> None:
        """Prepare the memory before the first step."""

    def tries_each(self, m: Memory) -> int:
        """How often each arm is pulled, in a random order, before it starts to choose."""
        return 1

    def index(self, m: Memory) -> Floats:
        """The score that each arm competes with."""
        return m.estimate

    def choose(self, m: Memory) -> Ints:
        return m.best(self.index(m))

    def scores(self, m: Memory) -> Floats:
        """What the latest choice went by."""
        return m.compared

    def learn(self, m: Memory, reward: Floats) -> None:
        m.average(reward)
