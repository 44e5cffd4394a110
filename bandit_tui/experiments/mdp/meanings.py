"""What the colours of a world can stand for, on the screen and in a figure alike."""

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.experiments.view_settings import Colours
from bandit_tui.mdp.known_states import KnownStates
from bandit_tui.mdp.method import MdpMethod, MdpSnapshot
from bandit_tui.mdp.planner import Planner
from bandit_tui.mdp.world import World


def colour_meanings(world: World, method: MdpMethod, last: MdpSnapshot) -> list[Colours]:
    """What the method has to show by its last snapshot, beginning with what suits it best."""
    if isinstance(method, Planner):
        return ["value", "error"]
    knows_states = isinstance(method, KnownStates)
    choices: list[Colours] = ["known", "visits"] if knows_states else ["visits", "known"]
    if np.isfinite(own_values(last)).any():
        choices.append("value")
        if world.known:
            choices.append("error")
    return choices


def own_values(now: MdpSnapshot) -> Floats:
    """What the method takes each state to be worth: its estimate, or else one of its limits."""
    for values in (now.estimate, now.lower):
        if np.isfinite(values).any():
            return values
    return now.upper


def amounts_of(colours: Colours, now: MdpSnapshot, best: Floats) -> Floats:
    """By state, the number that its colour stands for. `best` is V*."""
    if colours == "known":
        return now.known
    if colours == "visits":
        return now.visits
    if colours == "value":
        return own_values(now)
    return np.abs(own_values(now) - best)
