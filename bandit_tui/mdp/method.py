"""What every planner and learner is told and provides, and what its runs give back."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from bandit_tui.arrays import Array, Bools, Floats, Ints
from bandit_tui.components import Component
from bandit_tui.errors import InputError, is_ours
from bandit_tui.mdp.ledger import Ledger
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.world import World
from bandit_tui.names import AGENT_KEYS
from bandit_tui.pac.search import Goal
from bandit_tui.pac.why import Why

Guarantee = Literal["exact", "proven", "heuristic", "none"]
# How many numbers the largest table of one group of runs may hold.
GROUP_NUMBERS = 2_000_000
NOWHERE = -1


class Setting(NamedTuple):
    """What a method is told about its task."""

    states: int
    actions: int
    objective: Objective
    goal: Goal
    # Whether the agent goes back to the start when an episode ends, or walks on for ever.
    episodic: bool = False

    @property
    def any_policy_passes(self) -> bool:
        """Whether that is plain without a sample, so that a method may halt at once."""
        return self.actions == 1 or self.goal.epsilon >= 1


class Batch(NamedTuple):
    """One group of runs, of which `watched` is the one to show."""

    seed: int
    group: int
    runs: int
    watched: int = 0


@dataclass(frozen=True, eq=False)
class MdpSnapshot:
    """The watched run at one moment. Arrays are by state, as the method sees the states."""

    samples: int
    state: int
    # How near each state is to known, from 0 to 1.
    known: Floats
    # The samples taken in each state.
    visits: Floats
    # The policy's first action; None until there is a policy.
    actions: Ints | None
    # Limits on each state's value, NaN where the method has none, and its plain estimate.
    upper: Floats
    lower: Floats
    estimate: Floats
    # It halts where `gap` has come down to `margin`.
    gap: Floats
    margin: float = math.nan
    plans: int = 0
    episodes: int = 0
    # A walk's totals so far, in the world's own units.
    gathered: float = math.nan
    regret: float = math.nan
    stage: str = ""
    # The unknown state that its plan makes for from each state, or NOWHERE.
    headings: Ints | None = None
    # The states passed since the last snapshot; None if they were leapt over, or never walked.
    trail: Ints | None = None
    # None until the run ends.
    halted: bool | None = None


class Situation(NamedTuple):
    """What a method is told when it is asked why."""

    now: MdpSnapshot
    # The gap that decides halting: at the worst start in episodes, or else where it stands.
    gap: float
    # None with a discount, and for the average reward.
    horizon: int | None
    state_name: Callable[[int], str]

    @property
    def here(self) -> str:
        return f"state {self.state_name(self.now.state)}"

    @property
    def heading(self) -> int:
        now = self.now
        return NOWHERE if now.headings is None else int(now.headings[now.state])


@dataclass(frozen=True, eq=False)
class Conclusion:
    """How a group's runs ended. The last axis of each array is the run."""

    samples: Ints
    halted: Bools
    # The state that its claim is about; None in episodes, where it is about every start.
    state: Ints | None
    # Shaped (steps left, state, run). A method that makes one decision gives `action` instead.
    policy: Ints | None
    action: Ints | None = None
    # Limits on the values that the method claims, shaped (state, run).
    lower: Floats | None = None
    upper: Floats | None = None
    # A planner's answer in the world's own units, by state.
    returns: Floats | None = None
    bias: Floats | None = None
    # What a walk gathered on its way.
    ledger: Ledger | None = None
    # More for the result, by name: an array with an entry for each run.
    findings: Mapping[str, Array] = field(default_factory=dict)


class MdpRunner(ABC):
    """One method at work in one group of runs."""

    @property
    @abstractmethod
    def done(self) -> bool: ...

    @property
    @abstractmethod
    def progress(self) -> float:
        """A guess from 0 to 1."""

    @abstractmethod
    def advance(self) -> None:
        """Do a few milliseconds of work."""

    @abstractmethod
    def snapshot(self) -> MdpSnapshot | None:
        """The watched run, if there is something new to show."""

    @abstractmethod
    def conclusion(self) -> Conclusion:
        """Once it is done."""


class MdpMethod(Component):
    _role: ClassVar[str] = "agent"
    _reserved: ClassVar[Mapping[str, str]] = AGENT_KEYS
    # The objectives that it works with.
    has_horizon: ClassVar[bool] = True
    has_discount: ClassVar[bool] = False
    reads_logs: ClassVar[bool] = False
    # Whether its claim is that the policy is worth its `lower` value, and not that it is near V*.
    certifies_value: ClassVar[bool] = False
    # What the screen calls the `gap` that it halts on.
    gap_name: ClassVar[str] = "gap"

    @property
    def guarantee(self) -> Guarantee:
        return "none"

    def guarantee_in(self, world: World) -> Guarantee:
        # Our proofs cover our own code, so a user's subclass must claim one for itself.
        if self.guarantee == "proven" and self.is_plugin and "guarantee" not in vars(type(self)):
            return "heuristic"
        return self.guarantee

    @property
    def halts(self) -> bool:
        """Whether it aims to stop with a policy within epsilon of the best."""
        return self.guarantee in ("proven", "heuristic") and not self.certifies_value

    def default_budget(self, world: World, setting: Setting) -> int | None:
        """None if its count of samples is known beforehand."""
        return None

    def seconds(self, world: World, setting: Setting, runs: int) -> float:
        """A rough forecast of its time on one core, from which the default `runs` follows."""
        return 0.0

    def check(self, world: World, setting: Setting) -> None:
        """Raise InputError if it cannot be run here, or could never finish."""

    def bound(self, world: World, setting: Setting) -> float:
        """The samples that it stays within; NaN if none is known."""
        return math.nan

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        """What a reader must know before trusting its numbers."""
        return []

    def why(self, at: Situation) -> Why:
        """For the screen: why it moves as it does, and why it has not stopped, or has."""
        move = f"It is in {at.here}, and acts by its own rule."
        if not self.halts:
            return Why(move, "It has no stopping rule, so it learns until its budget is spent.")
        if at.now.halted:
            return Why(move, "It has halted: its stopping rule is met.")
        return Why(move, "It has not halted: its stopping rule is not met.")

    def group_size(self, world: World, setting: Setting) -> int:
        """How many runs it takes at once."""
        return 1

    @abstractmethod
    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner: ...


def explain(method: MdpMethod, at: Situation) -> Why:
    """The method's own account, wherever that can be trusted."""
    if method.halts and at.now.halted and not at.now.samples:
        return Why("", "It needs no samples: any policy is within ε of the best.")
    if method.is_plugin and is_ours(method.why.__module__):
        # A user's subclass may act otherwise, so our sentences need not be true of it.
        return MdpMethod.why(method, at)
    return method.why(at)


def refuse_endless(work: float, what: str, fix: str) -> None:
    """`work` is in array elements touched: a billion take some ten seconds."""
    if work > 2e10:
        raise InputError(f"{what}, which would never finish; {fix}")
