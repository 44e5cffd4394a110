from bandit_tui.arrays import Floats
from bandit_tui.bandits.ridge import LinearAgent, RidgeMemory
from bandit_tui.params import param


class LinUcb(LinearAgent, name="lin-ucb"):
    """Predicts each arm's reward from the context, and adds a bonus for what it cannot yet tell.

    Pulls the highest w.x + alpha * sqrt(x' A^-1 x). For each arm, A = ridge * I + the sum of x x',
    and w = A^-1 (the sum of r x). Li, Chu, Langford and Schapire (2010), algorithm 1.
    """

    short = "LinUCB"
    headline = "alpha"

    alpha: float = param(
        1.0,
        low=0,
        step=0.25,
        sweep=[2.0**k for k in range(-4, 3)],
        help="Weight of the exploration bonus",
    )

    def index(self, m: RidgeMemory) -> Floats:
        return self.predictions(m) + self.alpha * m.rewards.scale * m.model.widths(m.x)
