"""One best-arm method in one group of runs."""

import numpy as np

from bandit_tui.arrays import Floats, Ints, stream
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.random_numbers import starting_means
from bandit_tui.experiments.halting import RunResults
from bandit_tui.experiments.kind import Task
from bandit_tui.experiments.pac.record import PacFrame, PacRecord, PacRuns
from bandit_tui.pac.complexity import lower_bound
from bandit_tui.pac.engine import BestArmRunner
from bandit_tui.pac.method import Method
from bandit_tui.pac.search import Goal, Search, missed

_REWARDS, _TIES = 10, 11


class PacTask(Task[Method, PacRecord]):
    """Steps the search. It keeps frames of the run in the row `filmed`, if there is one."""

    def __init__(
        self,
        problem: Bandit,
        method: Method,
        goal: Goal,
        seed: int,
        group: int,
        runs: int,
        filmed: int | None,
    ) -> None:
        self.problem, self.method, self.goal = problem, method, goal
        self.means = starting_means(problem, seed, group, runs)
        self.rng, ties = (stream(seed, key, group) for key in (_REWARDS, _TIES))
        rewards = problem.rewards.measured_from(problem.origin)
        # A watched schedule draws in parts, which changes its luck. So that depends on the group
        # alone, and a run of a later group is filmed a round at a time.
        search = method.search_type(len(self.means), runs, goal, rewards, ties, watched=group == 0)
        self.runner = BestArmRunner(method, search, filmed or 0)
        self.frames: list[PacFrame] = []
        self.filming = filmed is not None
        self.next_frame = 0.0

    @property
    def progress(self) -> float:
        search = self.runner.search
        spent = (search.samples / self.goal.budget).sum()
        return 1 - float(search.runs - 0.99 * spent) / len(self.runner.arm)

    def _sums(self, arm: Ints, run: Ints, pulls: Ints) -> Floats:
        return self.problem.sums(self.rng, arm, self.means[arm, run], pulls)

    def advance(self) -> None:
        runner = self.runner
        if not runner.done:
            runner.step(self._sums)
        if self.filming and runner.ending:
            self._film(runner.ending, bool(runner.halted[runner.filmed]))
            self.filming = False
        elif self.filming and runner.search.samples[runner.column] >= self.next_frame:
            self._film(runner.snapshot(), None)

    def _film(self, snapshot: Search, halted: bool | None) -> None:
        # The search measures rewards from the origin; a frame shows them as they are.
        snapshot.mean = snapshot.mean + self.problem.origin
        snapshot.rewards = self.problem.rewards
        self.frames.append(PacFrame(snapshot, self.means[:, self.runner.filmed].copy(), halted))
        # Frames thin out as the samples grow, and sooner with many arms.
        self.next_frame = snapshot.samples[0] * (1.015 + snapshot.arms / 20_000)

    def take(self) -> dict[Method, PacRecord]:
        frames, self.frames = tuple(self.frames), []
        return {self.method: RunResults(self._score() if self.runner.done else None, frames)}

    def _score(self) -> PacRuns:
        runner, rewards = self.runner, self.runner.search.rewards
        means = self.problem.centred(self.means)
        gaps = means.max(axis=0) - means
        bandits = means[:, :1] if self.problem.one_draw() else means
        trivial = len(means) == 1 or rewards.span == 0
        bound = runner.samples if trivial else self.method.bound(bandits, self.goal, rewards)
        runs = len(runner.arm)
        loss = gaps[runner.arm, np.arange(runs)]
        # A run that its budget stopped claims nothing, unless its method never claims.
        answers = runner.halted | (self.method.guarantee == "none")
        return PacRuns(
            samples=runner.samples,
            halted=runner.halted,
            loss=loss,
            failed=answers & missed(loss, self.goal.epsilon),
            bound=np.full(runs, bound, float),
            arm=runner.arm,
            lower_bound=np.full(runs, lower_bound(bandits, self.goal, rewards), float),
            tied=(gaps == 0).sum(axis=0) > 1,
            widest_gap=gaps.max(axis=0),
        )
