from bandit_tui.mdp.building import Transition
from bandit_tui.mdp.maze import Maze


class Cliff(Maze, name="cliff"):
    """The shortest way to the goal runs along a cliff. A step costs 1, and a fall costs 100.

    A fall leads back to the start, and the goal ends the episode.
    Sutton and Barto (2018), example 6.6.
    """

    @property
    def rows(self) -> list[str]:
        return ["............", "............", "............", "SCCCCCCCCCCG"]

    def outcomes(self, state: int, action: int) -> list[Transition]:
        next_state = self.neighbours[state][action]
        if self.cells[next_state] == "C":
            return [Transition(1, self.cells.index("S"), -100)]
        return [Transition(1, next_state, -1)]

    def is_terminal(self, cell: str) -> bool:
        # Nobody ever stands on the cliff, so there is nothing to learn or to choose there.
        return cell in "CG"

    @property
    def usual_horizon(self) -> int:
        # The way along the edge takes 13 steps, and the one farthest from it 17.
        return 30

    @property
    def usual_epsilon(self) -> float:
        # Rewards span 100, so over 30 steps this is a loss of 6. Missing the goal loses 17.
        return 0.002
