from typing import ClassVar

from bandit_tui.mdp.method import Situation
from bandit_tui.mdp.planning import Plan, solve
from bandit_tui.mdp.posterior import Bayesian, draw_models
from bandit_tui.mdp.replanning import ScheduleMemory
from bandit_tui.pac.why import Why


class Psrl(Bayesian, name="psrl"):
    """For each episode, draws one model from its posterior and follows that model's best policy.

    It never halts. Strens (2000); Osband, Russo and Van Roy (2013).
    """

    short: ClassVar[str] = "PSRL"

    def decide(self, m: ScheduleMemory) -> Plan:
        models, reward = draw_models(m.seen.only(m.live), m.rng)
        return solve(models, reward, m.setting.objective)

    def why(self, at: Situation) -> Why:
        move = "It follows the best policy of one model, drawn from its posterior."
        return Why(move, super().why(at).stop)
