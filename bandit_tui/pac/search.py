"""The goal and the state of a search for the best arm, in many runs at once."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from bandit_tui.arrays import Array, Bools, Floats, Ints, Rng, argmax
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.random_numbers import starting_means
from bandit_tui.bandits.rewards import Rewards

# A decision stands for one more turn each time that the arms gain this many pulls apiece.
SINGLE_TURNS = 1000


class Goal(NamedTuple):
    """An arm within `epsilon` of the best, with chance 1 - `delta`, in `budget` samples."""

    epsilon: float
    delta: float
    budget: float = np.inf


def missed(loss: Floats | float, epsilon: float) -> Bools:
    """Whether a loss is past epsilon by more than rounding, as 0.8 - 0.7 is not past 0.1."""
    return np.asarray(loss > epsilon * (1 + 1e-9))


# Takes arms, runs and numbers of pulls, all of one length. Gives each entry's sum of rewards.
DrawSums = Callable[[Ints, Ints, Ints], Floats]


@dataclass(eq=False)
class Search:
    """What a method knows about the runs that are still going.

    Tables are shaped (arms, runs), and other arrays (runs,). A method may keep more arrays
    here, with the runs on their last axis.
    """

    arms: int
    runs: int
    goal: Goal
    rewards: Rewards
    rng: Rng
    # Whether someone watches the first run, so that it should move in small steps.
    watched: bool = False

    def __post_init__(self) -> None:
        # Each run's number, which it keeps when others end.
        self.run: Ints = np.arange(self.runs)
        self.samples: Floats = np.zeros(self.runs)
        # `pulls` counts everything; `count` and `total` only what the estimates rest on.
        self.pulls = self.table()
        self.count = self.table()
        self.total = self.table()
        self.mean = self.table()
        self.active: Bools = np.ones((self.arms, self.runs), bool)
        self.leader: Ints = np.zeros(self.runs, np.intp)
        self.turn = 0
        # The rival with the least evidence against it, when a stopping rule last weighed them all.
        self.blocker: Ints = np.zeros(self.runs, np.intp)
        # For the screen: the latest pulls, and the leader when they were asked for.
        self.shown_pulls: Floats = self.table()
        self.shown_leader: Ints = self.leader

    def table(self) -> Floats:
        return np.zeros((self.arms, self.runs))

    @property
    def batch(self) -> int:
        """The turns that the next decision stands for."""
        return 1 + self.turn // (SINGLE_TURNS * self.arms)

    def best(self, scores: Array) -> Ints:
        """Each run's highest-scoring arm, with ties broken at random."""
        return argmax(scores, self.rng.random(self.runs))

    def at(self, table: Floats, arm: Ints) -> Floats:
        """Each run's entry for its own arm."""
        return table[arm, np.arange(len(arm))]

    def rivals(self, table: Floats, fill: float) -> Floats:
        """`table` with `fill` in the leaders' places."""
        table = table.copy()
        table[self.leader, np.arange(len(self.leader))] = fill
        return table

    def ask(self, *arms: Ints) -> Floats:
        """A request for one batch of each of `arms`."""
        request = np.zeros_like(self.count)
        for arm in arms:
            request[arm, np.arange(len(arm))] += self.batch
        return request

    def draw(self, request: Floats, draw_sums: DrawSums) -> None:
        """Pull each arm as often as the table `request` says, and find the new leaders."""
        self.shown_pulls, self.shown_leader = request, self.leader
        cell = np.flatnonzero(request > 0)
        pulls = request.take(cell)
        arm, column = np.divmod(cell, self.runs)
        total = self.total.take(cell) + draw_sums(arm, self.run[column], pulls.astype(np.int64))
        count = self.count.take(cell) + pulls
        self.total.put(cell, total)
        self.count.put(cell, count)
        self.mean.put(cell, total / count)
        self.pulls += request
        self.samples += np.bincount(column, pulls, self.runs)
        self.leader = self.best(np.where(self.active & (self.count > 0), self.mean, -np.inf))

    def just_pulled(self, names: list[str]) -> list[str]:
        """The arms that a single run pulled last."""
        return [names[arm] for arm in np.flatnonzero(self.shown_pulls[:, 0])]

    def only(self, columns: Ints) -> Self:
        """A copy that holds just these runs."""
        part = copy.copy(self)
        part.runs = len(columns)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                vars(part)[name] = value.take(columns, axis=-1)
        return part

    def snapshot(self) -> Self:
        """The first run as it stands, to be shown. It need not hold enough to go on from."""
        return self.only(np.array([0]))


def usual_epsilon(problem: Bandit, seed: int) -> float:
    """The default epsilon: a round number, at most 0.1 and a quarter of what the worst arm loses.

    Bounded rewards count as 0 to 1 for this. Where each run draws its bandit, the median decides.
    """
    scale = problem.rewards.scale
    means = starting_means(problem, seed if problem.one_draw() else 0, 0, 25)
    at_stake = float(np.median(np.ptp(means, axis=0))) / scale
    share = 0.1
    if at_stake > 1e-12:
        # A little over a quarter, since 0.03 - 0.01 falls short of 0.02.
        most = at_stake / 3.99
        round_numbers = np.outer(10.0 ** np.arange(-13, 0), (1, 2, 5))
        share = min(share, round_numbers[round_numbers <= most].max())
    return float(f"{share * scale:.2g}")
