from bandit_tui.arrays import Floats
from bandit_tui.bandits.ridge import LinearAgent, RidgeMemory
from bandit_tui.params import param


class LinThompson(LinearAgent, name="lin-thompson"):
    """Draws each arm's mean in this context from its posterior, and pulls the highest.

    The draw is w.x + alpha * sqrt(x' A^-1 x) * z, with z standard normal, and A and w as in
    lin-ucb. That is the same as drawing weights from N(w, alpha^2 A^-1) and multiplying them by x.
    Agrawal and Goyal (2013), with a model for each arm.
    """

    short = "LinTS"
    headline = "alpha"
    score = "draw"

    alpha: float = param(
        1.0,
        low=0,
        step=0.25,
        sweep=[2.0**k for k in range(-4, 3)],
        help="Scale of the draws: the noise that it takes a reward to have",
    )

    def index(self, m: RidgeMemory) -> Floats:
        z = m.standard_normals()
        return self.predictions(m) + self.alpha * m.rewards.scale * m.model.widths(m.x) * z
