from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.epochs import EpochMemory, InEpochs
from bandit_tui.mdp.method import Setting, Situation
from bandit_tui.mdp.planning import Plan, solve
from bandit_tui.mdp.world import World
from bandit_tui.pac.why import Why


class Glie(InEpochs, name="glie"):
    """Greedy in the limit, with infinite exploration. It never halts.

    It acts at random with chance 1 / sqrt(visits to the state), and otherwise greedily on the plain
    estimated model. It converges only in the limit, and only if it can reach every state.
    It plans again once some count has grown by a tenth.
    Singh, Jaakkola, Littman and Szepesvári (2000); Wiewiora (2004), section 1.1.
    """

    short: ClassVar[str] = "GLIE"
    growth: ClassVar[float] = 0.1

    def start(self, m: EpochMemory) -> None:
        super().start(m)
        m.wander = m.table()

    def plan(self, m: EpochMemory, runs: Ints) -> Plan:
        assert m.wander is not None
        seen = m.seen.only(runs).packed()
        # Explore: the actions share a chance of 1 / sqrt(visits), counting the one to come.
        uniform = m.allowed / m.allowed.sum(axis=1, keepdims=True)
        visits = seen.tries.sum(axis=1, keepdims=True)
        m.wander[:, :, runs] = uniform[:, :, None] / np.sqrt(visits + 1)
        # Otherwise act greedily on the estimated model.
        p_hat, r_hat = seen.estimate()
        return solve(p_hat, r_hat + m.tie_breaks[:, :, runs], m.setting.objective)

    def why(self, at: Situation) -> Why:
        chance = 1 / np.sqrt(at.now.visits[at.now.state] + 1)
        move = f"It acts greedily, but in {at.here} at random with chance about {chance:.2g}."
        return Why(move, super().why(at).stop)

    def plan_seconds(self, world: World, setting: Setting, runs: int) -> float:
        each = forecasts.plan(world, setting, runs, world.model.size)
        return 1.5 * each * forecasts.growths(setting, self.growth)
