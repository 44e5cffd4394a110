from bandit_tui.arrays import Ints, softmax
from bandit_tui.bandits.agents.greedy import Greedy
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class Softmax(Greedy, name="softmax"):
    """Pulls each arm with a chance in proportion to exp(estimate / temperature).

    Also called Boltzmann exploration. Estimates are kept as by greedy, and bounded rewards count
    as 0 to 1. Luce (1959); Sutton and Barto (1998), section 2.3.
    """

    headline = "temperature"
    score = "chance"

    temperature: float = param(0.1, low=1e-12, help="Low is nearly greedy, high nearly uniform")

    def choose(self, m: Memory) -> Ints:
        return m.sample(softmax(m.estimate / (self.temperature * m.rewards.scale)))
