"""What most problems share: means that are listed or drawn, and may jump."""

import tomllib
from abc import abstractmethod
from functools import cached_property
from typing import Self

import numpy as np

from bandit_tui.arrays import Floats, Ints, Rng
from bandit_tui.bandits.problem import MAX_ARMS, Bandit, Change
from bandit_tui.bandits.rewards import origin_for
from bandit_tui.components import normal_keys
from bandit_tui.errors import InputError, at, quoted
from bandit_tui.params import HUGE, Param, param

_DEFAULT_ARMS = 10
GAPS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)


def _read_changes(raw: object) -> tuple[Change, ...]:
    example = "write changes as [{after = 50, means = [0, 1]}]"
    if isinstance(raw, str):
        try:
            raw = tomllib.loads(f"changes = {raw.strip() or '[]'}")["changes"]
        except (tomllib.TOMLDecodeError, RecursionError):
            raise InputError(f"cannot read {quoted(raw)}; {example}") from None
    changes: list[Change] = []
    for number, entry in enumerate(raw if isinstance(raw, list | tuple) else [raw], 1):
        with at(f"change {number}"):
            table = normal_keys(entry) if isinstance(entry, dict) else {}
            if set(table) != {"after", "means"}:
                raise InputError(f"it needs `after` and `means` and no more; {example}")
            after = Param(0, low=1, name="after", type=int).read(table["after"])
            if any(after == change.after for change in changes):
                raise InputError(f"another change also comes after step {after}; keep one")
            changes.append(Change(after, Param((), name="means", type=tuple).read(table["means"])))
    return tuple(sorted(changes))


class Testbed(Bandit):
    """A bandit whose means are listed or drawn afresh for each run, and may jump."""

    arms: int | None = param(
        None,
        low=1,
        high=MAX_ARMS,
        step=1,
        sweep=(2, 3, 5, 10, 20, 50),
        help="Number of arms: 10, or as many as there are means",
    )
    means: tuple[float, ...] | None = param(
        None, help="Fixed true means, one per arm; left out, each run draws its own"
    )
    gap: float | None = param(
        None,
        low=0,
        start=0.2,
        sweep=GAPS,
        help="In place of means: the first arm is this far above all the others",
    )
    same_bandit: bool = param(
        False, when=lambda p: p.fixed_means is None, help="Every run faces one draw of the means"
    )
    changes: tuple[Change, ...] = param(
        (), parse=_read_changes, help="New means after a step: [{after = 50, means = [0, 1]}]"
    )

    def validate(self) -> None:
        if self.means is not None:
            if self.gap is not None:
                raise InputError("means and gap each fix the true means; give one")
            count = len(self.means)
            if not 1 <= count <= MAX_ARMS:
                raise InputError(f"means must list 1 to {MAX_ARMS} numbers, not {count}")
            if self.arms not in (None, count):
                raise InputError(
                    f"arms is {self.arms} but means lists {count}; change means, or leave one out"
                )
        self._fill_in("arms", self.arms or self._implied_arms())
        limits = self.params["means"]
        for after, means in self.changes:
            with at(f"the change after step {after}"):
                if len(means) != self.arms:
                    raise InputError(f"it lists {len(means)} means for {self.arms} arms")
                if limits.high < HUGE:
                    limits.read(means)

    def changed(self) -> dict[str, object]:
        changed = super().changed()
        if changed.get("arms") == self._implied_arms():
            del changed["arms"]
        return changed

    def _implied_arms(self) -> int:
        return len(self.means) if self.means else _DEFAULT_ARMS

    def edit(self, /, **changes: object) -> Self:
        # New means decide the number of arms.
        if "means" in changes and self.params["means"].read(changes["means"]) is not None:
            changes = {"arms": None, "gap": None} | changes
        elif self.params["gap"].read(changes.get("gap")) is not None:
            changes = {"means": None} | changes
        return super().edit(**changes)

    @property
    def size(self) -> int:
        return self.arms or 0

    @property
    def best_mean(self) -> float:
        """The first arm's mean, where there is a gap."""
        return 0.5

    @property
    def fixed_means(self) -> tuple[float, ...] | None:
        """The true means, unless they are drawn."""
        if self.gap is None:
            return self.means
        return (self.best_mean, *[self.best_mean - self.gap] * (self.size - 1))

    @abstractmethod
    def random_means(self, rng: Rng, shape: tuple[int, int]) -> Floats:
        """An array of that shape, of means drawn independently."""

    def draw_means(self, rng: Rng, runs: int) -> Floats:
        if self.fixed_means:
            return np.repeat(np.array(self.fixed_means)[:, None], runs, axis=1)
        # Drawn run by run, so that a run keeps its bandit when more runs are added.
        return self.random_means(rng, (runs, self.size)).T.copy()

    def one_draw(self) -> bool:
        return self.same_bandit or self.fixed_means is not None

    def jumps(self) -> tuple[Change, ...]:
        return self.changes


