"""Confidence statements that hold at every sample count at once, whatever chose the pulls.

Mix an arm's likelihood ratios against its true mean: over Beta(1/2, 1/2) for bounded rewards, over
a standard normal tilt for Gaussian ones. The mixture is a supermartingale, and is at least
exp(weight * divergence - penalty). Ville's inequality bounds the chance that it ever reaches
1/delta.
"""

import math
from typing import Literal

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.bandits.rewards import Bounded, Rewards, kl
from bandit_tui.pac import stopping
from bandit_tui.pac.method import Gauge, Method, S
from bandit_tui.pac.search import Search
from bandit_tui.pac.stopping import ArmSample, TiltGrid
from bandit_tui.pac.why import Why
from bandit_tui.params import param


def weight(rewards: Rewards, count: Floats) -> Floats:
    """How much `count` rewards weigh in the mixture."""
    return count if isinstance(rewards, Bounded) else count * count / (count + 1)


def mixture_penalty(rewards: Rewards, count: Floats) -> Floats:
    """What the mixture loses, in logarithms, by not knowing the true mean."""
    return np.log(4 * count if isinstance(rewards, Bounded) else count + 1) / 2


def separation(
    rewards: Rewards,
    epsilon: float,
    b: Floats,
    wb: Floats,
    a: Floats,
    wa: Floats,
    exact: bool = True,
) -> Floats:
    """The least wb * KL(b, x) + wa * KL(a, x + epsilon) over x, for means b >= a.

    Unless `exact`, it is a quick figure that is never too low.
    """
    if not isinstance(rewards, Bounded):
        return wb * wa / (wb + wa) * rewards.divergence(b + epsilon, a)
    b, a, e = rewards.unit(b), rewards.unit(a), epsilon / rewards.span
    x = (wb * b + wa * (a - e)) / (wb + wa)
    if e and exact:
        # The sum is convex, so bisect on the sign of its derivative.
        x, half = np.full_like(x, (1 - e) / 2), (1 - e) / 4
        for _ in range(32):
            y = x + e
            x -= half * np.sign(wb * (x - b) * y * (1 - y) + wa * (y - a) * x * (1 - x))
            half /= 2
    x = np.clip(x, 0, 1 - e)
    return wb * kl(b, x) + wa * kl(a, x + e)


class Anytime(Method[S]):
    """A method that stops on these statements, at a proven threshold or the popular one."""

    threshold: Literal["proven", "heuristic"] = param(
        "proven", help="The heuristic ln((1 + ln t) / delta) stops sooner, and has no proof"
    )

    @property
    def guarantee(self) -> str:
        return super().guarantee if self.threshold == "proven" else "heuristic"

    def weights(self, s: S) -> Floats:
        return weight(s.rewards, s.count) if self.threshold == "proven" else s.count

    def level(self, s: S, proven: Floats) -> Floats:
        if self.threshold == "proven":
            return proven
        return np.broadcast_to(np.log((1 + np.log(s.samples)) / s.goal.delta), proven.shape)

    def radius(self, s: S) -> Floats:
        """The divergence within which each arm's true mean lies."""
        proven = mixture_penalty(s.rewards, s.count) + math.log(s.arms / s.goal.delta)
        return self.level(s, proven) / self.weights(s)

    def interval(self, s: S) -> tuple[Floats, Floats]:
        radius = self.radius(s)
        return s.rewards.lower(s.mean, radius), s.rewards.upper(s.mean, radius)


