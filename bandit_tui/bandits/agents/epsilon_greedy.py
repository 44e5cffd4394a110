from bandit_tui.arrays import Ints
from bandit_tui.bandits.agents.greedy import Greedy
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class EpsilonGreedy(Greedy, name="epsilon-greedy"):
    """Pulls any arm at random with probability epsilon, and is otherwise greedy.

    The random arm may be the greedy one. Sutton and Barto (2018), section 2.2.
    """

    short = "ε-greedy"
    headline = "epsilon"

    epsilon: float = param(
        0.1,
        low=0,
        high=1,
        sweep=[0, *(2.0**k for k in range(-7, 0))],
        help="The chance of pulling an arm at random",
    )

    def choose(self, m: Memory) -> Ints:
        return m.explore(super().choose(m), self.epsilon)


class DecayingEpsilon(Greedy, name="decaying-epsilon"):
    """Epsilon-greedy whose epsilon falls as 1 / t.

    With K arms, epsilon = min(1, scale * K / t). The paper writes the scale as c / d^2.
    Auer, Cesa-Bianchi and Fischer (2002), section 2.
    """

    short = "decaying ε"
    headline = "scale"

    scale: float = param(2.0, low=0, help="It explores at every step up to scale × arms, then less")

    def choose(self, m: Memory) -> Ints:
        epsilon = min(1, self.scale * m.arms / m.t)
        return m.explore(super().choose(m), epsilon)
