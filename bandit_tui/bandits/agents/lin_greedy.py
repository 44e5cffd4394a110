from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.ridge import LinearAgent, RidgeMemory
from bandit_tui.params import param


class LinGreedy(LinearAgent, name="lin-greedy"):
    """Pulls the arm with the highest prediction, or any arm at random with probability epsilon.

    The prediction is w.x, with w as in lin-ucb. Where contexts vary enough, they do the exploring,
    and epsilon = 0 can do well: Bastani, Bayati and Khosravi (2021).
    """

    short = "LinGreedy"
    headline = "epsilon"
    score = "prediction"

    epsilon: float = param(
        0.1,
        low=0,
        high=1,
        sweep=[0, *(2.0**k for k in range(-7, 0))],
        help="The chance of pulling an arm at random",
    )

    def index(self, m: RidgeMemory) -> Floats:
        return self.predictions(m)

    def choose(self, m: RidgeMemory) -> Ints:
        return m.explore(super().choose(m), self.epsilon)
