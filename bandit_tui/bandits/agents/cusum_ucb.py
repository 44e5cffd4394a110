import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.agent import OptimisticAgent
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class CusumUcbMemory(Memory):
    # The mean of each arm's first rewards since it was last forgotten.
    usual: Floats
    # The evidence that its mean has risen above that, and that it has fallen below.
    rise: Floats
    fall: Floats


class CusumUcb(OptimisticAgent[CusumUcbMemory], name="cusum-ucb"):
    """UCB that watches each arm for a sudden change, and then forgets that arm.

    The index is Q + B sqrt(xi ln n / N), where n counts all the rewards that it remembers and B is
    their range, or twice the noise. An arm's first `warmup` rewards fix its usual mean u. Each
    later one adds r - u - B slack to one sum and u - r - B slack to another; neither goes below 0.
    When one reaches B threshold, the arm starts afresh. Liu, Lee and Shroff (2018), who set
    threshold and alpha from the horizon and the number of changes; here they are constants.
    """

    memory_type = CusumUcbMemory
    short = "CUSUM-UCB"

    threshold: float = param(
        20.0, above=0, step=5, sweep=(1, 2, 5, 10, 20, 50, 100), help="Evidence needed for an alarm"
    )
    slack: float = param(0.1, low=0, high=1, step=0.05, help="The size of change that it ignores")
    warmup: int = param(100, low=1, step=10, help="Rewards that fix an arm's usual mean")
    alpha: float = param(0.01, low=0, high=1, help="Chance of a random pull, to watch every arm")
    xi: float = param(1.0, low=0, step=0.1, help="Weight of the bonus")

    def index(self, m: CusumUcbMemory) -> Floats:
        n = np.maximum(m.count.sum(axis=0), 1)
        bonus = m.rewards.span * np.sqrt(self.xi * np.log(n) / np.maximum(m.count, 1))
        return np.where(m.count > 0, m.estimate + bonus, np.inf)

    def choose(self, m: CusumUcbMemory) -> Ints:
        return m.explore(super().choose(m), self.alpha)

    def learn(self, m: CusumUcbMemory, reward: Floats) -> None:
        watched = m.average(reward) > self.warmup
        usual = np.where(watched, m.pulled(m.usual), m.pulled(m.estimate))
        m.store(m.usual, usual)
        # Arms with no noise have no range to measure by.
        surprise = np.where(watched, reward - usual, 0) / (m.rewards.span or 1)
        rise = np.maximum(m.pulled(m.rise) + surprise - self.slack, 0)
        fall = np.maximum(m.pulled(m.fall) - surprise - self.slack, 0)
        m.store(m.rise, rise)
        m.store(m.fall, fall)
        changed = m.cell[np.maximum(rise, fall) >= self.threshold]
        for table in (m.count, m.estimate, m.rise, m.fall):
            table.put(changed, 0)

    def start(self, m: CusumUcbMemory) -> None:
        m.usual, m.rise, m.fall = m.table(), m.table(), m.table()
