from bandit_tui.mdp.building import MAX_STATES, Transition, from_outcomes
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import World
from bandit_tui.params import param


class Forest(World, name="forest"):
    """Wait for a forest to grow old and risk a fire, or cut it now.

    The example from the MDP toolbox of Chadès and others (2014).
    """

    arrows = "→×"

    states: int = param(
        3, low=2, high=MAX_STATES, sweep=(3, 4, 6, 8, 10, 12), step=1, help="Number of ages"
    )
    fire: float = param(0.1, low=0, high=1, step=0.05, help="The chance of a fire in one step")

    def build(self) -> Mdp:
        oldest, table = self.states - 1, []
        for age in range(self.states):
            if age == oldest:
                shade, timber = 4, 2
            else:
                shade, timber = 0, min(age, 1)
            older = min(age + 1, oldest)
            wait = [Transition(1 - self.fire, older, shade), Transition(self.fire, 0, shade)]
            cut = [Transition(1, 0, timber)]
            table.append([wait, cut])
        return from_outcomes(table)

    def action_name(self, action: int) -> str:
        return ("wait", "cut")[action]
