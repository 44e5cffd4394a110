import math

import numpy as np

from bandit_tui.arrays import FEW_RUNS, Floats, Ints
from bandit_tui.bandits.agent import OptimisticAgent
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.rewards import Normal


class KlUcb(OptimisticAgent, name="kl-ucb"):
    """Pulls the arm with the highest mean that its rewards leave plausible.

    Untried arms first, then the highest q with N * KL(Q, q) <= ln t. KL is the Bernoulli
    divergence on bounded rewards and the Gaussian one on Gaussian arms.
    Garivier and Cappé (2011).
    """

    short = "KL-UCB"

    def index(self, m: Memory) -> Floats:
        return m.rewards.upper(m.estimate, math.log(m.t) / m.count)

    # The rest is for speed, and changes no choice.

    def choose(self, m: Memory) -> Ints:
        # A user's subclass may have an index of its own.
        if isinstance(m.rewards, Normal) or m.count.size < 10 * FEW_RUNS or self.is_plugin:
            return super().choose(m)
        return m.best(self._screened_index(m))

    def _screened_index(self, m: Memory) -> Floats:
        """The index, with -inf for arms that cannot win, since solving for q is dear.

        Any arm's q will do as the bar to reach. The latest pull's is likely to be high.
        """
        level = math.log(m.t) / m.count
        bar = m.rewards.upper(m.pulled(m.estimate), m.pulled(level))
        # A little lower, so that rounding rules no arm out.
        near = bar - 1e-6 * m.rewards.span - 2 * np.spacing(abs(bar))
        can_reach = (m.estimate >= near) | (m.rewards.divergence(m.estimate, near) <= level)
        can_reach.ravel()[m.cell] = False
        rivals = can_reach.ravel().nonzero()[0]
        index = m.table(-math.inf)
        m.store(index, bar)
        index.put(rivals, m.rewards.upper(m.estimate.take(rivals), level.take(rivals)))
        return index

    def scores(self, m: Memory) -> Floats:
        return self.index(m)
