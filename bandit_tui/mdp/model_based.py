"""Learners that plan in a model of what they have seen, and follow that plan for a while."""

import math
from abc import abstractmethod
from typing import ClassVar

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Bools, Floats, Ints, stream
from bandit_tui.mdp.leaping import Leaper, Position, blocks_are_independent, leap_numbers
from bandit_tui.mdp.learner import Learner
from bandit_tui.mdp.ledger import Totals
from bandit_tui.mdp.memory import WalkMemory
from bandit_tui.mdp.method import Batch, MdpRunner, Setting
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.truth import truth_of
from bandit_tui.mdp.walk import Walk
from bandit_tui.mdp.world import World

_LEAPS = 22
# numpy converts a plain number at every call.
_ONE = np.array(1)


class PlanMemory(WalkMemory):
    # The plan that each run follows, and the policy that it would hand in, often the same array.
    # Both are shaped (steps left - 1, state, run).
    plan: Ints
    answer: Ints
    # The chance of taking each action in place of the plan's, by (state, action, run).
    wander: Floats | None = None
    # A value for each (state, run), from 0 to 1, for the screen.
    values: Floats
    # Whether it has leapt, after which each run keeps its own time.
    leapt = False
    # A trace of reward, different in each run, that breaks ties between actions at random.
    # It is minus infinity for a barred action, so that no plan takes one.
    tie_breaks: Floats


M = TypeVar("M", bound=PlanMemory, default=PlanMemory)


class ModelBased(Learner[M]):
    memory_type: ClassVar[type[WalkMemory]] = PlanMemory
    has_discount: ClassVar[bool] = False
    has_model: ClassVar[bool] = True
    is_stationary: ClassVar[bool] = True
    # Whether `learn` must see every step that is not leapt over.
    watches_steps: ClassVar[bool] = False

    def start(self, m: M) -> None:
        shape = m.setting.objective.phases, m.states, m.runs
        m.plan = m.answer = np.full(shape, m.allowed.argmax(axis=1)[:, None], np.int16)
        m.values = np.full((m.states, m.runs), np.nan)
        traces = -1e-11 * m.rng.random(m.seen.tries.shape)
        m.tie_breaks = np.where(m.allowed[:, :, None], traces, -np.inf)

    def act(self, m: M) -> Ints:
        planned: Ints = m.plan[m.left - _ONE, m.state, m.run]
        if m.wander is None:
            return planned
        passed: Bools = np.add.accumulate(m.rows(m.wander, m.state)) > m.coin
        return np.where(passed[-1], passed.argmax(axis=0), planned)

    def chances(self, m: M) -> Floats:
        """What `act` does in the live runs, shaped (steps left - 1, run, state, action)."""
        planned = np.eye(m.actions)[m.plan[:, :, m.live].swapaxes(1, 2)]
        if m.wander is None:
            return planned
        wander = m.wander[:, :, m.live].transpose(2, 0, 1)
        rest = 1 - wander.sum(axis=2, keepdims=True)
        return wander + planned * np.where(rest > 1e-12, rest, 0)

    def leap_length(self, m: M, steps: Floats) -> Floats:
        """About how far runs that have taken so many steps would follow their present plans."""
        return np.zeros_like(steps)

    def likely_leap(self, m: M) -> float:
        """About how many steps a leap from here would cover."""
        return float(self.leap_length(m, np.array([m.t]))[0])

    def policy(self, m: M) -> Ints:
        return m.answer

    def first_actions(self, m: M, run: int) -> Ints:
        return m.answer[-1, :, run].copy()

    def estimate(self, m: M, run: int) -> Floats:
        return m.values[:, run].copy()

    def can_leap(self, world: World, setting: Setting) -> bool:
        """Whether a leap's tables fit in memory."""
        if self.cover(world) is not None:
            return False
        size = world.model.size
        return blocks_are_independent(setting) or (
            setting.states * size <= 1e7 and setting.objective.phases * setting.states**2 <= 5e6
        )

    def numbers_per_run(self, world: World, setting: Setting) -> int:
        phases, states, actions = setting.objective.phases, setting.states, setting.actions
        numbers = max(super().numbers_per_run(world, setting), phases * states * actions)
        if self.can_leap(world, setting) and not blocks_are_independent(setting):
            return max(numbers, states * world.model.size, (phases + 10 * actions) * states**2)
        return numbers

    def group_size(self, world: World, setting: Setting) -> int:
        size = super().group_size(world, setting)
        # A long walk's cost grows with its runs, and smaller groups can use more cores.
        return min(size, 50) if setting.goal.budget > 1e5 else size

    def group_seconds(self, world: World, setting: Setting, runs: int) -> float:
        """A rough forecast of the time of one group of runs."""
        return 0.0

    def seconds(self, world: World, setting: Setting, runs: int) -> float:
        together = min(runs, self.group_size(world, setting))
        return runs / together * self.group_seconds(world, setting, together)

    def default_budget(self, world: World, setting: Setting) -> int:
        """For one that halts: enough for its proof if it can leap, or else for some seconds."""
        if not self.halts:
            return super().default_budget(world, setting)
        if not self.can_leap(world, setting) or leap_numbers(world.model, setting) > 5e6:
            return 300_000
        # The order of the samples that the proofs ask for. RiverSwim's is 3e5, and takes 2e7.
        pairs, horizon = setting.states * setting.actions, setting.objective.effective_horizon
        order = pairs * setting.states * (horizon / max(setting.goal.epsilon, 1e-50)) ** 2 / 10
        return 10**8 if order < 5e5 and not setting.episodic else 10**15

    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner:
        return LeapingWalk(self, world, setting, batch)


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
        plan = 1e-6 * phases * (150 + 0.06 * runs * model.size)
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


