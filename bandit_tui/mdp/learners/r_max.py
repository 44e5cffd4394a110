from typing import Literal

from bandit_tui.arrays import Ints
from bandit_tui.mdp.known_states import KnownStates, M
from bandit_tui.mdp.planning import Models, evaluate
from bandit_tui.params import param


class Optimistic(KnownStates[M]):
    """Follows the plan in which the unknown pays the most."""

    def replan(self, m: M, runs: Ints, models: Models) -> None:
        reward = m.reward[:, :, runs]
        policy, m.upper[:, runs] = self.best(m, runs, models, reward, unknown=1, guess=m.plan)
        m.plan[:, :, runs] = policy
        m.lower[:, runs] = evaluate(models, reward, m.setting.objective, policy)
        m.values = m.upper


class RMax(Optimistic, name="r-max"):
    """Treats unknown states as paying the most, and halts when that no longer matters.

    In an unknown state it takes turns among the actions until each has m samples, or draws them
    at random if m is over 1,000. In a known one it follows the optimistic plan. It halts once that
    plan's value is within epsilon / 2 of its value with unknown states paying nothing.
    Brafman and Tennenholtz (2002), in the halting form of Wiewiora (2004), section 8.1.
    """

    known: Literal["state", "pair"] = param(
        "state", help="Whether a state's actions become known together, or each on its own"
    )

    @property
    def by_state(self) -> bool:
        return self.known == "state"
