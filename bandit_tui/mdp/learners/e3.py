from typing import ClassVar

import numpy as np

from bandit_tui.mdp.knowing import Knowing
from bandit_tui.mdp.learner import Run
from bandit_tui.mdp.walker import Controller, Walker


class E3(Knowing, name="e3"):
    """Plans twice, to explore and to exploit, and switches between the two explicitly.

    States become known as in R-max. The exploration plan maximises time in unknown states. Where
    that is worth less than epsilon / 2 it halts with the exploitation plan; elsewhere it explores
    for T steps, or until an unknown state. Kearns and Singh (2002).
    """

    short: ClassVar[str] = "E3"

    def plan(self, run: Run[Walker]) -> Controller:
        exploit, run.lower = self.best(run, run.reward, unknown=0)
        explore, reach = self.best(run, 0, unknown=1)
        run.policy, run.upper = exploit, run.lower + reach
        run.calm = reach < run.goal.epsilon / 2
        # The first T modes explore and the next T exploit. Mode 0 makes the choice.
        phases = len(exploit)
        actions = np.vstack([explore[::-1], exploit[::-1]])
        then = np.repeat(np.arange(1, 2 * phases + 1)[:, None], len(reach), axis=1)
        then[phases - 1 :: phases] = 0
        actions[0, run.calm], then[0, run.calm] = actions[phases, run.calm], then[phases, run.calm]
        then[:, ~run.frozen[:, 0]] = 0
        return Controller(actions, then)

    def explore(self, run: Run[Walker]) -> None:
        super().explore(run)
        state, mode = run.sampler.state, run.sampler.mode
        exploiting = mode >= run.objective.phases if mode else run.calm[state]
        run.stage = "EXPLOIT" if exploiting else "EXPLORE" if run.frozen[state, 0] else "WANDER"
