import math

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.pac.complexity import allocation
from bandit_tui.pac.evidence import Likelihood
from bandit_tui.pac.search import Search


class TrackAndStop(Likelihood, name="track-and-stop"):
    """Pulls in the proportions that would be optimal if its estimates were the truth.

    An arm with fewer than sqrt(t) - n/2 pulls goes first; otherwise the one furthest below its
    share t w. The weights w aim at epsilon 0, and are renewed when t has grown by 2%. It stops on
    a likelihood ratio. Garivier and Kaufmann (2016).
    """

    def start(self, s: Search) -> None:
        s.renewed = np.zeros(len(s.run))

    def request(self, s: Search) -> Floats:
        t = s.samples[0]
        if t >= 1.02 * s.renewed[0]:
            s.shares, s.renewed = allocation(s.mean, s.rewards, passes=4)[0], s.samples.copy()
        starved = s.count.min(axis=0) < math.sqrt(t) - s.arms / 2
        return s.ask(s.best(t * s.shares * ~starved - s.count))
