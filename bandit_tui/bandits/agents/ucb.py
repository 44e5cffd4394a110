import math
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Belief, Optimism, learned
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class UcbMemory(Memory):
    # 1 / sqrt(N), kept because only one arm's changes at each step.
    width: Floats
    # The index, written over at each step.
    bound: Floats


class Ucb(Agent[UcbMemory], name="ucb"):
    """Adds a bonus to each estimate that shrinks as the arm is pulled.

    Untried arms first, then the highest Q + c * sqrt(ln t / N). With c = sqrt 2 this is UCB1.
    Bounded rewards count as 0 to 1.
    Auer, Cesa-Bianchi and Fischer (2002); Sutton and Barto (2018), section 2.7.
    """

    memory_type: ClassVar[type[Memory]] = UcbMemory
    short: ClassVar[str] = "UCB"
    headline: ClassVar[str] = "c"

    c: float = param(
        2.0,
        low=0,
        step=0.25,
        sweep=[2.0**k for k in range(-4, 3)],
        help="Weight of the exploration bonus",
    )

    def start(self, m: UcbMemory) -> None:
        m.width = m.table()
        m.bound = m.table()

    def index(self, m: UcbMemory) -> Floats:
        weight = self.c * m.rewards.scale * math.sqrt(math.log(m.t))
        index: Floats = np.multiply(m.width, weight, out=m.bound)
        index += m.estimate
        return index

    def keeps_sample_means(self) -> bool:
        return True

    def learn(self, m: UcbMemory, reward: Floats) -> None:
        count = m.average(reward)
        m.store(m.width, 1 / np.sqrt(count))

    def shown_belief(self, m: UcbMemory, run: int, scores: Floats) -> Belief:
        return Optimism(learned(m, run), scores)
