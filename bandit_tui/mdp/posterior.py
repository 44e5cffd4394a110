"""Learners that keep a posterior over models, and consult it once in every T steps."""

import numpy as np

from bandit_tui.arrays import Floats, Ints, Rng
from bandit_tui.mdp.experience import Experience
from bandit_tui.mdp.learner import Online, Run, Setting, refuse_endless
from bandit_tui.mdp.model import Chain
from bandit_tui.mdp.walker import Controller, Walker
from bandit_tui.mdp.world import World, normalised


class Posterior:
    """Dirichlet(1/S) transitions and Beta(1, 1) rewards. Reward r counts as a Bernoulli(r) draw."""

    def __init__(self, seen: Experience) -> None:
        self._counts, self._earned = np.zeros_like(seen.counts), np.zeros_like(seen.counts)
        self.wins = np.ones_like(seen.tries)

    def update(self, seen: Experience, rng: Rng) -> None:
        new, earned = seen.counts - self._counts, seen.earned - self._earned
        self.wins += rng.binomial(new.astype(int), (earned / np.maximum(new, 1)).clip(0, 1)).sum(
            axis=2
        )
        self.losses = 2 + seen.tries - self.wins
        self.moves = Chain(seen.counts, seen.successor).dense() + 1 / len(seen.tries)
        self._counts, self._earned = seen.counts.copy(), seen.earned.copy()

    def action_values(self, rng: Rng, models: int, horizon: int) -> Floats:
        """The optimal Q of some sampled models, shaped (steps left, model, state, action)."""
        chance = normalised(rng.standard_gamma(self.moves, (models, *self.moves.shape)))
        reward = rng.beta(self.wins, self.losses, chance.shape[:3])
        chance = chance.reshape(models, -1, len(self.moves))
        values = np.empty((horizon, *reward.shape))
        values[0] = reward
        for left in range(1, horizon):
            ahead = chance @ values[left - 1].max(axis=2, keepdims=True)
            values[left] = reward + ahead.reshape(reward.shape)
        return values


class Bayesian(Online):
    @property
    def models(self) -> int:
        return 1

    def decide(self, values: Floats) -> Ints:
        """A policy, from the sampled models' action values."""
        raise NotImplementedError

    def check(self, world: World, setting: Setting) -> None:
        size = (
            self.models
            * setting.states
            * setting.actions
            * max(setting.states, setting.objective.phases)
        )
        what = f"each plan samples {size:.2g} numbers"
        refuse_endless(size * 500, what, "use fewer states or models")

    def start(self, run: Run[Walker], world: World) -> None:
        run.posterior, run.planned = Posterior(run.sampler.seen), 0

    def explore(self, run: Run[Walker]) -> None:
        walker, horizon = run.sampler, run.objective.phases
        # Where a plan is dear, it is kept until there is a twentieth more experience.
        dear = self.models * walker.states**2 * walker.actions > 100_000
        if walker.mode == 0 and not (dear and walker.samples < 1.05 * run.planned):
            run.planned = walker.samples
            run.posterior.update(walker.seen, run.rng)
            policy = self.decide(run.posterior.action_values(run.rng, self.models, horizon))
            run.policy, run.controller, run.plans = (
                policy,
                Controller.following(policy),
                run.plans + 1,
            )
        walker.walk(run.controller, limit=horizon - walker.mode)
