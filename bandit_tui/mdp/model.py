"""A finite MDP, and what is to be maximised in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints


class Objective(NamedTuple):
    """The sum of `horizon` rewards or, with no horizon, of all rewards discounted by `gamma`.

    With neither a horizon nor a discount, it is the long-run reward per step.
    """

    horizon: int | None
    gamma: float = 1.0

    @property
    def average(self) -> bool:
        return not self.horizon and self.gamma == 1

    @property
    def effective_horizon(self) -> float:
        """The return of a constant reward of 1. Values are returns divided by this."""
        if self.average:
            return 1
        return self.horizon or 1 / (1 - self.gamma)

    @property
    def phases(self) -> int:
        """The rows of a policy. Row h - 1 is for h steps left."""
        return self.horizon or 1


AVERAGE = Objective(None)
# What is best with this discount has the best gain, to a millionth of the span of its bias.
# Unlike the average, it also ranks the policies of a model whose states cannot all be reached.
NEARLY_AVERAGE = Objective(None, 1 - 1e-6)


@dataclass(frozen=True, eq=False)
class Chain:
    """Transitions, as the `probability` of each outcome, shaped (state, action, outcome).

    Outcome k leads to `successor[s, a, k]`, or to state k if there is no such table.
    """

    probability: Floats
    successor: Ints | None = None

    @property
    def states(self) -> int:
        return len(self.probability)

    @property
    def actions(self) -> int:
        return int(self.probability.shape[1])

    @property
    def next_states(self) -> Ints:
        """Where each outcome leads, shaped like `probability`."""
        if self.successor is None:
            return np.broadcast_to(np.arange(self.states), self.probability.shape)
        return self.successor

    def at_successors(self, values: Floats) -> Floats:
        """Values by state, as values by (state, action, outcome)."""
        if self.successor is None:
            return values[None, None, :]
        return values.take(self.successor)

    def expect(self, values: Floats) -> Floats:
        """The mean of `values` at the next state, for each (state, action)."""
        if self.successor is None:
            return (self.probability.reshape(-1, self.states) @ values).reshape(self.states, -1)
        return np.asarray(np.einsum("sak,sak->sa", self.probability, values.take(self.successor)))

    def under(self, policy: Ints) -> "Chain":
        """The chain with each state's one action."""
        rows = np.arange(self.states), policy
        successor = None if self.successor is None else self.successor[rows][:, None]
        return Chain(self.probability[rows][:, None], successor)

    def dense(self) -> Floats:
        """Shaped (state, action, next state)."""
        if self.successor is None:
            return self.probability
        table = np.zeros((self.states, self.actions, self.states))
        state, action, _ = np.ix_(*map(range, self.probability.shape))
        np.add.at(table, (state, action, self.successor), self.probability)
        return table


@dataclass(frozen=True, eq=False)
class Mdp:
    """A world's model, as `building.py` makes it. Rewards are in the world's own units."""

    chain: Chain
    # By (state, action, outcome); the last axis has length 1 if the outcome makes no difference.
    paid: Floats
    # The chance of starting in each state.
    start: Floats
    # An episode ends on reaching one of these. They lead only to themselves, and pay 0.
    terminal: Bools
    # By (state, action): the action itself or, if it is barred, the allowed one that it copies.
    stand_in: Ints
    # Learners see `low` as a reward of 0, and `high` as 1.
    low: float = 0.0
    high: float = 1.0

    @property
    def size(self) -> int:
        """How many transition probabilities it holds."""
        return self.chain.probability.size

    @property
    def span(self) -> float:
        return self.high - self.low

    def scaled(self, rewards: Floats) -> Floats:
        """Rewards on the learners' scale of 0 to 1."""
        return np.clip((rewards - self.low) / self.span, 0, 1)

    def _mean(self, paid: Floats) -> Floats:
        if paid.shape[2] == 1:
            return paid[:, :, 0]
        return np.asarray(np.vecdot(self.chain.probability, paid))

    @cached_property
    def reward(self) -> Floats:
        """The mean reward of each (state, action)."""
        return self._mean(self.paid)

    @cached_property
    def origin(self) -> float:
        """An offset that every state's best reward shares. Exact planning leaves it out."""
        best = self.reward.max(axis=1)
        return float(np.clip(0, best.min(), best.max()))

    @cached_property
    def excess(self) -> Floats:
        """The mean reward of each (state, action), above the origin."""
        return self._mean(self.paid - self.origin)

    def as_values(self, returns: Floats, objective: Objective) -> Floats:
        """Returns of `excess` as values on the scale of 0 to 1."""
        return (returns / objective.effective_horizon + (self.origin - self.low)) / self.span

    @cached_property
    def allowed(self) -> Bools:
        """By (state, action): false where the action is barred."""
        return np.asarray(self.stand_in == np.arange(self.chain.actions))

    def without_barred(self, policy: Ints) -> Ints:
        """A policy whose last axis is the state, with each barred action's stand-in."""
        return self.stand_in[np.arange(self.chain.states), policy]

    def reaching(self, targets: Bools) -> Bools:
        """The states from which some policy can reach one of `targets`."""
        reach, chain = targets.copy(), self.chain
        while True:
            more = reach | (chain.expect(reach.astype(float)) > 0).any(axis=1)
            if (more == reach).all():
                return reach
            reach = more

    @cached_property
    def traps(self) -> Bools:
        """The states from which no start state can be reached."""
        return ~self.reaching(self.start > 0)

    @cached_property
    def communicates(self) -> bool:
        """Whether every state can reach every other."""
        reached = np.arange(self.chain.states) == 0
        if not self.reaching(reached).all():
            return False
        newest = reached.copy()
        while newest.any():
            following = self.chain.next_states[newest][self.chain.probability[newest] > 0]
            newest = (np.bincount(following, minlength=len(reached)) > 0) & ~reached
            reached |= newest
        return bool(reached.all())
