"""One of a comparison's runs, recorded pull by pull."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple, Self

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Belief
from bandit_tui.bandits.engine import Feedback, Player
from bandit_tui.bandits.memory import How, Memory
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.random_numbers import CommonRandomNumbers, StepBlock
from bandit_tui.experiments.compare.settings import BanditKind
from bandit_tui.experiments.kind import Task
from bandit_tui.params import param


class Pull(NamedTuple):
    """A choice, and the state that it was made in. Arrays are shaped (arms,)."""

    arm: int
    reward: float
    how: How
    means: Floats
    pulls: Floats
    # Those of `pulls` whose rewards had not arrived.
    awaited: Floats
    belief: Belief
    # How many of the pulls so far, this one included, were of the best arm and were explorations.
    best_pulls: int
    explorations: int
    explored: bool
    # On a contextual problem: what the agent saw, and what the run drew once and keeps from it.
    context: Floats | None = None
    weights: Floats | None = None

    @property
    def received(self) -> Floats:
        """How many rewards the agent had from each arm."""
        return self.pulls - self.awaited

    @property
    def was_best(self) -> bool:
        return bool(self.means[self.arm] == self.means.max())


def _explores(arm: int, how: How, belief: Belief, pulls: Floats) -> bool:
    """Whether a pull was made at random, or of an arm that was new or did not look best."""
    if how in ("opening", "waiting", "explored") or not pulls[arm]:
        return True
    estimates = belief.estimates
    return bool(np.isnan(estimates[arm]) or (estimates > estimates[arm]).any())


@dataclass(frozen=True)
class PullLog:
    """The pulls of one run, in order."""

    pulls: tuple[Pull, ...]
    runs: ClassVar[int] = 1

    @property
    def nbytes(self) -> int:
        if not self.pulls:
            return 0
        first = self.pulls[0]
        # A context comes with a linear model, if that is small.
        extra = 0 if first.context is None else first.context.nbytes + 12 * first.means.nbytes
        return len(self.pulls) * (1300 + 8 * first.means.nbytes + extra)

    def append_steps(self, later: Self) -> "PullLog":
        return PullLog(self.pulls + later.pulls)

    def merge_runs(self, other: Self) -> Self:
        return self


class Replay(Task[Agent, PullLog]):
    """Watches one run. It steps the whole group, since only that repeats the agent's draws."""

    def __init__(
        self, luck: CommonRandomNumbers, agent: Agent, steps: int, run: int, feedback: Feedback
    ) -> None:
        self.luck, self.steps, self.run = luck, steps, run
        self.player = Player(agent, luck, feedback)
        # The arms whose rewards are on their way, oldest first.
        self.awaited: deque[int] = deque()
        self.counts = np.zeros(len(luck.means))
        self.awaited_counts = np.zeros(len(luck.means))
        self.pulls: list[Pull] = []
        self.best_pulls = 0
        self.explorations = 0
        self.weights = None
        if luck.problem.context_size and not luck.problem.is_plugin:
            self.weights = luck.weights[..., run].copy()

    @property
    def progress(self) -> float:
        return min(1, self.luck.t / self.steps)

    def advance(self) -> None:
        block = self.luck.next()
        self.player.play(block, partial(self._record, block))

    def _record(self, block: StepBlock, m: Memory, reward: Floats) -> None:
        if m.t > self.steps:
            return
        run = self.run
        how = m.how
        if how == "best" and m.coin[run] < m.explore_chance:
            how = "explored"
        scores = (
            m.table(np.nan) if how in ("opening", "waiting", "own") else self.player.agent.scores(m)
        )
        belief = self.player.agent.shown_belief(m, run, np.array(scores[:, run], float))
        arm, means = int(m.arm[run]), np.array(block.means[m.t - block.first, :, run], float)
        while len(self.awaited) > m.t - 1 - self.player.feedback.known_before(m.t):
            self.awaited_counts[self.awaited.popleft()] -= 1
        explored = _explores(arm, how, belief, self.counts)
        if explored:
            self.explorations += 1
        if means[arm] == means.max():
            self.best_pulls += 1
        pull = Pull(
            arm=arm,
            reward=float(reward[run]),
            how=how,
            means=means,
            pulls=self.counts.copy(),
            awaited=self.awaited_counts.copy(),
            belief=belief,
            best_pulls=self.best_pulls,
            explorations=self.explorations,
            explored=explored,
            context=None if m.context is None else m.context[:, run].copy(),
            weights=self.weights,
        )
        self.pulls.append(pull)
        self.counts[arm] += 1
        self.awaited.append(arm)
        self.awaited_counts[arm] += 1
        # The next choice may be made by a rule that says nothing of itself.
        m.how = "own"
        m.explore_chance = 0.0

    def take(self) -> dict[Agent, PullLog]:
        pulls, self.pulls = tuple(self.pulls), []
        return {self.player.agent: PullLog(pulls)}


class Inspection(BanditKind[PullLog]):
    run: int = param(0, low=0, help="Which run to record")

    def recorded(self, problem: Bandit) -> int:
        """The steps kept, from the first."""
        return min(self.steps, 10_000, max(100, 500_000 // (problem.size + problem.context_size)))

    def groups(self, problem: Bandit, agent: Agent) -> int:
        return 1

    def task(
        self, problem: Bandit, agents: Sequence[Agent], group: int, marks: tuple[int, ...]
    ) -> Replay:
        group, run = divmod(self.run, self.group_size(problem, agents[0]))
        luck = self.luck(problem, group)
        return Replay(luck, agents[0], self.recorded(problem), run, self.feedback)
