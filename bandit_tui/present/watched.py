"""The run on screen: whose it is, where it has got to, and which state it speaks of."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.experiments.mdp.kind import MdpKind
from bandit_tui.experiments.mdp.record import MdpRecord
from bandit_tui.mdp.known_states import KnownStates
from bandit_tui.mdp.learner import Learner
from bandit_tui.mdp.method import MdpMethod, MdpSnapshot
from bandit_tui.mdp.world import World


class ValueCurve(NamedTuple):
    name: Literal["its estimate", "upper", "lower", "certified"]
    values: Floats


class Watched(NamedTuple):
    """A method's first run, at the frame numbered `at`. States are as the method sees them."""

    kind: MdpKind
    world: World
    method: MdpMethod
    slot: int
    record: MdpRecord
    at: int
    # Steps walked since that frame. What it has learned is known only as of the frame.
    step: int = 0

    @property
    def now(self) -> MdpSnapshot:
        return _walked_on(self.record, self.at, self.step)

    @property
    def last(self) -> MdpSnapshot:
        return self.record.frames[-1].now

    @property
    def best(self) -> Floats:
        """V* by state; NaN for a log."""
        return self.record.frames[0].best

    @property
    def walks(self) -> bool:
        return isinstance(self.method, Learner)

    @property
    def in_episodes(self) -> bool:
        return self.walks and self.kind.episodic

    @property
    def knows_states(self) -> bool:
        """Whether states become known to it, as they do to R-max."""
        return isinstance(self.method, KnownStates)

    @property
    def cover(self) -> Ints | None:
        return self.method.cover(self.world) if isinstance(self.method, Learner) else None

    @property
    def terminal(self) -> list[int]:
        """The states at which an episode ends, so that nothing is explored there."""
        if not self.in_episodes or self.cover is not None:
            return []
        return [int(state) for state in np.flatnonzero(self.world.model.terminal)]

    @property
    def starts(self) -> Ints:
        starts, cover = np.flatnonzero(self.world.model.start), self.cover
        return starts if cover is None else np.unique(cover[starts])

    @property
    def start(self) -> int:
        """The start that it is judged at, if it is judged at one; or else where it began."""
        runs, cover = self.record.finished, self.cover
        if not (runs and (self.in_episodes or self.method.certifies_value)):
            return self.record.frames[0].now.state
        return int(runs.state[0] if cover is None else cover[runs.state[0]])

    def state_name(self, state: int) -> str:
        """A cell of a cover is named by where it begins, and a maze's by row and column."""
        cells = len(self.now.known)
        if cells != self.world.model.chain.states:
            return f"{state / cells:.2g}"
        if self.world.cells:
            for row, states in enumerate(self.world.layout() or []):
                if state in states:
                    return f"({row},{states.index(state)})"
        return self.world.state_name(state)

    @property
    def has_values(self) -> bool:
        return bool(np.isfinite([self.last.lower, self.last.upper, self.last.estimate]).any())

    @property
    def clock(self) -> Ints:
        """By frame: its samples, or a planner's iterations."""
        frames = self.record.frames
        return np.array([f.samples if self.last.samples else f.now.plans for f in frames])

    @property
    def valued_states(self) -> list[int]:
        """The start, and the state where an unbroken walk halted."""
        if self.last.halted and not self.in_episodes and self.last.state != self.start:
            return [self.start, self.last.state]
        return [self.start]

    def place(self, state: int) -> str:
        return "the start" if self.in_episodes else f"state {self.state_name(state)}"

    def value_curves(self, state: int) -> list[ValueCurve]:
        """Its estimate, or else those of its two limits that it keeps, frame by frame."""
        snapshots = [frame.now for frame in self.record.frames]
        upper, lower, estimate = np.clip(
            [(now.upper[state], now.lower[state], now.estimate[state]) for now in snapshots], 0, 1
        ).T
        if self.method.guarantee == "none" and np.isfinite(estimate).any():
            return [ValueCurve("its estimate", estimate)]
        floor = ValueCurve("certified" if self.method.certifies_value else "lower", lower)
        return [c for c in (ValueCurve("upper", upper), floor) if np.isfinite(c.values).any()]


@lru_cache(maxsize=2)
def _walked_on(record: MdpRecord, at: int, step: int) -> MdpSnapshot:
    now = record.frames[at].now
    if not step or (trail := record.frames[at + 1].now.trail) is None:
        return now
    visits = now.visits + np.bincount(trail[:step], minlength=len(now.visits))
    return replace(now, samples=now.samples + step, state=int(trail[step]), visits=visits)
