import math
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.method import Situation
from bandit_tui.mdp.planning import backward
from bandit_tui.mdp.replanning import Replanning, ScheduleMemory
from bandit_tui.pac.why import Why
from bandit_tui.params import param


class Ucbvi(Replanning, name="ucbvi"):
    """Value iteration on the estimated model, with a bonus for pairs that have few samples.

    Q(s, a) = r + P V + scale 7 H L / sqrt(n), where L = ln(5 S A T / delta), T is the budget and V
    is at most H. The paper's scale is 1, which learns nothing in 5,000 steps. Unlike the paper, it
    estimates the rewards too, lets Q rise from one plan to the next, and plans again when its steps
    have grown by 2%. It never halts. UCBVI-CH of Azar, Osband and Munos (2017).
    """

    short: ClassVar[str] = "UCBVI"

    scale: float = param(3e-4, low=0, step=1e-4, help="Times the bonus; the paper's is 1")

    def replan(self, m: ScheduleMemory) -> Ints:
        seen, goal, horizon = m.seen.only(m.live), m.setting.goal, m.setting.objective.phases
        models, reward = seen.estimate()
        log = math.log(5 * m.states * m.actions * goal.budget / goal.delta)
        bonus = self.scale * 7 * horizon * log / np.sqrt(np.maximum(seen.tries, 1))
        # An untried action comes before any other.
        hoped = np.where(seen.tries > 0, reward, horizon + 2) + bonus + m.tie_breaks[:, :, m.live]

        def worth(later: Floats) -> Floats:
            return np.asarray(hoped + models.expect(np.minimum(later, horizon)))

        policy, values = backward(worth, (m.states, len(m.live)), horizon)
        m.answer[:, :, m.live], m.values[:, m.live] = policy, np.minimum(values, 1)
        return policy

    def why(self, at: Situation) -> Why:
        move = "It follows the best plan in its model, with a bonus for rarely tried actions."
        return Why(move, super().why(at).stop)
