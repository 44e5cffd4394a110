from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class ExploreThenCommitMemory(Memory):
    # Each run's arm, shaped (runs,), once it has committed.
    committed: Ints | None = None


class ExploreThenCommit(Agent[ExploreThenCommitMemory], name="explore-then-commit"):
    """Pulls every arm equally often, then keeps to the best for good: an A/B test.

    If rewards are late, it commits on those that have arrived, once it has one from every arm.
    Lattimore and Szepesvári (2020), chapter 6.
    """

    memory_type = ExploreThenCommitMemory
    short = "commit after"
    headline = "pulls"
    score = "estimate"

    pulls: int = param(10, low=1, help="Pulls of each arm before it commits")

    def tries_each(self, m: ExploreThenCommitMemory) -> int:
        return self.pulls

    def choose(self, m: ExploreThenCommitMemory) -> Ints:
        if m.committed is None:
            m.committed = super().choose(m)
        else:
            m.how, m.compared = "committed", m.estimate
        return m.committed

    def learn(self, m: ExploreThenCommitMemory, reward: Floats) -> None:
        if m.committed is None:
            m.average(reward)

    def awaits_each(self, m: ExploreThenCommitMemory) -> int:
        return 1

    def as_label(self, *, omit: tuple[str, ...] = ()) -> str:
        # "commit after" needs its number.
        return "test-then-commit" if "pulls" in omit else super().as_label(omit=omit)
