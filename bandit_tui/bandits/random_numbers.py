"""Common random numbers: the bandits and the draws that every agent in a group of runs faces."""

from collections import deque
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Rng, accumulate, stream
from bandit_tui.bandits.guards import checked
from bandit_tui.bandits.problem import Bandit, ContextualBandit
from bandit_tui.bandits.rewards import Bounded

_MEANS, _NOISE, _DRIFT, _CHOICES, _AGENT, _CONTEXTS = range(6)


def group_size(arms: int, features: int = 0) -> int:
    """Runs stepped together. It depends on these sizes alone, so nothing else moves a number."""
    size = min(2000, max(25, 250_000 // arms))
    if features:
        # A linear agent keeps a matrix for each arm of each run.
        return min(size, max(1, 500_000 // (arms * features**2)))
    return size


def starting_means(problem: Bandit, seed: int, group: int, runs: int) -> Floats:
    """The true means at the first step, shaped (arms, runs)."""
    if isinstance(problem, ContextualBandit):
        return np.array(CommonRandomNumbers(problem, seed, group, runs, steps=1).next().means[0])
    drawn = runs
    if problem.one_draw():
        group, drawn = 0, 1
    means = problem.draw_means(stream(seed, _MEANS, group), drawn)
    means = checked(problem, "draw_means", means, (problem.size, drawn))
    return np.repeat(means, runs // drawn, axis=1)


class StepBlock(NamedTuple):
    """The draws for some consecutive steps, starting with step number `first`."""

    first: int
    # The true means, shaped (steps, arms, runs).
    means: Floats
    # The best of them, shaped (steps, runs), or (1, runs) while they stay put.
    best: Floats
    # The most that a pull can lose, shaped (steps,): best mean less worst, averaged over runs.
    stakes: Floats
    # The draws behind the rewards, and the two behind the choices, each shaped (steps, runs).
    noise: Floats
    coins: Floats
    dice: Floats
    # What the agent sees before each choice, if anything, shaped (steps, features, runs).
    contexts: Floats | None = None


class CommonRandomNumbers:
    """Draws one group's numbers, a block at a time. `t` counts the steps drawn so far."""

    def __init__(self, problem: Bandit, seed: int, group: int, runs: int, steps: int) -> None:
        self.problem, self.seed, self.group = problem, seed, group
        self.runs, self.steps = runs, steps
        if isinstance(problem, ContextualBandit):
            # Each step has means of its own, which follow from these weights and its context.
            self.weights = problem.draw_weights(stream(seed, _MEANS, group), runs)
            self.means = np.full((problem.size, runs), np.nan)
        else:
            self.means = starting_means(problem, seed, group, runs)
        self.t = 0
        # Long enough to spread the cost of statistics, short enough to stop between.
        work = self.means.size * max(1, problem.context_size**2 // 20)
        self.length = max(4, min(256, 100_000 // runs, 1_000_000 // work))
        self._jumps = deque(problem.jumps())
        self._noise = stream(seed, _NOISE, group)
        self._drift = stream(seed, _DRIFT, group)
        self._choices = stream(seed, _CHOICES, group)
        self._contexts = stream(seed, _CONTEXTS, group)

    def agent_stream(self) -> Rng:
        """Further randomness for an agent. Each agent gets its own copy of the same stream."""
        return stream(self.seed, _AGENT, self.group)

    def next(self) -> StepBlock:
        """The next block. It ends early where the means jump."""
        if self._jumps and self._jumps[0].after == self.t:
            jump = self._jumps.popleft()
            self.means = np.repeat(np.array(jump.means)[:, None], self.runs, axis=1)
        last = min(self.steps, self.t + self.length)
        if self._jumps:
            last = min(last, self._jumps[0].after)
        first = self.t + 1
        steps = last - self.t
        self.t = last
        if isinstance(self.problem, ContextualBandit):
            contexts, means = self.problem.checked_steps(
                self._contexts, self.weights, steps, self.runs
            )
        else:
            contexts, means = None, self._walk(steps)
        best = means.max(axis=1)
        draws = self._choices.random((steps, 2, self.runs))
        return StepBlock(
            first=first,
            means=np.broadcast_to(means, (steps, *self.means.shape)),
            best=best,
            stakes=np.broadcast_to(self._stakes(means, best), steps),
            noise=self.problem.luck(self._noise, (steps, self.runs)),
            coins=draws[:, 0],
            dice=draws[:, 1],
            contexts=contexts,
        )

    def _walk(self, steps: int) -> Floats:
        """The means over the next steps: (steps, arms, runs), or (1, arms, runs) with no drift."""
        drift = self.problem.walk()
        if not drift:
            return self.means[None]
        moves = self._drift.normal(0, drift, (steps, *self.means.shape))
        path = accumulate(np.concatenate([self.means[None], moves]))
        self.means = path[-1].copy()
        return path[:-1]

    def _stakes(self, means: Floats, best: Floats) -> Floats:
        rewards = self.problem.rewards
        varies = self.problem.context_size or not self.problem.one_draw()
        if isinstance(rewards, Bounded) and varies:
            # A bandit or a context that no run has drawn may set the arms further apart.
            return np.array(rewards.span)
        return np.asarray((best - means.min(axis=1)).mean(axis=1))
