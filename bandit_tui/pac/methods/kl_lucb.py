import math

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.bandits.rewards import Rewards
from bandit_tui.pac.evidence import Anytime, mixture_penalty, weight
from bandit_tui.pac.method import Gauge, pulls_until
from bandit_tui.pac.search import SINGLE_TURNS, Goal, Search
from bandit_tui.pac.why import Why


class LucbSearch(Search):
    def __post_init__(self) -> None:
        super().__post_init__()
        # Each arm's upper limit.
        self.upper: Floats = self.table()
        # The count at which that limit was found.
        self.solved_at: Floats = self.table()
        # How far the highest rival's upper limit is above the leader's lower one.
        self.overlap: Floats = np.zeros(self.runs)


class KlLucb(Anytime[LucbSearch], name="kl-lucb"):
    """Pulls the leader and its most promising rival until their intervals part.

    Arm a's interval is every q with N KL(mean, q) <= ln(2 n sqrt(N) / delta). It stops when the
    highest rival's upper limit is less than epsilon above the leader's lower one.
    Kaufmann and Kalyanakrishnan (2013).
    """

    search_type = LucbSearch

    def request(self, s: LucbSearch) -> Floats:
        challenger = s.best(s.rivals(s.upper, -np.inf))
        return s.ask(s.leader, challenger)

    def judge(self, s: LucbSearch) -> Bools:
        radius = self.radius(s)
        self._update_upper_limits(s, radius)
        lower = s.rewards.lower(s.at(s.mean, s.leader), s.at(radius, s.leader))
        s.overlap = s.rivals(s.upper, -np.inf).max(axis=0) - lower
        return np.asarray(s.overlap < s.goal.epsilon)

    def _update_upper_limits(self, s: LucbSearch, radius: Floats) -> None:
        # Under the proven threshold, only an arm that was just pulled has a new limit.
        stale = (s.count != s.solved_at) | (self.threshold != "proven")
        s.upper[stale] = s.rewards.upper(s.mean[stale], radius[stale])
        s.solved_at = s.count.copy()

    def bound(self, means: Floats, goal: Goal, rewards: Rewards) -> Floats | float:
        # Until it stops, one of the two arms pulled has a Hoeffding interval that is wider than
        # epsilon and holds the midpoint of the top two means (the paper's proposition 1).
        arms = len(means)
        if self.threshold != "proven":
            return math.nan

        def radius(n: Floats) -> Floats:
            level = mixture_penalty(rewards, n) + math.log(arms / goal.delta)
            return rewards.span * np.sqrt(level / (2 * weight(rewards, n)))

        middle = np.sort(means, axis=0)[-2:].mean(axis=0)
        turns = pulls_until(radius, np.maximum(abs(means - middle), goal.epsilon) / 2).sum(axis=0)
        return np.asarray(np.ceil(arms + 2 * turns / (1 - 1 / SINGLE_TURNS)))

    # For the screen.

    def gauge(self, s: LucbSearch) -> Gauge:
        overlap = s.overlap[0]
        lead = s.at(s.mean, s.leader)[0] - s.rivals(s.mean, -np.inf).max()
        share = (lead + s.goal.epsilon) / max(lead + overlap, 1e-300)
        return Gauge("overlap", overlap, s.goal.epsilon, share, falls=True)

    def why(self, s: LucbSearch, names: list[str], halted: bool) -> Why:
        leader = s.shown_leader[0]
        rival = names[np.where(np.arange(s.arms) == leader, 0, s.shown_pulls[:, 0]).argmax()]
        move = f"It pulled the leader, {names[leader]}, and the rival with the highest "
        move += f"upper bound, {rival}."
        if halted:
            return Why(
                move, "It has halted: no rival's interval overlaps the leader's by ε or more."
            )
        nearest = names[s.rivals(s.upper, -np.inf).argmax()]
        return Why(move, f"It goes on: {nearest}'s interval overlaps the leader's by ε or more.")
