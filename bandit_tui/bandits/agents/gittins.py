import math
from functools import lru_cache

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Belief, Optimism
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.rewards import Rewards, is_binary
from bandit_tui.errors import InputError
from bandit_tui.params import param

# The table covers this many pulls of an arm, and tries this many rewards for retiring.
_PULLS, _LEVELS = 150, 500


class GittinsMemory(Memory):
    # Each arm's index, which changes only with that arm's rewards.
    indices: Floats


class Gittins(Agent[GittinsMemory], name="gittins"):
    """The Bayes-optimal rule for discounted Bernoulli arms with uniform priors.

    An arm's index is the sure reward that one would just accept, for ever, in its place. It is
    found by backward induction over the arm's posteriors, to about four decimals for its first
    150 pulls; after that its bonus over the mean is extrapolated. Gittins (1979).
    """

    memory_type = GittinsMemory
    short = "Gittins"
    headline = "discount"

    discount: float = param(
        0.9,
        low=0,
        high=0.995,
        step=0.01,
        sweep=(0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99),
        help="How much the next step counts against this one",
    )

    def index(self, m: GittinsMemory) -> Floats:
        return m.indices

    def learn(self, m: GittinsMemory, reward: Floats) -> None:
        pulls = m.average(reward)
        successes = np.rint(pulls * m.pulled(m.estimate))
        m.store(m.indices, gittins_index(self.discount, pulls, successes))

    def start(self, m: GittinsMemory) -> None:
        m.indices = m.table(_table(self.discount)[0, 0])

    def tries_each(self, m: GittinsMemory) -> int:
        return 0

    def check(self, rewards: Rewards) -> None:
        if not is_binary(rewards):
            raise InputError("it needs rewards of 0 or 1; use a bernoulli problem")

    def shown_belief(self, m: GittinsMemory, run: int, scores: Floats) -> Belief:
        pulls = m.count[:, run]
        successes = np.rint(pulls * m.estimate[:, run])
        return Optimism((successes + 1) / (pulls + 2), scores, "posterior mean")


@lru_cache(maxsize=16)
def _table(discount: float) -> Floats:
    """By (pulls, successes), the sure reward for which retiring is as good as going on."""
    sure = np.arange(_LEVELS + 3) / _LEVELS
    table = np.zeros((_PULLS + 1, _PULLS + 1))
    depth = _PULLS + 1 + math.ceil(3 / (1 - discount))
    # What the arm is worth beyond retiring, by (successes, sure reward). At the last depth, its
    # mean is taken as known.
    value = np.maximum(_posterior_means(depth)[:, None] - sure, 0) / (1 - discount)
    for pulls in range(depth - 1, -1, -1):
        p = _posterior_means(pulls)[:, None]
        after_failure, after_success = value[:-1], value[1:]
        going_on = p - sure + discount * (after_failure + p * (after_success - after_failure))
        value = np.maximum(going_on, 0)
        if pulls <= _PULLS:
            table[pulls, : pulls + 1] = _break_even(going_on)
    return table


def _posterior_means(pulls: int) -> Floats:
    """For each number of successes, from 0 to `pulls`."""
    return np.arange(1, pulls + 2) / (pulls + 2)


def _break_even(going_on: Floats) -> Floats:
    """The sure reward at which each row falls to 0."""
    rows, last = np.arange(len(going_on)), (going_on > 0).sum(axis=1) - 1
    # A row is convex, so the secants on either side of the root both fall short of it.
    a, b, c, d = (going_on[rows, last + offset] for offset in (-1, 0, 1, 2))
    return np.asarray((last + np.maximum(b / (a - b), 1 + c / (c - d))) / _LEVELS)


def gittins_index(discount: float, pulls: Floats, successes: Floats) -> Floats:
    """For Beta(1 + successes, 1 + failures). Past the table, the bonus shrinks as 1 / pulls."""
    table, mean = _table(discount), (successes + 1) / (pulls + 2)
    edge = _posterior_means(_PULLS)
    beyond = mean + np.interp(mean, edge, table[-1] - edge) * (_PULLS + 2) / (pulls + 2)
    within = table[np.minimum(pulls, _PULLS).astype(int), np.minimum(successes, _PULLS).astype(int)]
    return np.asarray(np.where(pulls <= _PULLS, within, beyond))
