from typing import ClassVar

import numpy as np

from bandit_tui.mdp.learner import Replanning, Run
from bandit_tui.mdp.planning import solve
from bandit_tui.mdp.walker import Controller, Walker


class Glie(Replanning, name="glie"):
    """Greedy in the limit, with infinite exploration. It never halts.

    It acts at random with chance 1 / sqrt(visits to the state), and otherwise greedily on the plain
    estimated model. It converges only in the limit, and only if all states communicate.
    Singh, Jaakkola, Littman and Szepesvári (2000); Wiewiora (2004), section 1.1.
    """

    short: ClassVar[str] = "GLIE"

    def plan(self, run: Run[Walker]) -> Controller:
        seen = run.sampler.seen
        run.policy = solve(*seen.estimate(), run.objective).policy
        return Controller.following(run.policy, noise=1 / np.sqrt(seen.tries.sum(axis=1) + 1))
