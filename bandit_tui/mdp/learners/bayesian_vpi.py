from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.epochs import EpochMemory, InEpochs
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.planning import Plan, greedy
from bandit_tui.mdp.posterior import draw_expectation, draw_rewards, drawn_numbers
from bandit_tui.mdp.world import World
from bandit_tui.params import param


def information_value(q: Floats) -> Floats:
    """From samples of Q shaped (state, action, sample, run), what learning each Q would gain."""
    mean = q.mean(axis=2)
    leader, first = greedy(mean)
    leads = np.arange(q.shape[1])[:, None] == leader[:, None]
    second = np.where(leads, -np.inf, mean).max(axis=1)
    gains = np.where(leads[:, :, None], second[:, None, None] - q, q - first[:, None, None])
    return np.asarray(np.maximum(gains, 0).mean(axis=2))


class BayesianVpi(InEpochs, name="bayesian-vpi"):
    """Adds to each action's mean value what learning its true value would gain.

    For each episode it solves some models drawn from its posterior. With q1 >= q2 the two best mean
    values, the leader's gain is the mean of max(q2 - Q, 0), and another's of max(Q - q1, 0). It
    never halts. Dearden, Friedman and Andre (1999).
    """

    plans_each_episode: ClassVar[bool] = True

    samples: int = param(20, low=2, high=1000, help="Models drawn from the posterior for each plan")

    def plan(self, m: EpochMemory, runs: Ints) -> Plan:
        horizon = m.horizon or 1
        # Each sample is solved as if it were a run of its own.
        seen = m.seen.only(np.tile(runs, self.samples))
        expect = draw_expectation(seen, m.rng)
        # Minus infinity would not do for a barred action, since values are subtracted.
        reward = np.where(m.allowed[:, :, None], draw_rewards(seen, m.rng), -1e9)
        policy = np.empty((horizon, m.states, len(runs)), np.int16)
        v = np.zeros_like(reward[:, 0])
        for row in range(horizon):
            q = reward + expect(v)
            v = q.max(axis=1)
            q = q.reshape(m.states, m.actions, self.samples, len(runs))
            if row == horizon - 1 or not m.average:
                policy[row], _ = greedy(q.mean(axis=2) + information_value(q))
        return Plan(policy, q.mean(axis=2).max(axis=1) / horizon)

    why_it_moves = "It takes the action with the best mean value plus value of information."

    def numbers_per_run(self, world: World, setting: Setting) -> int:
        drawn = self.samples * max(drawn_numbers(world, setting), world.model.size)
        return max(super().numbers_per_run(world, setting), drawn)

    def plan_seconds(self, world: World, setting: Setting, runs: int) -> float:
        numbers = drawn_numbers(world, setting) * self.samples * runs
        each = forecasts.draw(numbers) + 2 * forecasts.backward(world, setting, numbers)
        return each * forecasts.episodes(world, setting)
