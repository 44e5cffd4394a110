from typing import ClassVar

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.posterior import Bayesian


class Psrl(Bayesian, name="psrl"):
    """Every T steps, draws one model from its posterior and follows that model's best policy.

    It never halts. Strens (2000); Osband, Russo and Van Roy (2013).
    """

    short: ClassVar[str] = "PSRL"

    def decide(self, values: Floats) -> Ints:
        policy: Ints = values[:, 0].argmax(axis=2)
        return policy
