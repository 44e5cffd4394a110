"""Confidence sets for a model, and the most that a state can be worth within them.

Ville's inequality on Beta and Dirichlet(1/2) mixtures makes all the sets hold at all times at
once, with chance 1 - delta.
"""

import math

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.mdp.experience import Experience
from bandit_tui.mdp.planning import Plan


def _log_gamma(values: Floats) -> Floats:
    return np.reshape([math.lgamma(value) for value in values.ravel().tolist()], values.shape)


class Sets:
    """For each pair, limits on its mean reward, and a `radius` on KL(frequencies, truth)."""

    def __init__(self, seen: Experience, delta: float) -> None:
        self.chain, reward = seen.estimate()
        self.tried = seen.tries > 0
        tries, states = np.maximum(seen.tries, 1), self.chain.states
        level = math.log(2 * seen.tries.size / delta)
        reach = (level + np.log(2 * np.sqrt(tries))) / tries
        self.richest = np.where(self.tried, Bounded().upper(reward, reach), 1)
        self.poorest = np.where(self.tried, Bounded().lower(reward, reach), 0)
        came = seen.counts > 0
        counts, terms = seen.counts[came], np.zeros_like(seen.counts)
        terms[came] = counts * np.log(self.chain.chance[came]) - _log_gamma(counts + 0.5)
        terms[came] += math.lgamma(0.5)
        mixture = _log_gamma(tries + states / 2) - math.lgamma(states / 2) + terms.sum(axis=2)
        self.radius = (level + mixture) / tries

    def highest(self, values: Floats) -> Floats:
        """The highest mean of `values`, by state on the last axis, that each pair's set allows.

        It is the least of v - exp(sum p ln(v - values) - radius) over v above every value. Any v
        gives a valid limit, so a few of Newton's steps can cost tightness but not soundness.
        """
        top = values.max(axis=-1, keepdims=True)
        p, below = self.chain.chance, self.chain.at_successors(top - values)
        mean = np.vecdot(p, below)
        scale = np.sqrt(
            np.maximum(np.vecdot(p, below * below) - mean * mean, 0) / (2 * self.radius)
        )
        lift = np.maximum(scale - mean, 0.1 * scale) + 1e-12
        for _ in range(3):
            gaps = below + lift[..., None]
            inverse = 1 / gaps
            first, second = np.vecdot(p, inverse) + 1e-300, np.vecdot(p, inverse * inverse)
            # At the best v this equals the radius. Step in ln(v - top), on its logarithm.
            divergence = np.maximum(np.vecdot(p, np.log(gaps)) + np.log(first), 1e-14)
            slope = np.maximum(lift * (second / first - first), 1e-14)
            lift = lift * np.exp(
                np.clip(np.log(divergence / self.radius) * divergence / slope, -4, 2)
            )
        drop = np.exp(np.vecdot(p, np.log(below + lift[..., None])) - self.radius) - lift
        return np.asarray(top[..., None] - np.maximum(drop, 0) * self.tried)

    def plans(self, horizon: int) -> tuple[Plan, Plan]:
        """The optimistic and the pessimistic plan. The second's values hold for its own policy."""
        policies = np.empty((2, horizon, self.chain.states), np.intp)
        returns, sign = np.zeros((2, self.chain.states)), np.array([1, -1])[:, None]
        rewards = np.array([self.richest, self.poorest])
        for row in range(horizon):
            options = rewards + sign[..., None] * self.highest(sign * returns)
            policies[:, row], returns = options.argmax(axis=2), options.max(axis=2)
        return Plan(policies[0], returns[0] / horizon), Plan(policies[1], returns[1] / horizon)


def shed_lowest(chance: Floats, values: Floats, radius: Floats) -> Floats:
    """What stays of `chance` once half an L1 `radius` is taken from the lowest `values` first."""
    order = np.broadcast_to(values.argsort(axis=2), chance.shape)
    ranked, kept = np.take_along_axis(chance, order, 2), np.empty_like(chance)
    stays = np.minimum(np.maximum(ranked.cumsum(axis=2) - radius[:, :, None] / 2, 0), ranked)
    np.put_along_axis(kept, order, stays, 2)
    return kept
