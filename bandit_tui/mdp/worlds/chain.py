from bandit_tui.mdp.building import MAX_STATES, Transition, from_outcomes
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import World
from bandit_tui.params import param


class ChainWorld(World, name="chain"):
    """Going back to the start pays 2; staying at the far end pays 10.

    Dearden, Friedman and Russell (1998); Strens (2000).
    """

    arrows = "→←"

    states: int = param(
        5, low=2, high=MAX_STATES, sweep=(3, 4, 6, 8, 10, 12), step=1, help="Length of the chain"
    )
    slip: float = param(0.2, low=0, high=1, step=0.05, help="The chance that the actions swap")

    def build(self) -> Mdp:
        last, table = self.states - 1, []
        for state in range(self.states):
            ahead, prize = min(state + 1, last), 10 if state == last else 0
            forward = [Transition(1 - self.slip, ahead, prize), Transition(self.slip, 0, 2)]
            back = [Transition(self.slip, ahead, prize), Transition(1 - self.slip, 0, 2)]
            table.append([forward, back])
        return from_outcomes(table)

    def action_name(self, action: int) -> str:
        return ("forward", "back")[action]
