"""Checks on what a user's learner returns. Built-in ones are spared the cost."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from bandit_tui.arrays import Ints
from bandit_tui.bandits.guards import fault, protect
from bandit_tui.mdp.memory import WalkMemory

if TYPE_CHECKING:
    from bandit_tui.mdp.learner import Learner

M = TypeVar("M", bound=WalkMemory)
# What the walk tells a learner, and the methods that it relies on.
_READ_ONLY = {"setting", "states", "actions", "runs", "horizon", "gamma", "low", "high", "starts"}
_READ_ONLY |= {"seen", "run", "live", "t", "state", "action", "left", "fresh", "coin", "dice"}
_READ_ONLY |= {"allowed", "bars", "choosing_in", "average"}
_READ_ONLY |= {"_action_places", *vars(WalkMemory)}
# The screen shows these as a certificate, so only a learner that claims one may set them.
_CERTIFICATE = {"known", "upper", "lower", "gap", "margin"}


def protect_memory(learner: "Learner[M]", m: M) -> None:
    protect(m, "m", _READ_ONLY | _CERTIFICATE if learner.guarantee == "none" else _READ_ONLY)


def checked_act(learner: "Learner[M]") -> Callable[[M], Ints]:
    def act(m: M) -> Ints:
        try:
            action = np.asarray(learner.act(m))
        except FloatingPointError:
            raise fault(learner, f"at step {m.t + 1}, a score is NaN", "act") from None
        if action.shape != (m.runs,) or action.dtype.kind not in "iu":
            found = f"{action.dtype} shaped {action.shape}"
            raise fault(learner, f"it must return an integer for each run, not {found}", "act")
        _check_range(learner, m, action, "act")
        return action.astype(np.intp)

    return act


def checked_policy(learner: "Learner[M]", m: M) -> Ints:
    """It may leave out the first axis, if its policy ignores the steps left."""
    policy = np.asarray(learner.policy(m))
    shape = (m.setting.objective.phases, m.states, m.runs)
    if policy.shape not in (shape, shape[1:]) or policy.dtype.kind not in "iu":
        cause = f"it must return integers shaped {shape[1:]} or {shape}, not {policy.shape}"
        raise fault(learner, cause, "policy")
    _check_range(learner, m, policy, "policy")
    return np.broadcast_to(policy, shape)


def _check_range(learner: "Learner[M]", m: M, actions: Ints, method: str) -> None:
    if (bad := actions[(actions < 0) | (actions >= m.actions)]).size:
        cause = f"it chose action {bad[0]}; actions run from 0 to {m.actions - 1}"
        raise fault(learner, cause, method, "act")
