import math

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import OptimisticAgent
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class RobustUcbMemory(Memory):
    # The mean of each block of rewards, shaped (arms * runs, blocks), with a row for each cell.
    block_means: Floats


class RobustUcb(OptimisticAgent[RobustUcbMemory], name="robust-ucb"):
    """UCB on a median of means, which a few wild rewards cannot move far.

    An arm's rewards are dealt into blocks in turn, and M is the median of the blocks' means. It
    fills every block once, then pulls the highest M + c (ln t / N)^(1 - 1 / moment). Bubeck,
    Cesa-Bianchi and Lugosi (2013). Their proof needs about 16 ln t blocks, and c near 20 standard
    deviations. Here the blocks are fixed, so that memory is flat, and c is that of ucb.
    """

    memory_type = RobustUcbMemory
    short = "robust UCB (tuned)"
    state = "median of means"

    c: float = param(
        2.0,
        low=0,
        step=0.25,
        sweep=[2.0**k for k in range(-4, 5)],
        help="Weight of the exploration bonus",
    )
    blocks: int = param(
        9, low=1, high=25, step=2, sweep=(1, 3, 5, 9, 15, 25), help="Means to take the median of"
    )
    moment: float = param(
        2.0, above=1, high=2, step=0.1, help="The moment taken to be finite; 2 is the variance"
    )

    def index(self, m: RobustUcbMemory) -> Floats:
        bonus: Floats = (math.log(m.t) / m.count) ** (1 - 1 / self.moment)
        return m.estimate + self.c * m.rewards.scale * bonus

    def learn(self, m: RobustUcbMemory, reward: Floats) -> None:
        count = m.add(m.count, 1).astype(np.intp)
        earlier, block = np.divmod(count - 1, self.blocks)
        mean = m.block_means[m.cell, block]
        m.block_means[m.cell, block] = mean + (reward - mean) / (earlier + 1)
        # Rewards arrive in order, so in the opening every run has filled as many blocks.
        filled = min(int(count.min()), self.blocks)
        m.store(m.estimate, _medians(m.block_means.take(m.cell, axis=0)[:, :filled]))

    def start(self, m: RobustUcbMemory) -> None:
        m.block_means = np.zeros((m.arms * m.runs, self.blocks))

    def tries_each(self, m: RobustUcbMemory) -> int:
        return self.blocks


def _medians(rows: Floats) -> Floats:
    """Each row's median. On rows as short as these, np.median is slower."""
    ranked, n = np.sort(rows), rows.shape[1]
    return (ranked[:, (n - 1) // 2] + ranked[:, n // 2]) / 2
