from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Ints
from bandit_tui.mdp.method import Situation
from bandit_tui.mdp.planning import solve
from bandit_tui.mdp.replanning import Replanning, ScheduleMemory
from bandit_tui.pac.why import Why


class Glie(Replanning, name="glie"):
    """Greedy in the limit, with infinite exploration. It never halts.

    It acts at random with chance 1 / sqrt(visits to the state), and otherwise greedily on the plain
    estimated model. It converges only in the limit, and only if it can reach every state.
    Singh, Jaakkola, Littman and Szepesvári (2000); Wiewiora (2004), section 1.1.
    """

    short: ClassVar[str] = "GLIE"

    def growth(self, m: ScheduleMemory) -> float:
        return 0.1

    def replan(self, m: ScheduleMemory) -> Ints:
        models, reward = m.seen.only(m.live).estimate()
        policy, m.values[:, m.live] = solve(
            models, reward + m.tie_breaks[:, :, m.live], m.setting.objective
        )
        m.answer[:, :, m.live] = policy
        visits = m.seen.tries.sum(axis=1, keepdims=True)
        m.wander = m.table(1 / m.actions) / np.sqrt(visits + 1)
        return policy

    def why(self, at: Situation) -> Why:
        chance = 1 / np.sqrt(at.now.visits[at.now.state] + 1)
        move = f"It acts greedily, but in {at.here} at random with chance about {chance:.2g}."
        return Why(move, super().why(at).stop)
