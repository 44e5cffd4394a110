"""What every bandit problem provides, with or without a context that the agent sees."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints, Rng
from bandit_tui.bandits.guards import checked, checked_steps
from bandit_tui.bandits.rewards import Bounded, Rewards, origin_for
from bandit_tui.components import Component
from bandit_tui.errors import InputError
from bandit_tui.names import PROBLEM_KEYS

MAX_ARMS = 10_000
MAX_FEATURES = 1000
# A linear agent keeps arms x features x features numbers for each run.
MAX_MODEL_SIZE = 2_000_000


class Change(NamedTuple):
    """New means for every arm, from the step that follows step `after`."""

    after: int
    means: tuple[float, ...]


class Bandit(Component):
    """Arms with true means, and a rule that turns a mean and a draw of luck into a reward."""

    _role: ClassVar[str] = "problem"
    # Whether its means are those of a sample, and so only estimate the truth.
    means_are_sampled: ClassVar[bool] = False
    _reserved: ClassVar[Mapping[str, str]] = PROBLEM_KEYS

    @property
    def size(self) -> int:
        """The number of arms."""
        return len(self.draw_means(np.random.default_rng(0), 1))

    @property
    def context_size(self) -> int:
        """The number of features that an agent sees before each choice. 0 means no context."""
        return 0

    @property
    def is_steady(self) -> bool:
        """Whether each run's means are the same at every step."""
        return not (self.context_size or self.walk() or self.jumps())

    @property
    def rewards(self) -> Rewards:
        """What algorithms may assume about the rewards: 0 to 1, unless overridden."""
        return Bounded()

    @property
    def origin(self) -> float:
        """What `sums` measures each reward from, so that a large offset costs no digits."""
        return 0.0

    def centred(self, means: Floats) -> Floats:
        """True means, measured from the origin."""
        return means - self.origin

    def check_resolution(self, pulls: float, origin: float = 0.0) -> None:
        """Refuse rewards so far from `origin` that rounding would swamp a mean of `pulls`."""
        level = float(self.draw_means(np.random.default_rng(0), 1).max())
        span = self.rewards.span
        if origin_for(level - origin, span) and 10 * pulls * math.ulp(level - origin) > span:
            raise InputError(
                f"rewards near {level:.3g} that vary by {span:.3g} are beyond floating point "
                f"over {pulls:,.0f} pulls; subtract {level:.3g} from them all"
            )

    @abstractmethod
    def draw_means(self, rng: Rng, runs: int) -> Floats:
        """The true means at the first step, shaped (arms, runs)."""

    def luck(self, rng: Rng, shape: tuple[int, ...]) -> Floats:
        """The draws that `pay` turns into rewards: uniform on [0, 1) unless overridden."""
        return rng.random(shape)

    @abstractmethod
    def pay(self, arm: Ints, mean: Floats, luck: Floats) -> Floats:
        """The reward of each run, which pulled `arm` with true mean `mean`. All are (runs,)."""

    @property
    def checked_pay(self) -> Callable[[Ints, Floats, Floats], Floats]:
        """`pay`, with a check of what it returns if a user wrote it."""
        if not self.is_plugin:
            return self.pay
        return lambda arm, mean, luck: checked(self, "pay", self.pay(arm, mean, luck), mean.shape)

    def sums(self, rng: Rng, arm: Ints, mean: Floats, pulls: Ints) -> Floats:
        """For each arm, the sum of `pulls` fresh rewards. Override this to draw it in one go."""
        totals, ends = np.zeros(len(pulls)), np.cumsum(pulls)
        for start in range(0, int(pulls.sum()), 100_000):
            # For each of these pulls, the entry of `arm` that it belongs to.
            owner = ends.searchsorted(np.arange(start, min(start + 100_000, ends[-1])), "right")
            paid = self.checked_pay(arm[owner], mean[owner], self.luck(rng, owner.shape))
            totals += np.bincount(owner, paid - self.origin, len(pulls))
        return totals

    def names(self) -> list[str]:
        return [f"arm {arm}" for arm in range(self.size)]

    def one_draw(self) -> bool:
        """Whether all runs start from a single draw of the means."""
        return False

    def walk(self) -> float:
        """The standard deviation of each mean's step in a random walk."""
        return 0.0

    def jumps(self) -> tuple[Change, ...]:
        """The sudden changes of the means, in order."""
        return ()


def check_size(arms: int, features: int) -> None:
    """Refuse a problem of which even one run would take too much memory."""
    if arms > MAX_ARMS:
        raise InputError(f"{arms:,} arms are past the limit of {MAX_ARMS:,}")
    if features > MAX_FEATURES:
        raise InputError(f"{features:,} features are past the limit of {MAX_FEATURES:,}")
    if arms * features**2 > MAX_MODEL_SIZE:
        raise InputError(
            f"{arms:,} arms with {features:,} features are past the limit: "
            f"arms times features squared may be {MAX_MODEL_SIZE:,} at most"
        )


class ContextualBandit(Bandit):
    """Each step has a context and means of its own. Regret is against that step's best arm."""

    def draw_weights(self, rng: Rng, runs: int) -> Floats:
        """What each run draws once and keeps from the agent, with the run as the last axis."""
        return np.empty((0, runs))

    @abstractmethod
    def draw_steps(self, rng: Rng, weights: Floats, steps: int, runs: int) -> tuple[Floats, Floats]:
        """The contexts, shaped (steps, features, runs), and true means, (steps, arms, runs)."""

    def checked_steps(
        self, rng: Rng, weights: Floats, steps: int, runs: int
    ) -> tuple[Floats, Floats]:
        """`draw_steps`, with a check of what it returns if a user wrote it."""
        drawn = self.draw_steps(rng, weights, steps, runs)
        if not self.is_plugin:
            return drawn
        contexts, means = checked_steps(self, drawn, steps, runs, self.context_size)
        return contexts, checked(self, "draw_steps", means, (steps, self.size, runs))

    @cached_property
    def _sample(self) -> tuple[Floats, Floats]:
        """Two steps of three runs, to learn the sizes from."""
        rng = np.random.default_rng(0)
        return checked_steps(self, self.draw_steps(rng, self.draw_weights(rng, 3), 2, 3), 2, 3)

    @property
    def size(self) -> int:
        _, means = self._sample
        return len(means[0])

    @property
    def context_size(self) -> int:
        contexts, _ = self._sample
        return len(contexts[0])

    def feature_names(self) -> list[str]:
        return [f"x{feature}" for feature in range(self.context_size)]

    def draw_means(self, rng: Rng, runs: int) -> Floats:
        _, means = self.checked_steps(rng, self.draw_weights(rng, runs), 1, runs)
        return np.array(means[0])
