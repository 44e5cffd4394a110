"""Learners that follow one plan for an epoch, such as an episode, and then plan again.

Each run ends its epochs at its own steps. All runs step together, and one that passes the end of
its epoch takes those steps back, so no run ever acts on a plan that its learner has dropped.
"""

import math
from abc import abstractmethod
from typing import ClassVar

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.memory import WalkMemory
from bandit_tui.mdp.method import Batch, MdpRunner, Setting, refuse_endless
from bandit_tui.mdp.model_based import ModelBased, PlanMemory
from bandit_tui.mdp.planning import Plan
from bandit_tui.mdp.stepping import Trajectory, outcomes_of
from bandit_tui.mdp.walk import Walk
from bandit_tui.mdp.world import World

# No run gets further ahead of the slowest, since the luck between them must be kept.
_LONGEST_LEAD = 2000


class EpochMemory(PlanMemory):
    # Each run's own steps, and its plans so far.
    steps: Ints
    epochs: Ints
    # An epoch ends at the step `until` of its run, or once a pair's tries reach `enough`.
    until: Floats
    enough: Floats


M = TypeVar("M", bound=EpochMemory, default=EpochMemory)


class InEpochs(ModelBased[M]):
    memory_type: ClassVar[type[WalkMemory]] = EpochMemory
    # Whether an epoch ends with each episode, or each block of T steps.
    plans_each_episode: ClassVar[bool] = False
    # An epoch ends once some count has grown by this share, and at least by one.
    growth: ClassVar[float | None] = None
    # Whether an epoch goes on past a pair's `enough` tries, until it would take that pair again.
    ends_on_return: ClassVar[bool] = False

    @abstractmethod
    def plan(self, m: M, runs: Ints) -> Plan:
        """For the runs whose epochs have ended. It may set their `until`."""

    @abstractmethod
    def plan_seconds(self, world: World, setting: Setting, runs: int) -> float:
        """A rough forecast of the time that all its plans take."""

    def start(self, m: M) -> None:
        super().start(m)
        m.steps, m.epochs = np.zeros((2, m.runs), np.int64)
        m.until, m.enough = np.zeros(m.runs), m.table()

    def replan(self, m: M, runs: Ints) -> None:
        m.until[runs] = np.inf
        if self.plans_each_episode and m.average and m.horizon:
            m.until[runs] = m.steps[runs] + m.horizon
        if self.growth is not None:
            n = m.seen.tries.take(runs, -1)
            m.enough[:, :, runs] = np.maximum(np.floor(n * (1 + self.growth)), n + 1)
        m.epochs[runs] += 1
        policy, m.values[:, runs] = self.plan(m, runs)
        # For the average reward, a T-step plan's first step is taken at every step.
        m.plan[:, :, runs] = policy[-len(m.plan) :]

    def can_leap(self, world: World, setting: Setting) -> bool:
        return False

    def seconds(self, world: World, setting: Setting, runs: int) -> float:
        size = min(runs, self.group_size(world, setting))
        each = forecasts.steps(setting, size) + self.plan_seconds(world, setting, size)
        return math.ceil(runs / size) * each + forecasts.scoring(world, setting, runs)

    def check(self, world: World, setting: Setting) -> None:
        seconds = self.seconds(world, setting, 1)
        what = f"its {setting.goal.budget:,.0f} steps and their plans need about {seconds:.0e} s"
        refuse_endless(seconds * 1e7, what, "lower budget, use a smaller world, or set horizon")

    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner:
        return EpochWalk(self, world, setting, batch)


class EpochWalk(Walk[M]):
    learner: InEpochs[M]

    def __init__(self, learner: InEpochs[M], world: World, setting: Setting, batch: Batch) -> None:
        super().__init__(learner, world, setting, batch)
        # About as many steps as an epoch has lately lasted.
        self._length = setting.objective.phases
        learner.replan(self.m, self.m.run)

    def advance(self) -> None:
        m, model, budget = self.m, self.world.model, self.setting.goal.budget
        room = np.minimum(m.until, min(budget, m.t + _LONGEST_LEAD)) - m.steps
        steps = min(self._length, self.longest_stretch(), room.max())
        stretch = self.stepper.walk(model, self.learner.act, None, int(steps))
        ends, steps = self._ends(stretch), len(stretch.outcome)
        kept = np.where(ends.any(axis=0), ends.argmax(axis=0), steps)
        kept = np.minimum(kept, room).astype(np.int64)
        ended = ends[kept, m.run] & (room > 0)
        self.stepper.take_back(model, stretch, kept)
        self._book(stretch, kept)
        m.steps += kept
        m.t, m.plans = int(m.steps.min()), int(m.epochs[self.watched])
        if len(due := np.flatnonzero(ended | (m.steps == m.until))):
            self.learner.replan(m, due)
        self._length = _next_length(steps, kept[room > 0], ended[room > 0])
        self._pause()

    def _ends(self, stretch: Trajectory) -> Bools:
        """By (steps taken, run): whether an epoch would end there."""
        m = self.m
        ends = np.zeros((len(stretch.outcome) + 1, m.runs), bool)
        if self.learner.plans_each_episode and not m.average:
            ends[1:] |= stretch.ended | (stretch.left == 1)
        if self.learner.growth is not None:
            cell = outcomes_of(self.world.model).pair[stretch.outcome] * m.runs + m.run
            excess = m.seen.tries.take(cell) + _times_so_far(cell) - m.enough.take(cell)
            if self.learner.ends_on_return:
                ends[:-1] |= excess > 0
            else:
                ends[1:] |= excess >= 0
        return ends


def _times_so_far(cells: Ints) -> Ints:
    """For each entry, how often its value has come up to there, itself included."""
    order = cells.argsort(axis=None, kind="stable")
    ranked, place = cells.take(order), np.arange(cells.size)
    first = np.maximum.accumulate(np.where(ranked != np.roll(ranked, 1), place, 0))
    times = np.empty(cells.size, np.int64)
    times[order] = place - first + 1
    return times.reshape(cells.shape)


def _next_length(length: int, kept: Ints, ended: Bools) -> int:
    """Steps are cheaper than plans, so a stretch should outlast most runs' epochs."""
    if ended.mean() < 0.6:
        return length + length // 2 + 1
    return max(int(kept[ended].max()), 1)
