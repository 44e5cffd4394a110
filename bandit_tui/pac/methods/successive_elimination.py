import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.bandits.rewards import Rewards
from bandit_tui.pac.method import Gauge, Method, pulls_until
from bandit_tui.pac.search import SINGLE_TURNS, Goal, Search
from bandit_tui.pac.why import Why, listed


def _radius(r: Floats, arms: int, goal: Goal, rewards: Rewards) -> Floats:
    """c, after r pulls of each arm."""
    return rewards.span * np.sqrt(np.log(4 * arms * r**2 / goal.delta) / (2 * r))


class EliminationSearch(Search):
    @property
    def batch(self) -> int:
        # A turn pulls every survivor, and not only one arm.
        return 1 + self.turn // SINGLE_TURNS


class SuccessiveElimination(Method, name="successive-elimination"):
    """Pulls all surviving arms in turn, and drops those that are clearly behind.

    After r pulls each, c = sqrt(ln(4 n r^2 / delta) / 2r). An arm more than 2c behind the leader
    is dropped, and it stops when every rival is at least 2c - epsilon behind.
    Even-Dar, Mannor and Mansour (2002).
    """

    search_type = EliminationSearch

    def request(self, s: Search) -> Floats:
        return np.where(s.active, float(s.batch), 0.0)

    def judge(self, s: Search) -> Bools:
        behind, c = _behind_leader(s), _leaders_radius(s)
        s.active &= s.rivals(behind, 0) <= 2 * c
        return np.asarray(behind.min(axis=0) + s.goal.epsilon >= 2 * c)

    def bound(self, means: Floats, goal: Goal, rewards: Rewards) -> Floats:
        # While the intervals hold, an arm is gone once 4c < its gap, and all stop at 2c <= epsilon.
        gaps = np.sort(means.max(axis=0) - means, axis=0)[1:]
        wanted = np.maximum(gaps / 4, goal.epsilon / 2)
        pulls = pulls_until(lambda n: _radius(n, len(means), goal, rewards), wanted)
        pulls += np.floor(pulls / SINGLE_TURNS)
        return np.asarray(pulls.sum(axis=0) + pulls[0])

    # For the screen.

    def interval(self, s: Search) -> tuple[Floats, Floats]:
        radius = _radius(s.count, s.arms, s.goal, s.rewards)
        return s.mean - radius, s.mean + radius

    def gauge(self, s: Search) -> Gauge:
        width = 2 * _leaders_radius(s)[0]
        lead = min(_behind_leader(s).min() + s.goal.epsilon, width)
        return Gauge("lead + ε", lead, width, lead / width)

    def why(self, s: Search, names: list[str], halted: bool) -> Why:
        pulled = listed(s.just_pulled(names))
        move = f"It pulled {pulled}: all those that were not yet clearly behind the leader."
        if halted:
            return Why(
                move,
                "It has halted: by their intervals, no rival can beat the leader by more than ε.",
            )
        rival = names[_behind_leader(s).argmin()]
        return Why(move, f"It goes on: {rival} might still beat the leader by more than ε.")


def _leaders_radius(s: Search) -> Floats:
    """Each run's c, which all of its survivors share."""
    return _radius(np.maximum(s.at(s.count, s.leader), 1), s.arms, s.goal, s.rewards)


def _behind_leader(s: Search) -> Floats:
    """How far each surviving rival trails the leader. For other arms, it is infinite."""
    return s.rivals(np.where(s.active, s.at(s.mean, s.leader) - s.mean, np.inf), np.inf)
