import math

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import OptimisticAgent
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class DiscountedUcb(OptimisticAgent, name="discounted-ucb"):
    """UCB whose every count fades at each step, for arms that change.

    With discounted counts N and means Q, the index is Q + 2B sqrt(xi ln(sum N) / N). B is the range
    of the rewards, or twice the noise. Kocsis and Szepesvári (2006); Garivier and Moulines (2011).
    """

    short = "discounted UCB"
    headline = "discount"

    discount: float = param(
        0.99,
        above=0,
        high=1,
        step=0.005,
        sweep=(0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999),
        help="The share of each count that survives a step",
    )
    xi: float = param(0.6, low=0, step=0.1, help="Weight of the bonus; the proof needs over 0.5")

    def index(self, m: Memory) -> Floats:
        # The counts have the same sum in every run.
        level = self.xi * math.log(max(1, m.count[:, 0].sum()))
        return m.estimate + 2 * m.rewards.span * np.sqrt(level / np.maximum(m.count, 1e-250))

    def learn(self, m: Memory, reward: Floats) -> None:
        m.count *= self.discount
        count = m.add(m.count, 1)
        m.add(m.estimate, (reward - m.pulled(m.estimate)) / count)
