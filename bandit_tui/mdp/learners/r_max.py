"""R-max: count, mark as known, plan optimistically, and halt if the gap is small.

Rewards run from 0 to 1, so R_max is 1. `m` is the learner's memory, and the paper's m is
`m.needed`. The proof that sets it is in known_states.py.
"""

import math
from typing import Literal

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.mdp.known_states import KnownStates, M
from bandit_tui.mdp.planning import Models, Plan, evaluate, solve
from bandit_tui.params import param


class RMaxRule(KnownStates[M]):
    """The rule itself. E3 changes its `replan`, and factored R-max its `mark_known`."""

    def start(self, m: M) -> None:
        super().start(m)
        m.frozen = np.zeros(m.seen.tries.shape, bool)
        m.models, m.reward = Models(np.zeros_like(m.seen.counts), m.seen.successor), m.table()
        # A run halts once its `gap` is this small.
        m.margin = m.setting.goal.epsilon / 2 if self.halt else math.nan

    def act(self, m: M) -> Ints:
        """In an unknown state, the action that lacks the most samples. Elsewhere, the plan's."""
        if m.wander is None or not self.takes_turns:
            # There are no turns to take, or m is so large that they are drawn at random.
            return super().act(m)
        missing = m.rows(m.countdown, m.state)
        planned = m.plan[m.left - 1, m.state, m.run]
        return np.where(np.maximum.reduce(missing) > 0, m.best(missing), planned)

    def pause(self, m: M) -> None:
        """The walk counts every sample in `m.seen`, and pauses when a count reaches m."""
        changed = self.mark_known(m)
        runs = self.prepare_plans(m, changed)
        if len(runs):
            self.replan(m, runs, m.models.only(runs).packed())
            # It halts only in a known state, and by the full horizon whatever the steps left.
            m.gap = np.where(m.frozen.any(axis=1), m.upper - m.lower, np.inf)

    def mark_known(self, m: M) -> Bools:
        """Freeze the estimates of whatever has its m samples, and say which runs had any."""
        n, allowed = m.seen.tries, m.allowed[:, :, None]
        known = (n >= m.needed) | ~allowed
        if self.by_state:
            known = np.asarray(known.all(axis=1, keepdims=True))
        s, a, run = new = (known & allowed & ~m.frozen).nonzero()
        m.models.probability[s, a, :, run] = m.seen.counts[s, a, :, run] / n[new][:, None]
        m.reward[new] = m.seen.earned[new] / n[new]
        m.frozen[new] = True
        return np.bincount(run, minlength=m.runs) > 0

    def replan(self, m: M, runs: Ints, models: Models) -> None:
        """Plan as if the unknown paid R_max, and value that plan as if it paid nothing."""
        reward = m.reward[:, :, runs]
        policy, m.upper[:, runs] = self.best(m, runs, models, reward, unknown=1, guess=m.plan)
        m.lower[:, runs] = evaluate(models, reward, m.setting.objective, policy)
        m.plan[:, :, runs], m.values = policy, m.upper

    def best(
        self, m: M, runs: Ints, models: Models, reward: Floats | float, unknown: float, guess: Ints
    ) -> Plan:
        """The optimal plan if known pairs pay `reward`, and unknown ones `unknown` for ever."""
        # An unknown pair ends the process, and so pays 0 for ever. All rewards shift to match.
        shifted = np.where(m.frozen[:, :, runs], reward - unknown, 0) + m.tie_breaks[:, :, runs]
        policy, values = solve(models, shifted, m.setting.objective, guess[:, :, runs])
        return Plan(policy, values + unknown)


class RMax(RMaxRule, name="r-max"):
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
