import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Array, Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.epochs import EpochMemory, InEpochs, grown
from bandit_tui.mdp.method import Setting, Situation
from bandit_tui.mdp.optimism import SCALES, optimistic_plan, scale_remarks
from bandit_tui.mdp.planning import Plan
from bandit_tui.mdp.world import World
from bandit_tui.pac.why import Why
from bandit_tui.params import param


class Ucrl2(InEpochs, name="ucrl2"):
    """Follows the best policy of the best plausible model, until some count has doubled.

    It plans again before it would take a pair whose count has doubled since the last plan.
    A pair with n samples may pay scale sqrt(3.5 ln(2 S A t / delta) / n) more than it has, and its
    transitions may move scale sqrt(14 S ln(2 A t / delta) / n) in L1. The paper plans for the
    average reward; this also plans for a horizon or a discount. It never halts.
    Jaksch, Ortner and Auer (2010).
    """

    short: ClassVar[str] = "UCRL2"
    has_discount: ClassVar[bool] = True
    ends_on_return: ClassVar[bool] = True

    scale: float = param(1.0, low=0, sweep=SCALES, help="Times both radii; the paper's is 1")

    def start(self, m: EpochMemory) -> None:
        super().start(m)
        m.enough = m.table()

    def plan(self, m: EpochMemory, runs: Ints) -> Plan:
        assert m.enough is not None
        seen = m.seen.only(runs).packed()
        m.enough[:, :, runs] = grown(seen.tries, 1)
        models, reward = seen.estimate()
        log = np.log(2 * m.actions * (m.steps[runs] + 1) / m.setting.goal.delta)
        width = self.scale / np.sqrt(np.maximum(seen.tries, 1))
        richest = reward + width * np.sqrt(3.5 * (log + math.log(m.states)))
        richest = np.where(seen.tries > 0, np.minimum(richest, 1), 1) + m.tie_breaks[:, :, runs]
        radius = width * np.sqrt(14 * m.states * log)
        guess = np.nan_to_num(m.values[:, runs])
        return optimistic_plan(models, richest, radius, m.setting.objective, guess)

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        return scale_remarks(self.scale, 0.05)

    def plan_seconds(self, world: World, setting: Setting, runs: int) -> float:
        each = forecasts.plan(world, setting, runs, 8 * world.model.chain.probability.size)
        return each * forecasts.growths(setting, 1)

    def why(self, at: Situation) -> Why:
        move = "It follows the best plausible model's policy until some count has doubled."
        return Why(move, super().why(at).stop)
