import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Array, Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.confidence import SCALES, optimistic_plan, scale_remarks
from bandit_tui.mdp.epochs import EpochMemory, InEpochs
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.planning import Plan
from bandit_tui.mdp.world import World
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
    growth: ClassVar[float] = 1
    ends_on_return: ClassVar[bool] = True

    scale: float = param(1.0, low=0, sweep=SCALES, help="Times both radii; the paper's is 1")

    def plan(self, m: EpochMemory, runs: Ints) -> Plan:
        seen = m.seen.only(runs).packed()
        p_hat, r_hat = seen.estimate()
        n, t = np.maximum(seen.tries, 1), m.steps[runs] + 1
        log, width = np.log(2 * m.actions * t / m.setting.goal.delta), self.scale / np.sqrt(n)
        r_radius = width * np.sqrt(3.5 * (log + math.log(m.states)))
        p_radius = width * np.sqrt(14 * m.states * log)
        r_upper = np.where(seen.tries > 0, np.minimum(r_hat + r_radius, 1), 1)
        r_upper += m.tie_breaks[:, :, runs]
        return optimistic_plan(p_hat, r_upper, p_radius, m.setting.objective, m.values[:, runs])

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        return scale_remarks(self.scale, 0.05)

    why_it_moves = "It follows the best plausible model's policy until some count has doubled."

    def plan_seconds(self, world: World, setting: Setting, runs: int) -> float:
        each = forecasts.plan(world, setting, runs, 8 * world.model.size)
        return each * forecasts.growths(setting, 1)
