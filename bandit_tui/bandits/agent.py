"""What every bandit agent provides."""

from collections.abc import Mapping
from typing import ClassVar, Generic

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.beliefs import Belief, Chances, Estimates, Optimism, learned
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.rewards import Rewards
from bandit_tui.components import Component
from bandit_tui.names import AGENT_KEYS, SWEEP_COLUMNS

M = TypeVar("M", bound=Memory, default=Memory)


class Agent(Component, Generic[M]):
    """A rule for pulling arms, applied to many runs at once.

    The default pulls the arm with the highest `index` and keeps sample means.
    """

    # An agent that keeps more names its subclass of Memory here, and as in Agent[UcbMemory].
    memory_type: ClassVar[type[Memory]] = Memory
    _role: ClassVar[str] = "agent"
    _reserved: ClassVar[Mapping[str, str]] = AGENT_KEYS | SWEEP_COLUMNS
    # Names for what it compares or draws by, and for what it keeps in `estimate`.
    score: ClassVar[str] = "index"
    state: ClassVar[str] = "estimate"
    # Whether its choices depend on `m.steps`. A plugin's are always taken to.
    told_horizon: ClassVar[bool] = False

    def index(self, m: M) -> Floats:
        """The score that each arm competes with, shaped (arms, runs)."""
        return m.estimate

    def choose(self, m: M) -> Ints:
        """The arm that each run pulls, shaped (runs,)."""
        return m.best(self.index(m))

    def learn(self, m: M, reward: Floats) -> None:
        """Take in each run's reward, shaped (runs,), which may be for an earlier choice.

        `m.arm`, `m.t`, `m.coin`, `m.context` and `m.chances` are those of that choice.
        """
        m.average(reward)

    def start(self, m: M) -> None:
        """Prepare the memory before the first step."""

    def tries_each(self, m: M) -> int:
        """How often each arm is pulled, in a random order, before it starts to choose."""
        return 1

    def awaits_each(self, m: M) -> int:
        """How many of each arm's opening rewards it needs. Until they arrive, it tries on."""
        return self.tries_each(m)

    def check(self, rewards: Rewards) -> None:
        """Raise InputError if the agent cannot work with such rewards."""

    # For the engine.

    def history(self, steps: int) -> int:
        """The bytes of past steps that it keeps for each run."""
        return 0

    def keeps_sample_means(self) -> bool:
        """Whether `count` and `estimate` hold the number and the mean of all of an arm's rewards.

        If so, its pulls need not be counted a second time. A plugin's always are.
        """
        return False

    def learns_by_draws(self) -> bool:
        """Whether `learn` reads `m.coin` or `m.dice`. A plugin's is always taken to."""
        return False

    # For the screen.

    def scores(self, m: M) -> Floats:
        """What the latest choice went by, shaped (arms, runs)."""
        return m.compared

    def shown_belief(self, m: M, run: int, scores: Floats) -> Belief:
        """What Inspect draws of one run, after a choice and before its reward is learned.

        `scores` are that run's, or NaN if the choice used none. The belief is kept, so it must
        hold copies of the memory's arrays.
        """
        estimates = m.estimate[:, run].copy()
        if self.state == "estimate":
            # An agent may keep estimates without counting its pulls.
            estimates = np.where(estimates == 0, learned(m, run), estimates)
        if m.how == "sampled":
            return Chances(estimates, scores, self.state)
        if self.score == "estimate" or (m.how == "best" and m.compared is m.estimate):
            return Estimates(estimates, scores, self.state)
        return Belief(estimates, scores, self.state)


class OptimisticAgent(Agent[M]):
    """An agent whose index is an estimate plus a bonus. Inspect draws the two apart."""

    def shown_belief(self, m: M, run: int, scores: Floats) -> Belief:
        return Optimism(learned(m, run), scores, self.state)
