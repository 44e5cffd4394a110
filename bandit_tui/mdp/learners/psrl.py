import math
from typing import ClassVar

from bandit_tui.arrays import Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.epochs import EpochMemory, InEpochs
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.planning import Plan, backward, solve
from bandit_tui.mdp.posterior import draw_expectation, draw_rewards, draw_transitions, drawn_numbers
from bandit_tui.mdp.world import World


class Psrl(InEpochs, name="psrl"):
    """For each episode, draws one model from its posterior and follows that model's best policy.

    For the average reward, it follows each model for one step longer than the last. It never
    halts. Strens (2000); Osband, Russo and Van Roy (2013); Ouyang, Gagrani, Nayyar and Jain (2017).
    """

    short: ClassVar[str] = "PSRL"
    plans_each_episode: ClassVar[bool] = True

    def plan(self, m: EpochMemory, runs: Ints) -> Plan:
        seen = m.seen.only(runs)
        reward = draw_rewards(seen, m.rng) + m.tie_breaks[:, :, runs]
        if m.average:
            m.until[runs] = m.steps[runs] + m.epochs[runs]
            return solve(draw_transitions(seen, m.rng), reward, m.setting.objective)
        expect = draw_expectation(seen, m.rng)
        return backward(lambda later: reward + expect(later), (m.states, len(runs)), len(m.plan))

    why_it_moves = "It follows the best policy of one model, drawn from its posterior."

    def numbers_per_run(self, world: World, setting: Setting) -> int:
        return max(super().numbers_per_run(world, setting), self._drawn(world, setting))

    def _drawn(self, world: World, setting: Setting) -> int:
        if setting.objective.average:
            return setting.states**2 * setting.actions
        return drawn_numbers(world, setting)

    def plan_seconds(self, world: World, setting: Setting, runs: int) -> float:
        numbers = self._drawn(world, setting)
        each = forecasts.draw(numbers * runs) + forecasts.plan(world, setting, runs, numbers)
        if setting.objective.average:
            return each * math.sqrt(2 * setting.goal.budget)
        return each * forecasts.episodes(world, setting)
