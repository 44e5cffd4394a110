import math

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import OptimisticAgent
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class UcbMemory(Memory):
    # 1 / sqrt(N). Only one arm's changes at each step, so it is quicker to keep than to work out.
    one_over_sqrt_n: Floats


class Ucb(OptimisticAgent[UcbMemory], name="ucb"):
    """Adds a bonus to each estimate that shrinks as the arm is pulled.

    Untried arms first, then the highest Q + c * sqrt(ln t / N). With c = sqrt 2 this is UCB1.
    Bounded rewards count as 0 to 1.
    Auer, Cesa-Bianchi and Fischer (2002); Sutton and Barto (2018), section 2.7.
    """

    memory_type = UcbMemory
    short = "UCB"
    headline = "c"

    c: float = param(
        2.0,
        low=0,
        step=0.25,
        sweep=[2.0**k for k in range(-4, 3)],
        help="Weight of the exploration bonus",
    )

    def index(self, m: UcbMemory) -> Floats:
        c = self.c * m.rewards.scale
        return m.estimate + c * math.sqrt(math.log(m.t)) * m.one_over_sqrt_n

    def learn(self, m: UcbMemory, reward: Floats) -> None:
        n = m.average(reward)
        m.store(m.one_over_sqrt_n, 1 / np.sqrt(n))

    def start(self, m: UcbMemory) -> None:
        m.one_over_sqrt_n = m.table()

    def keeps_sample_means(self) -> bool:
        return True
