"""A learner that walks the world: it acts, and learns from what follows."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Generic

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.linear import LARGE
from bandit_tui.mdp.memory import Step, WalkMemory
from bandit_tui.mdp.method import GROUP_NUMBERS, Batch, MdpMethod, MdpRunner, Setting, Situation
from bandit_tui.mdp.walk import Walk
from bandit_tui.mdp.world import World
from bandit_tui.pac.why import Why

M = TypeVar("M", bound=WalkMemory, default=WalkMemory)


class Learner(MdpMethod, Generic[M]):
    """A rule for acting in an MDP, applied to many runs at once."""

    # A learner that keeps more names its subclass of WalkMemory here, and as in Learner[QMemory].
    memory_type: ClassVar[type[WalkMemory]] = WalkMemory
    has_discount: ClassVar[bool] = True
    # Whether the walk counts transitions and rewards for it, in `m.seen`.
    has_model: ClassVar[bool] = False
    # Whether, for the average reward, its policy has one row. Otherwise it is told of blocks.
    is_stationary: ClassVar[bool] = False
    # For the screen: why it moves as it does, if one sentence is true of every step.
    why_it_moves: ClassVar[str] = ""

    def start(self, m: M) -> None:
        """Prepare the memory before the first step."""

    @abstractmethod
    def act(self, m: M) -> Ints:
        """The action that each run takes in `m.state`."""

    def learn(self, m: M, step: Step) -> None:
        """Take in what came of `m.action` in `m.state`."""

    def policy(self, m: M) -> Ints:
        """The policy that it is scored on, shaped (steps left, state, run).

        By default it is what `act` answers in each state, on a coin that never explores.
        """
        policy = np.empty((m.setting.objective.phases, m.states, m.runs), np.int16)
        m.coin = np.ones(m.runs)
        for row, state in np.ndindex(policy.shape[:2]):
            m.left, m.state = np.full(m.runs, row + 1), np.full(m.runs, state)
            m.choosing_in = m.state
            policy[row, state] = self.act(m)
        return policy

    def why(self, at: Situation) -> Why:
        move, stop = super().why(at)
        return Why(self.why_it_moves or move, stop)

    def first_actions(self, m: M, run: int) -> Ints | None:
        """For the screen: one run's best action in each state, if that is cheap to tell."""
        return None

    def estimate(self, m: M, run: int) -> Floats:
        """For the screen: one run's estimate of each state's value, from 0 to 1."""
        return np.full(m.states, np.nan)

    def stage(self, m: M, run: int) -> str:
        """For the screen: what one run is doing, in a word."""
        return ""

    def headings(self, m: M, run: int) -> Ints | None:
        """For the screen: the unknown state that one run's plan makes for, from each state."""
        return None

    def stretch(self, m: M) -> float:
        """The most steps to take before `pause` is next called."""
        return np.inf

    def pause(self, m: M) -> None:
        """Called between stretches of steps, with `m.seen` up to date."""

    def findings(self, m: M, world: World) -> Mapping[str, Array]:
        """Called once, after the last step: more for the result, with an entry for each run."""
        return {}

    def cover(self, world: World) -> Ints | None:
        """The cell that each of the world's states is seen as, if it pools them."""
        return None

    def numbers_per_run(self, world: World, setting: Setting) -> int:
        """The size of its largest table, which decides how many runs go together."""
        chain = world.model.chain
        table = chain.probability.size
        if chain.successor is None and chain.states >= LARGE and not self.has_model:
            table = chain.states * chain.actions
        return max(table, setting.objective.phases * setting.states)

    def group_size(self, world: World, setting: Setting) -> int:
        size = min(1000, GROUP_NUMBERS // self.numbers_per_run(world, setting))
        # With so few runs on the last axis, numpy is quicker on one.
        return size if size >= 8 else 1

    def seconds(self, world: World, setting: Setting, runs: int) -> float:
        if self.has_model:
            return super().seconds(world, setting, runs)
        size = min(runs, self.group_size(world, setting))
        stepping = math.ceil(runs / size) * forecasts.steps(setting, size)
        return stepping + forecasts.scoring(world, setting, runs)

    def default_budget(self, world: World, setting: Setting) -> int:
        return world.usual_budget

    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner:
        return Walk(self, world, setting, batch)
