import math
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.memory import WalkMemory
from bandit_tui.mdp.method import Situation
from bandit_tui.mdp.optimism import optimistic_plan
from bandit_tui.mdp.replanning import Replanning, ScheduleMemory
from bandit_tui.pac.why import Why
from bandit_tui.params import param


class Ucrl2Memory(ScheduleMemory):
    # By (state, action, run): the count at which the run plans again.
    doubled: Floats


class Ucrl2(Replanning[Ucrl2Memory], name="ucrl2"):
    """Follows the best policy of the best plausible model, until some count has doubled.

    A pair with n samples may pay scale sqrt(3.5 ln(2 S A t / delta) / n) more than it has, and its
    transitions may move scale sqrt(14 S ln(2 A t / delta) / n) in L1. The paper's scale is 1. The
    paper plans for the average reward; this plans for the experiment's horizon or discount, and
    looks for a doubled count when its steps have grown by 2%, not after each step. It never halts.
    Jaksch, Ortner and Auer (2010).
    """

    short: ClassVar[str] = "UCRL2"
    memory_type: ClassVar[type[WalkMemory]] = Ucrl2Memory
    has_discount: ClassVar[bool] = True

    scale: float = param(0.05, low=0, step=0.01, help="Times both radii; the paper's is 1")

    def start(self, m: Ucrl2Memory) -> None:
        super().start(m)
        m.doubled = m.table()

    def replan(self, m: Ucrl2Memory) -> Ints:
        due = np.asarray((m.seen.tries >= m.doubled).any(axis=(0, 1)))
        if (runs := m.live[due[m.live]]).size:
            self._plan(m, runs)
        return m.answer[:, :, m.live]

    def _plan(self, m: Ucrl2Memory, runs: Ints) -> None:
        seen = m.seen.only(runs).packed()
        models, reward = seen.estimate()
        log = math.log(2 * m.actions * (m.t + 1) / m.setting.goal.delta)
        width = self.scale / np.sqrt(np.maximum(seen.tries, 1))
        richest = reward + width * math.sqrt(3.5 * (log + math.log(m.states)))
        richest = np.where(seen.tries > 0, np.minimum(richest, 1), 1) + m.tie_breaks[:, :, runs]
        radius = width * math.sqrt(14 * m.states * log)
        guess = np.nan_to_num(m.values[:, runs])
        plan = optimistic_plan(models, richest, radius, m.setting.objective, guess)
        m.answer[:, :, runs], m.values[:, runs] = plan
        m.doubled[:, :, runs] = np.maximum(2 * seen.tries, 1)

    def why(self, at: Situation) -> Why:
        move = "It follows the best plausible model's policy until some count has doubled."
        return Why(move, super().why(at).stop)
