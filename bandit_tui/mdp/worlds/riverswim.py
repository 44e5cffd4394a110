from typing import Literal

import numpy as np

from bandit_tui.mdp.building import MAX_STATES, Transition, from_outcomes
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import World
from bandit_tui.params import param


class RiverSwim(World, name="riverswim"):
    """Drifting left is easy and pays little; the prize lies far to the right, against the current.

    The original is Strehl and Littman's (2004); the other is from Osband, Russo and Van Roy (2013).
    """

    arrows = "←→"

    variant: Literal["osband", "original"] = param("osband", help="Whose currents and rewards")
    states: int = param(
        6, low=2, high=MAX_STATES, sweep=(3, 4, 6, 8, 10, 12), step=1, help="Length of the river"
    )

    def build(self) -> Mdp:
        table = [[self._left(state), self._right(state)] for state in range(self.states)]
        if self.variant == "osband":
            return from_outcomes(table)
        starts = [1, min(2, self.states - 1)]
        return from_outcomes(table, np.bincount(starts, minlength=self.states) / 2)

    def _left(self, state: int) -> list[Transition]:
        if state > 0:
            return [Transition(1, state - 1)]
        return [Transition(1, 0, 0.005 if self.variant == "osband" else 5)]

    def _right(self, state: int) -> list[Transition]:
        back, ahead = state - 1, state + 1
        if self.variant == "osband":
            if state == 0:
                return [Transition(0.4, state), Transition(0.6, ahead)]
            if ahead == self.states:
                return [Transition(0.4, back, 1), Transition(0.6, state, 1)]
            return [Transition(0.05, back), Transition(0.6, state), Transition(0.35, ahead)]
        if state == 0:
            return [Transition(0.7, state), Transition(0.3, ahead)]
        if ahead == self.states:
            return [Transition(0.7, back), Transition(0.3, state, 10_000)]
        return [Transition(0.1, back), Transition(0.6, state), Transition(0.3, ahead)]

    def action_name(self, action: int) -> str:
        return ("left", "right")[action]
