"""The objective, epsilon and runs that suit a world, for when an experiment names none."""

import math
from collections.abc import Sequence
from contextlib import suppress

from bandit_tui.components import Component
from bandit_tui.errors import InputError
from bandit_tui.mdp.known_states import KnownStates
from bandit_tui.mdp.learner import Learner
from bandit_tui.mdp.method import MdpMethod, Setting
from bandit_tui.mdp.model import AVERAGE, Objective
from bandit_tui.mdp.truth import truth_of
from bandit_tui.mdp.world import World

# What a method may take on one core, if the experiment leaves its size open.
USUAL_SECONDS = 8


def usual_runs(world: World, method: MdpMethod, setting: Setting) -> int:
    """100, or fewer where so many would keep the user waiting."""
    for runs in (100, 50, 20, 10, 5, 2):
        if method.seconds(world, setting, runs) <= USUAL_SECONDS:
            return runs
    return 1


def only_learn(methods: Sequence[Component]) -> bool:
    """Whether all are learners that neither halt nor certify."""
    return all(isinstance(method, Learner) and method.guarantee == "none" for method in methods)


def usual_objective(world: World, methods: Sequence[MdpMethod], may_average: bool) -> Objective:
    # An m that is left out comes from a proof, which needs a horizon or a discount.
    needs_proof = any(isinstance(method, KnownStates) and not method.m for method in methods)
    if may_average and world.known and only_learn(methods) and not needs_proof:
        # A world whose gain depends on the start has no average.
        with suppress(InputError):
            return truth_of(world.model, AVERAGE).objective
    if all(method.has_horizon for method in methods):
        return Objective(world.usual_horizon)
    return Objective(None, 0.95)


def usual_epsilon(world: World, objective: Objective) -> float:
    """The world's own, unless any policy would meet that at the start.

    Then it is a round number no more than half of what the worst policy loses there.
    """
    if not world.known:
        return world.usual_epsilon
    at_stake = float(truth_of(world.model, objective).at_stake[world.model.start > 0].max())
    if at_stake > world.usual_epsilon or at_stake < 1e-12:
        return world.usual_epsilon
    power = math.floor(math.log10(at_stake / 2))
    return max(
        e for e in (float(f"{digit}e{power}") for digit in (1, 2, 5)) if e <= at_stake / 1.99
    )
