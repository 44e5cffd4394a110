import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import OptimisticAgent
from bandit_tui.bandits.memory import Memory


class MossMemory(Memory):
    # Each arm's index, which changes only with that arm's rewards.
    bound: Floats


class Moss(OptimisticAgent[MossMemory], name="moss"):
    """A UCB that is told the horizon, and gives no bonus to an arm that has had its share.

    With K arms and n steps, the index is Q + B sqrt(max(0, ln(n / (K N))) / N). B is the range of
    the rewards, or twice the noise. Audibert and Bubeck (2009).
    """

    memory_type = MossMemory
    short = "MOSS"
    told_horizon = True

    def learn(self, m: MossMemory, reward: Floats) -> None:
        count = m.average(reward)
        bonus = m.rewards.span * np.sqrt(np.maximum(0, np.log(m.steps / (m.arms * count))) / count)
        m.store(m.bound, m.pulled(m.estimate) + bonus)

    def index(self, m: MossMemory) -> Floats:
        return m.bound

    def start(self, m: MossMemory) -> None:
        m.bound = m.table()

    def keeps_sample_means(self) -> bool:
        return True
