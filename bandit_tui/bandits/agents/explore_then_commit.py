from typing import ClassVar

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.agent import Agent, Memory
from bandit_tui.params import param


class ExploreThenCommit(Agent, name="explore-then-commit"):
    """Pulls every arm equally often, then keeps to the best for good: an A/B test.

    Lattimore and Szepesvári (2020), chapter 6.
    """

    short: ClassVar[str] = "commit after"
    headline: ClassVar[str] = "pulls"
    score: ClassVar[str] = "estimate"

    pulls: int = param(10, low=1, help="Pulls of each arm before it commits")

    def tries_each(self, m: Memory) -> int:
        return self.pulls

    def choose(self, m: Memory) -> Ints:
        if m.t == self.pulls * m.arms + 1:
            return super().choose(m)
        m.how, m.compared = "committed", m.estimate
        return m.arm

    def learn(self, m: Memory, reward: Floats) -> None:
        if m.t <= self.pulls * m.arms:
            m.average(reward)
