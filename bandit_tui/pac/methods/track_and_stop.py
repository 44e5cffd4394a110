import math

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.pac.complexity import allocation
from bandit_tui.pac.evidence import Likelihood
from bandit_tui.pac.search import Search
from bandit_tui.pac.why import Why, capital

# More passes would refine the shares, and save no samples.
_PASSES = 4


class TrackingSearch(Search):
    def __post_init__(self) -> None:
        super().__post_init__()
        # The share of the pulls that each arm should have.
        self.shares: Floats = self.table()
        # Whether the latest pull was forced, since some arm had too few.
        self.starved: Bools = np.zeros(self.runs, bool)


class TrackAndStop(Likelihood[TrackingSearch], name="track-and-stop"):
    """Pulls in the proportions that would be optimal if its estimates were the truth.

    An arm with fewer than sqrt(t) - n/2 pulls goes first; otherwise the one furthest below its
    share t w. The weights w are those for a leader epsilon / 2 higher and rivals epsilon / 2
    lower. It stops on a mixture of likelihood ratios. Garivier and Kaufmann (2016).
    """

    search_type = TrackingSearch

    def request(self, s: TrackingSearch) -> Floats:
        t = s.samples[0]
        s.shares, _ = allocation(_parted(s), s.rewards, _PASSES)
        s.starved = s.count.min(axis=0) < math.sqrt(t) - s.arms / 2
        # In a run with a starved arm, the arm with the fewest pulls is furthest below 0.
        target = np.where(s.starved, 0.0, t * s.shares)
        return s.ask(s.best(target - s.count))

    # For the screen.

    def why(self, s: TrackingSearch, names: list[str], halted: bool) -> Why:
        arm = s.shown_pulls.argmax()
        if s.starved[0]:
            cause = "had too few pulls to trust its estimate"
        else:
            cause = f"was furthest below its target share of {100 * s.shares[arm, 0]:.3g}%"
        move = f"{capital(names[arm])} {cause}, so it was pulled."
        return Why(move, super().why(s, names, halted).stop)


def _parted(s: Search) -> Floats:
    """The means, with the leader a further epsilon ahead: that is the gap to be shown."""
    means = s.mean - s.goal.epsilon / 2
    means[s.leader, np.arange(s.runs)] += s.goal.epsilon
    if isinstance(s.rewards, Bounded):
        return np.clip(means, s.rewards.low, s.rewards.high)
    return means
