"""Learners that plan again and again, from all that they have seen."""

import math
from abc import abstractmethod
from typing import ClassVar

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.memory import WalkMemory
from bandit_tui.mdp.model_based import ModelBased, PlanMemory, leap_seconds, step_seconds
from bandit_tui.mdp.setting import Setting
from bandit_tui.mdp.world import World


class ScheduleMemory(PlanMemory):
    # The step at which the next plan is due.
    due = 0
    # A new plan, and the runs that are finishing an episode on the old one.
    next_plan: Ints
    waiting: Ints


S = TypeVar("S", bound=ScheduleMemory, default=ScheduleMemory)


class Replanning(ModelBased[S]):
    """Plans on a schedule that all runs share. No guarantee depends on when a plan is made."""

    memory_type: ClassVar[type[WalkMemory]] = ScheduleMemory
    # The share by which the steps grow between plans. A plan always lasts a whole block.
    growth: ClassVar[float] = 0.02

    def group_seconds(self, world: World, setting: Setting, runs: int) -> float:
        model, phases, budget = world.model, setting.objective.phases, setting.goal.budget
        plan = 1e-6 * phases * (150 + 0.06 * runs * model.chain.chance.size)
        # One that halts is seldom still going after a million steps.
        steps = min(budget, 1e6) if self.halts else budget
        plans = (1 + math.log1p(steps * self.growth / phases)) / self.growth
        if not self.can_leap(world, setting):
            return plans * plan + steps * step_seconds(runs)
        # Most leaps are far shorter than the last.
        return plans * (plan + leap_seconds(model, setting, runs, steps * self.growth / 1000))

    @abstractmethod
    def replan(self, m: S) -> Ints:
        """The plan for the live runs. It may also set their `answer`, `values` and limits."""

    def start(self, m: S) -> None:
        super().start(m)
        m.next_plan, m.answer, m.waiting = m.plan.copy(), m.plan.copy(), m.run[:0]

    def act(self, m: S) -> Ints:
        if len(m.waiting):
            ready = m.left[m.waiting] == len(m.plan)
            m.plan[:, :, m.waiting[ready]] = m.next_plan[:, :, m.waiting[ready]]
            m.waiting = m.waiting[~ready]
        return super().act(m)

    def stretch(self, m: S) -> float:
        return m.due - m.t

    def leap_length(self, m: S, steps: Floats) -> Floats:
        return np.maximum(steps * self.growth, 1)

    def pause(self, m: S) -> None:
        if m.t < m.due and not m.leapt:
            return
        m.next_plan[:, :, m.live] = self.replan(m)
        m.plans += 1
        m.waiting = np.flatnonzero(m.left < len(m.plan))
        m.plan = np.where(m.left < len(m.plan), m.plan, m.next_plan)
        blocks = math.ceil(m.t * (1 + self.growth) / len(m.plan))
        m.due = min(len(m.plan) * max(blocks, m.t // len(m.plan) + 1), int(m.setting.goal.budget))
