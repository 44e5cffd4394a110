from collections import deque
from typing import ClassVar

from bandit_tui.arrays import Floats
from bandit_tui.bandits.draws import normals
from bandit_tui.bandits.ridge import LinearAgent, RidgeMemory
from bandit_tui.params import param

# So many numbers are drawn ahead of their steps, since one large draw is quicker.
_DRAWS_AT_ONCE = 40_000


class LinThompson(LinearAgent, name="lin-thompson"):
    """Draws each arm's mean in this context from its posterior, and pulls the highest.

    The draw is w.x + alpha * sqrt(x' A^-1 x) * z, with z standard normal, and A and w as in
    lin-ucb. That is the same as drawing weights from N(w, alpha^2 A^-1) and multiplying them by x.
    Agrawal and Goyal (2013), with a model for each arm.
    """

    short: ClassVar[str] = "LinTS"
    headline: ClassVar[str] = "alpha"
    score: ClassVar[str] = "draw"

    alpha: float = param(
        1.0,
        low=0,
        step=0.25,
        sweep=[2.0**k for k in range(-4, 3)],
        help="Scale of the draws: the noise that it takes a reward to have",
    )

    def start(self, m: RidgeMemory) -> None:
        super().start(m)
        m.coming_draws = deque()

    def index(self, m: RidgeMemory) -> Floats:
        if not m.coming_draws:
            steps = min(64, max(1, _DRAWS_AT_ONCE // (m.arms * m.runs)))
            m.coming_draws.extend(normals(m.rng, steps, m.arms, m.runs).astype(float))
        z = m.coming_draws.popleft()
        return self.predictions(m) + self.alpha * m.rewards.scale * m.model.widths(m.x) * z
