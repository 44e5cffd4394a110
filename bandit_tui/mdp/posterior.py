"""Learners that keep a posterior over models, and draw from it for each episode."""

from abc import abstractmethod

import numpy as np

from bandit_tui.arrays import Floats, Ints, Rng
from bandit_tui.mdp.experience import Experience
from bandit_tui.mdp.method import refuse_endless
from bandit_tui.mdp.planning import Models
from bandit_tui.mdp.replanning import Replanning, ScheduleMemory
from bandit_tui.mdp.setting import Setting
from bandit_tui.mdp.world import World

# After so many random breaks, what is left of a stick is far below rounding error.
_PIECES = 60


def draw_models(seen: Experience, rng: Rng) -> tuple[Models, Floats]:
    """A model for each run, from Dirichlet(1/S) transitions and Beta(1, 1) rewards.

    A reward r counts as r of a success and 1 - r of a failure.
    """
    states, _, runs = seen.tries.shape
    if seen.successor is not None and runs == 1 and states > 3 * _PIECES:
        weights, successor = _draw_sparsely(seen.counts, seen.successor, rng)
    else:
        weights, successor = rng.standard_gamma(seen.dense_counts() + 1 / states), None
    # A draw can underflow to 0, which a whole row must not.
    weights += 1e-300
    reward = rng.beta(1 + seen.earned, 1 + np.maximum(seen.tries - seen.earned, 0))
    return Models(weights / weights.sum(axis=2, keepdims=True), successor), reward


def _draw_sparsely(counts: Floats, successor: Ints, rng: Rng) -> tuple[Floats, Ints]:
    """One run's Dirichlet weights and where each leads, without a number for every next state.

    The prior's part is a stick of Gamma(1) length. It is broken at random again and again, and
    each piece goes to a random state. Sethuraman (1994).
    """
    states, actions = counts.shape[:2]
    shares = rng.random((states, actions, _PIECES, 1))
    shares[:, :, 0] = rng.standard_exponential((states, actions, 1))
    pieces = -np.diff(shares.cumprod(axis=2), axis=2, append=0)
    landing = rng.integers(states, size=(states, actions, _PIECES))
    weights = np.concatenate([rng.standard_gamma(counts), pieces], axis=2)
    return weights, np.concatenate([successor, landing], axis=2)


class Bayesian(Replanning):
    @property
    def draws(self) -> int:
        """The models drawn for each plan."""
        return 1

    @abstractmethod
    def decide(self, m: ScheduleMemory) -> tuple[Ints, Floats]:
        """The live runs' policy, and the values that it expects."""

    def numbers_per_run(self, world: World, setting: Setting) -> int:
        dense = self.draws * setting.states**2 * setting.actions
        return max(super().numbers_per_run(world, setting), dense)

    def check(self, world: World, setting: Setting) -> None:
        size = self.draws * setting.states**2 * setting.actions
        what = f"each plan draws {size:.2g} numbers"
        refuse_endless(size * 500, what, "use fewer states or models")

    def growth(self, m: ScheduleMemory) -> float:
        # Where a plan is dear, or after very many, it is kept for more than one episode.
        dear = self.draws * m.states**2 * m.actions
        if dear > 100_000:
            return 0.05
        return 0.01 if dear > 1000 else 0.002

    def replan(self, m: ScheduleMemory) -> Ints:
        policy, m.values[:, m.live] = self.decide(m)
        m.answer[:, :, m.live] = policy
        return policy
