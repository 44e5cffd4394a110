from bandit_tui.mdp.building import Transition, from_outcomes
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import World

_HUB = 0
# By room: the chance of getting in, and what a step inside pays.
_DOORS = {1: 1, 2: 0.15, 3: 0.1, 4: 0.05, 5: 0.03, 6: 0.01}
_PRIZES = {1: 50, 2: 133, 3: 300, 4: 800, 5: 1660, 6: 6000}


class SixArms(World, name="six-arms"):
    """A hub with six rooms: the harder a room is to enter, the more it pays.

    Strehl and Littman (2004).
    """

    def build(self) -> Mdp:
        table = [
            [[Transition(1 - door, _HUB), Transition(door, room)] for room, door in _DOORS.items()]
        ]
        for room, prize in _PRIZES.items():
            staying = [0, 1, 2, 3, 5] if room == 1 else [room - 1]
            stay, leave = [Transition(1, room, prize)], [Transition(1, _HUB)]
            table.append([stay if action in staying else leave for action in range(6)])
        return from_outcomes(table)

    def state_name(self, state: int) -> str:
        return "hub" if state == _HUB else str(state)