def step_seconds(runs: int) -> float:
    """Roughly how long one step takes, in a group of so many runs."""
    return 1e-6 * (12 + 0.12 * runs)


def leap_seconds(model: Mdp, setting: Setting, runs: int, steps: float = np.inf) -> float:
    numbers = runs * leap_numbers(model, setting, steps)
    return 1e-6 * (60 * (setting.objective.phases + 10) + 0.05 * numbers)


class LeapingWalk(Walk[M]):
    """Steps at first, and leaps from the time that this is quicker."""

    learner: ModelBased[M]

    def __init__(self, learner: ModelBased[M], world: World, setting: Setting, batch: Batch):
        super().__init__(learner, world, setting, batch)
        self._leaping, self._can_leap = False, learner.can_leap(world, setting)
        self._rng = stream(batch.seed, _LEAPS, batch.group)

    @property
    def learns_each_step(self) -> bool:
        return self.learner.watches_steps

    def longest_stretch(self) -> float:
        """An unbroken walk can only leap from the start of a block, so it pauses at the next."""
        phases = self.setting.objective.phases
        if self._leaping_pays() and not self.setting.episodic:
            return phases - self.m.t % phases
        return super().longest_stretch()

    def _leaping_pays(self) -> bool:
        m, setting = self.m, self.setting
        # Short walks are stepped, so that every step can be shown.
        if not self._can_leap or setting.goal.budget <= 10_000:
            return False
        steps = min(self.learner.likely_leap(m), setting.goal.budget - m.t)
        return self._leap_cost(steps) < steps

    def _leap_cost(self, steps: float) -> float:
        """How many steps take as long as one leap over `steps`."""
        leap = leap_seconds(self.world.model, self.setting, len(self.m.live), steps)
        return leap / step_seconds(self.m.runs)

    def advance(self) -> None:
        if not self._leaping:
            aligned = self.setting.episodic or self.m.t % self.setting.objective.phases == 0
            self._leaping = aligned and self._leaping_pays()
            if self._leaping:
                self.ledger.note(self.ledger.now)
        if self._leaping:
            self._leap()
            self._pause()
        else:
            super().advance()

    def _leaper(self, stops: Bools) -> Leaper:
        model, setting = self.world.model, self.setting
        gaps = truth_of(model, setting.objective).gaps
        return Leaper(model, setting, gaps, self.learner.chances(self.m), stops, self._rng)

    def _position(self) -> Position:
        m, taken = self.m, self.ledger.now.steps[self.m.live]
        wanted, allowed = self.learner.leap_length(m, taken), self.setting.goal.budget - taken
        return Position(m.state[m.live], m.left[m.live], wanted, allowed)

    def _leap(self, at: Position | None = None, stops: Bools | bool = False) -> None:
        """A run's leap also ends where it halts, and at its `stops`, by (live run, state)."""
        m, model, learner, live = self.m, self.world.model, self.learner, self.m.live
        halts = self.settled().T[live] & (learner.halts and not self.setting.episodic)
        leap = self._leaper(halts | stops).leap(at or self._position())
        counts, regret, episodes, state, left = leap

        tries = counts.sum(axis=3)
        m.seen.counts[..., live] += np.moveaxis(counts, 0, -1)
        m.seen.tries[..., live] += np.moveaxis(tries, 0, -1)
        m.seen.earned[..., live] += np.moveaxis((counts * model.scaled(model.paid)).sum(3), 0, -1)
        now = Totals(*np.array(self.ledger.now))
        now.steps[live] += tries.sum(axis=(1, 2))
        now.reward[live] += (counts * model.paid).sum(axis=(1, 2, 3))
        now.regret[live] += regret
        now.episodes[live] += episodes
        now.returns[live] = np.where(episodes > 0, now.reward[live], now.returns[live])
        self.ledger.now = now
        self.ledger.note(now)

        states = m.state.copy()
        states[live] = state
        self.stepper.move_to(states)
        m.t, m.left = int(now.steps.max()), m.left.copy()
        m.left[live], m.leapt = left, True
        self._visits += tries[live == self.watched].sum(axis=(0, 2))
        self._trail = None
        # A run halts on the plan that it had when it arrived.
        self._halt(live[halts[np.arange(len(live)), state]], states)
