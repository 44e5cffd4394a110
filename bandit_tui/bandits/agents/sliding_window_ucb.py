import math

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.agent import OptimisticAgent
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class SlidingWindowUcbMemory(Memory):
    # Each arm's sum of the rewards in the window.
    total: Floats
    # The window, shaped (window, runs). The newest pull takes the place of the oldest.
    past_cells: Ints
    past_rewards: Floats
    received: int = 0


class SlidingWindowUcb(OptimisticAgent[SlidingWindowUcbMemory], name="sliding-window-ucb"):
    """UCB on the latest steps only, for arms that change.

    Over the last `window` steps, the index is Q + B sqrt(xi ln min(t, window) / N). B is the range
    of the rewards, or twice the noise. Garivier and Moulines (2011).
    """

    memory_type = SlidingWindowUcbMemory
    short = "window UCB"
    headline = "window"

    window: int = param(200, low=1, high=10_000, help="Steps that it remembers")
    xi: float = param(0.6, low=0, step=0.1, help="Weight of the bonus; the proof needs over 0.5")

    def index(self, m: SlidingWindowUcbMemory) -> Floats:
        bonus = np.sqrt(self.xi * math.log(min(m.t, self.window)) / np.maximum(m.count, 1))
        return np.where(m.count > 0, m.estimate + m.rewards.span * bonus, np.inf)

    def learn(self, m: SlidingWindowUcbMemory, reward: Floats) -> None:
        place = m.received % self.window
        m.received += 1
        if m.received > self.window:
            forgotten = m.past_cells[place].astype(np.intp)
            m.count.ravel()[forgotten] -= 1
            m.total.ravel()[forgotten] -= m.past_rewards[place]
        m.past_cells[place], m.past_rewards[place] = m.cell, reward
        m.add(m.count, 1)
        m.add(m.total, reward)
        m.estimate = m.total / np.maximum(m.count, 1)

    def start(self, m: SlidingWindowUcbMemory) -> None:
        shape = min(self.window, m.steps), m.runs
        m.total = m.table()
        m.past_cells = np.zeros(shape, np.int32)
        m.past_rewards = np.zeros(shape)

    def history(self, steps: int) -> int:
        return 12 * min(self.window, steps)
