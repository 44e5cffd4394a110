from typing import Literal

from bandit_tui.mdp.knowing import Knowing
from bandit_tui.mdp.learner import Run
from bandit_tui.mdp.planning import evaluate
from bandit_tui.mdp.walker import Controller, Walker
from bandit_tui.params import param


class Optimistic(Knowing):
    """Follows the plan in which the unknown pays the most."""

    def plan(self, run: Run[Walker]) -> Controller:
        policy, run.upper = self.best(run, run.reward, unknown=1)
        run.policy, run.lower = policy, evaluate(run.chain, run.reward, run.objective, policy)
        return Controller.following(policy)


class RMax(Optimistic, name="r-max"):
    """Treats unknown states as paying the most, and halts when that no longer matters.

    In an unknown state it takes the least-tried action, until each has m samples. In a known one
    it follows the optimistic plan, and halts if that plan's value is within epsilon / 2 of its
    value with unknown states paying nothing. The claim is about the state where it halts.
    Brafman and Tennenholtz (2002), in the halting form of Wiewiora (2004), section 8.1.
    """

    known: Literal["state", "pair"] = param(
        "state", help="Whether a state's actions become known together, or each on its own"
    )

    @property
    def by_state(self) -> bool:
        return self.known == "state"
