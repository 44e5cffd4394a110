from typing import ClassVar

import numpy as np

from bandit_tui.mdp.confidence import Sets
from bandit_tui.mdp.learner import Replanning, Run
from bandit_tui.mdp.walker import STOP, Controller, Walker


class IntervalHalting(Replanning, name="interval-halting"):
    """Explores by upper confidence limits, and halts when the lower ones have caught up.

    KL confidence sets give U >= V* and L <= the value of the policy that is greedy on L. It
    follows the policy that is greedy on U, and returns L's once U - L <= epsilon where it stands.
    This is the method that Wiewiora (2004), section 9.1, hopes for, after Strehl and Littman
    (2004). Its proof is our own and has not been peer-reviewed.
    """

    counts_visits: ClassVar[bool] = False

    @property
    def guarantee(self) -> str:
        return "proven"

    def plan(self, run: Run[Walker]) -> Controller:
        sets = Sets(run.sampler.seen, run.goal.delta)
        (bold, run.upper), (run.policy, run.lower) = sets.plans(run.objective.phases)
        run.margin = run.goal.epsilon
        run.known = np.minimum(1, run.margin / np.maximum(run.upper - run.lower, 1e-300))
        run.settled = run.upper - run.lower <= run.margin
        controller = Controller.following(bold)
        controller.actions[:, run.settled] = STOP
        return controller

    def explore(self, run: Run[Walker]) -> None:
        super().explore(run)
        if run.settled[run.sampler.state]:
            run.halted = True