class NoisyTestbed(Testbed):
    """Means that are listed or drawn from a normal distribution, with noise around them."""

    noise: float = param(
        1.0,
        low=0,
        step=0.5,
        sweep=(0.1, 0.2, 0.5, 1, 2, 5),
        when=lambda p: p.noises is None,
        help="Standard deviation of a reward; for Student's t, its scale",
    )
    mean: float = param(
        0.0,
        step=1,
        when=lambda p: p.means is None,
        help="Centre of the drawn means; with gap, the best mean",
    )
    spread: float = param(
        1.0,
        low=0,
        step=0.25,
        when=lambda p: p.fixed_means is None,
        help="Standard deviation of the drawn means",
    )
    drift: float = param(0.0, low=0, help="Standard deviation of each mean's step in a random walk")
    noises: tuple[float, ...] | None = param(
        None, low=0, help="In place of noise, one for each arm; agents are told only the largest"
    )

    def validate(self) -> None:
        if self.noises is not None and not 1 <= len(self.noises) <= MAX_ARMS:
            raise InputError(f"noises must list 1 to {MAX_ARMS} numbers, not {len(self.noises)}")
        super().validate()
        if self.noises and len(self.noises) != self.size:
            raise InputError(
                f"noises lists {len(self.noises)} for {self.size} arms; give one for each arm"
            )

    def _implied_arms(self) -> int:
        if self.noises and not self.means:
            return len(self.noises)
        return super()._implied_arms()

    def edit(self, /, **changes: object) -> Self:
        # New noises decide the number of arms, unless means do.
        if self.params["noises"].read(changes.get("noises")):
            changes = {"arms": None} | changes
        return super().edit(**changes)

    @property
    def largest_noise(self) -> float:
        return max(self.noises) if self.noises else self.noise

    @property
    def prior(self) -> tuple[float, float] | None:
        """The centre and the spread of the means, if they are drawn."""
        drawn = self.fixed_means is None and self.spread > 0
        return (self.mean, self.spread) if drawn else None

    @property
    def best_mean(self) -> float:
        return self.mean

    @property
    def origin(self) -> float:
        if self.is_plugin:
            # A subclass may have means or sums of its own, which know nothing of an origin.
            return 0.0
        return origin_for(max(self.means) if self.means else self.mean, self.rewards.span)

    def random_means(self, rng: Rng, shape: tuple[int, int]) -> Floats:
        return rng.normal(self.mean, self.spread, shape)

    @abstractmethod
    def standard_noise(self, rng: Rng, shape: tuple[int, ...]) -> Floats:
        """An array of that shape, of noise with a scale of 1."""

    def luck(self, rng: Rng, shape: tuple[int, ...]) -> Floats:
        draws = self.standard_noise(rng, shape)
        # An arm's own noise must wait for `pay`, which knows the arm.
        if self.noises is None:
            draws *= self.noise
        return draws

    @cached_property
    def _noise_by_arm(self) -> Floats:
        return np.array(self.noises)

    def _noise_on(self, arm: Ints, luck: Floats) -> Floats:
        return luck if self.noises is None else luck * self._noise_by_arm[arm]

    def pay(self, arm: Ints, mean: Floats, luck: Floats) -> Floats:
        return mean + self._noise_on(arm, luck)

    def walk(self) -> float:
        return self.drift
