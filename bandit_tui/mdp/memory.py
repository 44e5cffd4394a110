"""All that a learner knows while it walks, in many runs at once."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from bandit_tui.arrays import Array, Bools, Floats, Ints, Rng, argmax
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.planning import Models, pack

# More tries than any method asks for.
CERTAIN = 1e18


@dataclass(eq=False)
class Experience:
    """Counts for many runs, which are the last axis."""

    # How often each outcome came, shaped (state, action, outcome, run).
    counts: Floats
    # For each (state, action, run): its samples, and the sum of their rewards from 0 to 1.
    tries: Floats
    earned: Floats
    # Where each outcome leads. This only saves space: a learner allows for every next state.
    successor: Ints | None

    @classmethod
    def empty(cls, shape: tuple[int, ...], runs: int, successor: Ints | None = None) -> Self:
        """`shape` is (states, actions, outcomes)."""
        tries, earned = np.zeros((2, *shape[:2], runs))
        return cls(np.zeros((*shape, runs)), tries, earned, successor)

    def only(self, runs: Ints) -> "Experience":
        counts, tries, earned = (t.take(runs, -1) for t in (self.counts, self.tries, self.earned))
        return Experience(counts, tries, earned, self.successor)

    def packed(self) -> "Experience":
        """The same counts, for planning only: there may be no place for a new outcome."""
        counts, successor = pack(self.counts, self.successor, widest=np.inf)
        return Experience(counts, self.tries, self.earned, successor)

    def know_terminal(self, states: Ints, reward: float) -> None:
        """These states need no exploring: each leads to itself for ever, paying `reward`."""
        self.counts[states, :, states if self.successor is None else 0] = CERTAIN
        self.tries[states], self.earned[states] = CERTAIN, CERTAIN * reward

    def estimate(self) -> tuple[Models, Floats]:
        """The plain model: frequencies and mean rewards. What is untried pays 0 and ends."""
        share = 1 / np.maximum(self.tries, 1)
        return Models(self.counts * share[:, :, None], self.successor), self.earned * share

    def dense_counts(self) -> Floats:
        """Shaped (state, action, next state, run)."""
        if self.successor is None:
            return self.counts
        states, actions, outcomes, runs = self.counts.shape
        table = np.zeros((states, actions, states, runs))
        state, action = np.indices((states, actions), sparse=True)
        for outcome in range(outcomes):
            table[state, action, self.successor[:, :, outcome]] += self.counts[:, :, outcome]
        return table


class Step(NamedTuple):
    """What came of each run's latest action. The reward is in the world's own units."""

    reward: Floats
    next_state: Ints
    # Whether the next state is terminal. An episode that only runs out of steps is not done.
    done: Bools


class WalkMemory:
    """Tables are shaped (states, actions, runs), and whatever has one entry per run, (runs,).

    `coin` and `dice` hold this step's two uniform draws for each run, the same for every learner.
    """

    def __init__(
        self,
        setting: Setting,
        seen: Experience,
        reward_range: tuple[float, float],
        starts: Ints,
        allowed: Bools,
        rng: Rng,
    ) -> None:
        self.setting, self.rng = setting, rng
        self.states, self.actions, self.runs = seen.tries.shape
        self.horizon, self.gamma = setting.objective
        # With the average reward, `horizon` is how far a learner looks if it needs a horizon.
        self.average = False
        self.low, self.high = reward_range
        # The states that an episode can start in.
        self.starts = starts
        # By (state, action): false where the world bars the action.
        self.allowed, self.bars = allowed, not allowed.all()
        # Brought up to date after each stretch of steps.
        self.seen = seen
        self.run = np.arange(self.runs)
        # Flat places in a table: how many a state has, and which is each (action, run)'s.
        self._state_size = np.array(self.actions * self.runs)
        self._option_places = np.arange(self.actions * self.runs).reshape(self.actions, self.runs)
        # The runs that have not ended.
        self.live = self.run
        # The steps taken so far.
        self.t = 0
        self.state: Ints = np.zeros(self.runs, np.intp)
        # Where the next action is taken: the state, but while it learns, the next state.
        self.choosing_in: Ints = self.state
        self.action: Ints = np.zeros(self.runs, np.intp)
        # The steps left in the episode or block, this one included. With a discount it is 1.
        self.left: Ints = np.full(self.runs, setting.objective.phases)
        # Whether this step begins an episode.
        self.fresh = np.ones(self.runs, bool)
        self.coin = self.dice = np.zeros(self.runs)
        # Set this to end the stretch after the present step.
        self.interrupt = False
        # For the screen, by (state, run): how near to known, and limits on the value from 0 to 1.
        self.known: Floats | None = None
        self.upper, self.lower, self.gap = np.full((3, self.states, self.runs), np.nan)
        self.plans = 0
        # A run halts where its `gap` is at most this.
        self.margin = math.nan

    def table(self, fill: float = 0.0) -> Floats:
        return np.full((self.states, self.actions, self.runs), float(fill))

    def rows(self, table: Floats, state: Ints) -> Floats:
        """Each run's row of `table` for its own state, shaped (actions, runs)."""
        return np.asarray(table.take(state * self._state_size + self._option_places))

    def options(self, table: Floats, state: Ints) -> Floats:
        """As `rows`, but a barred action has the lowest entry of the allowed ones."""
        rows = self.rows(table, state)
        if not self.bars:
            return rows
        allowed = self.allowed[state % self.states].T
        return np.where(allowed, rows, np.where(allowed, rows, rows.max(axis=0)).min(axis=0))

    def best(self, scores: Array) -> Ints:
        """Each run's highest-scoring action, with ties broken at random."""
        if self.bars:
            scores = np.where(self.allowed[self.choosing_in].T, scores, -np.inf)
        return argmax(scores, self.dice)

    def at_random(self) -> Ints:
        """For each run, any allowed action."""
        if self.bars:
            return self.best(np.zeros((self.actions, self.runs)))
        return np.array(self.dice * self.actions, np.intp)

    def explore(self, action: Ints, chance: float) -> Ints:
        """`action`, with each run's choice swapped for a uniform one with probability `chance`."""
        exploring = self.coin < chance
        if not np.count_nonzero(exploring):
            return action
        return np.where(exploring, self.at_random(), action)

    def taken(self, table: Floats) -> Floats:
        """Each run's entry in `table` for its latest state and action."""
        return table[self.state, self.action, self.run]

    def store(self, table: Floats, values: Floats | float) -> None:
        table[self.state, self.action, self.run] = values

    def add(self, table: Floats, amounts: Floats | float) -> Floats:
        """Add to each run's entry for its latest state and action, and return the new entries."""
        values = self.taken(table) + amounts
        self.store(table, values)
        return values