class Likelihood(Anytime[S]):
    """Stops once every rival is unlikely to beat the leader by more than epsilon.

    The proven rule is in stopping.py. The heuristic one takes the likelihood ratio as its evidence.
    """

    def judge(self, s: S) -> Bools:
        needed, stop = self._needed(s), np.zeros(s.runs, bool)
        runs = self._may_stop(s, needed)
        if len(runs):
            evidence = self._evidence(s, runs, needed[0])
            stop[runs] = evidence.min(axis=0) > needed[runs]
            s.blocker[runs] = evidence.argmin(axis=0)
        return stop

    def _needed(self, s: S) -> Floats:
        """The evidence that beats a rival in each run."""
        return self.level(s, np.full(s.runs, stopping.threshold(s.arms, s.goal.delta)))

    def _evidence(self, s: S, runs: Ints, level: float | None = None) -> Floats:
        """The evidence against each rival in these runs, shaped (arms, runs)."""
        found = np.full((s.arms, len(runs)), np.inf)
        rival, column = np.nonzero(np.arange(s.arms)[:, None] != s.leader[runs])
        if self.threshold == "proven":
            found[rival, column] = stopping.evidence(*_contest(s, rival, runs[column]), level)
        else:
            found[rival, column] = self._ratio(s, rival, runs[column], exact=True)
        return found

    def _ratio(self, s: S, rival: Ints, run: Ints, exact: bool) -> Floats:
        """The log likelihood ratio of each of these runs' leaders against that rival."""
        ours, theirs = (s.leader[run], run), (rival, run)
        pair = s.mean[ours], s.count[ours], s.mean[theirs], s.count[theirs]
        return separation(s.rewards, s.goal.epsilon, *pair, exact)

    def _may_stop(self, s: S, needed: Floats) -> Ints:
        """The rule is dear, so quick figures for two likely blockers rule out most runs first."""
        runs: Ints = np.arange(s.runs)
        lead = s.at(s.mean, s.leader) - s.mean + s.goal.epsilon
        distance = lead / np.sqrt(1 / s.at(s.count, s.leader) + 1 / s.count)
        nearest = s.rivals(distance, np.inf).argmin(axis=0)
        for rival in (nearest, np.where(s.blocker == s.leader, nearest, s.blocker)):
            runs = self._may_beat(s, rival, runs, needed)
        return runs

    def _may_beat(self, s: S, rival: Ints, runs: Ints, needed: Floats) -> Ints:
        """Those of `runs` that pass on quick figures for the evidence, which are never too low."""
        if len(runs):
            runs = runs[self._ratio(s, rival[runs], runs, exact=False) > needed[runs]]
        if len(runs) and self.threshold == "proven":
            runs = runs[stopping.evidence_at_most(*_contest(s, rival[runs], runs)) > needed[runs]]
        return runs

    # For the screen.

    def gauge(self, s: S) -> Gauge:
        # A mixture starts below 0, which is no evidence at all.
        value, target = max(self._evidence(s, np.arange(1)).min(), 0.0), self._needed(s)[0]
        return Gauge("evidence", value, target, value / target)

    def why(self, s: S, names: list[str], halted: bool) -> Why:
        move = super().why(s, names, halted).move
        if halted:
            return Why(
                move, "It has halted: the evidence against every rival has passed the threshold."
            )
        rival = names[self._evidence(s, np.arange(1)).argmin()]
        return Why(move, f"It goes on: {rival} might still beat the leader by more than ε.")


def _contest(s: Search, rival: Ints, run: Ints) -> tuple[TiltGrid, ArmSample, ArmSample, float]:
    """These runs' leaders and a rival of each, in spans, as the stopping rule takes them."""
    ours, theirs, rewards = (s.leader[run], run), (rival, run), s.rewards
    if isinstance(rewards, Bounded):
        epsilon = s.goal.epsilon / rewards.span
        leader = ArmSample(s.count[ours], rewards.unit(s.mean[ours]))
        behind = ArmSample(s.count[theirs], rewards.unit(s.mean[theirs]))
        return stopping.grid_for(epsilon), leader, behind, epsilon
    # Only the lead plus epsilon matters. A cap can only lower the evidence, and keeps its digits.
    lead = np.minimum(rewards.standardised(s.mean[ours] - s.mean[theirs] + s.goal.epsilon) / 2, 1e6)
    span = np.ones_like(lead)
    leader, behind = (
        ArmSample(s.count[ours], lead, span),
        ArmSample(s.count[theirs], 0 * lead, span),
    )
    return stopping.grid_for(s.goal.epsilon / rewards.span), leader, behind, 0.0
