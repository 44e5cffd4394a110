import math
from typing import Any

import numpy as np

from bandit_tui.mdp.learner import Planner, Run, Setting, refuse_endless
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.world import World

_TOLERANCE = 1e-13


def _most_sweeps(objective: Objective) -> int:
    return objective.horizon or math.ceil(
        math.log(_TOLERANCE) / math.log(max(objective.gamma, 1e-99))
    )


class ValueIteration(Planner, name="value-iteration"):
    """Backs values up one step at a time, from the known model.

    W(s) = max over a of R(s, a) + gamma P(s, a) . W. With a horizon T it makes T sweeps. With a
    discount it goes on until MacQueen's limits on V* meet, not merely until the policy settles.
    Bellman (1957); Wiewiora (2004), section 4.
    """

    def check(self, world: World, setting: Setting) -> None:
        sweeps = _most_sweeps(setting.objective)
        work = sweeps * (world.model.chain.chance.size / 100 + 1000)
        refuse_endless(work, f"it may need {sweeps:,} sweeps", "use policy-iteration")

    def start(self, run: Run[Any], world: World) -> None:
        super().start(run, world)
        run.values = np.zeros(run.setting.states)
        run.rows = np.zeros((run.objective.phases, run.setting.states), np.intp)

    def step(self, run: Run[Any]) -> None:
        model, (horizon, gamma) = run.world.model, run.objective
        options = model.reward / run.objective.mass + gamma * model.chain.expect(run.values)
        change, run.values = options.max(axis=1) - run.values, options.max(axis=1)
        row = run.plans if horizon else 0
        run.rows[row], run.plans = options.argmax(axis=1), run.plans + 1
        run.policy, run.stage = run.rows[: row + 1], f"sweep {run.plans:,}"
        if horizon:
            run.lower, run.upper = run.values, run.values + (horizon - run.plans) / horizon
        else:
            tail = gamma / (1 - gamma)
            run.lower, run.upper = (run.values + tail * end for end in (change.min(), change.max()))
        if run.plans == _most_sweeps(run.objective) or (run.upper - run.lower).max() < _TOLERANCE:
            run.halted = True
