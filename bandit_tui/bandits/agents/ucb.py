import math
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent, Memory
from bandit_tui.params import param


class Ucb(Agent, name="ucb"):
    """Adds a bonus to each estimate that shrinks as the arm is pulled.

    Untried arms first, then the highest Q + c * sqrt(ln t / N). With c = sqrt 2 this is UCB1.
    Auer, Cesa-Bianchi and Fischer (2002); Sutton and Barto (2018), section 2.7.
    """

    short: ClassVar[str] = "UCB"
    headline: ClassVar[str] = "c"

    c: float = param(
        2.0,
        low=0,
        step=0.25,
        sweep=[2.0**k for k in range(-4, 3)],
        help="Weight of the exploration bonus",
    )

    def start(self, m: Memory) -> None:
        # 1 / sqrt(N), kept because only one arm's changes at each step.
        m.width, m.bound = m.table(), m.table()

    def index(self, m: Memory) -> Floats:
        index: Floats = np.multiply(m.width, self.c * math.sqrt(math.log(m.t)), out=m.bound)
        index += m.estimate
        return index

    def learn(self, m: Memory, reward: Floats) -> None:
        m.store(m.width, 1 / np.sqrt(m.average(reward)))
