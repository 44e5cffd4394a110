"""The exact values that learners are scored against, and never see."""

from functools import cached_property, lru_cache

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp import exact, planning
from bandit_tui.mdp.model import NEARLY_AVERAGE, Mdp, Objective


class Truth:
    def __init__(self, model: Mdp, objective: Objective) -> None:
        self.model, self.objective = model, objective
        if objective.average:
            self.long_run = exact.best_average(model)
            self._best = exact.Values(*np.outer([self.long_run.gain, 0], np.ones(len(model.start))))
        else:
            self._best = exact.optimum(model.chain, model.excess, objective)
        # V*, on the scale of 0 to 1.
        self.values = model.as_values(self._best.returns, objective)

    @property
    def gain(self) -> float:
        """The best long-run reward per step, in the world's own units."""
        return self.long_run.gain + self.model.origin

    @cached_property
    def at_stake(self) -> Floats:
        """For each state, how far the worst policy's value is below V*."""
        model, objective = self.model, self.objective
        if objective.average:
            # The worst policy's gain may depend on the start, even where the best one's does not.
            policy, _ = exact.best_policy(model.chain, -model.excess, NEARLY_AVERAGE)
            return self.loss(policy[:, :, None])[:, 0]
        worst = -exact.optimum(model.chain, -model.excess, objective).returns
        return (self._best.returns - worst) / (objective.effective_horizon * model.span)

    @cached_property
    def gaps(self) -> Floats:
        """V* - Q* in the world's own units, shaped (steps left - 1, state, action).

        This is the regret of one step. Its sum over an episode has the mean V* - V^policy.
        """
        chain, reward, objective = self.model.chain, self.model.excess, self.objective
        if objective.average:
            return self.long_run.gaps[None]
        if not objective.horizon:
            return exact.gaps(chain, reward, objective.gamma, self._best)[None]
        gaps = np.empty((objective.horizon, *reward.shape))
        for row, later in enumerate(exact.values_by_steps_left(chain, reward, objective.horizon)):
            gaps[row] = exact.gaps(chain, reward, 1, later)
        return gaps

    @cached_property
    def return_limits(self) -> tuple[float, float]:
        """The lowest and the highest return that one episode could bring, with any luck."""
        model, chain = self.model, self.model.chain
        possible = chain.probability > 0
        lowest, highest = np.zeros((2, chain.states))
        for _ in range(self.objective.phases):
            gains = model.paid + chain.at_successors(lowest)
            lowest = np.where(possible, gains, np.inf).min((1, 2))
            gains = model.paid + chain.at_successors(highest)
            highest = np.where(possible, gains, -np.inf).max((1, 2))
        return float(lowest[model.start > 0].min()), float(highest[model.start > 0].max())

    def loss(self, policy: Ints) -> Floats:
        """V* - V^policy from 0 to 1, by (state, run), for policies shaped (row, state, run)."""
        chain = self.model.chain
        models = planning.Models(chain.probability[..., None], chain.successor)
        lost = planning.evaluate(models, self.gaps[..., None], self.objective, policy)
        if self.objective.average:
            # Averaging once more removes what a policy loses only on its way.
            on_the_way = lost
            lost = planning.evaluate(models, lost[:, None], self.objective, policy)
            # A lasting loss is left as it was. What has shrunk this far was passing, or rounding.
            lost[lost < 0.01 * on_the_way + 1e-10 * on_the_way.max(axis=0)] = 0
        return np.maximum(lost, 0) / self.model.span


@lru_cache(maxsize=4)
def truth_of(model: Mdp, objective: Objective) -> Truth:
    return Truth(model, objective)
