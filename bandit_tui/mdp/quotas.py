"""Leaps for learners whose plan changes as soon as some count meets its quota.

A mean is no guide to such a leap: a rare state that is hard to leave is visited little on average,
and then in one long burst. So a leap is sized by the tail of each count, and ends on arrival at a
state where a burst could meet a quota. The walk takes single steps from there.
"""

from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.mdp.leaping import Leaper, Position
from bandit_tui.mdp.model_based import LeapingWalk

if TYPE_CHECKING:
    from bandit_tui.mdp.known_states import KnownMemory, KnownStates

M = TypeVar("M", bound="KnownMemory")
# A count of mean n, that comes in bursts of mean b, passes (sqrt(n) + z sqrt(b))^2 with a chance
# below exp(-z^2). That is Chernoff's bound for a Poisson number of exponential bursts.
_Z = 3
# The share of its quota by which a leap may pass it. Below a quota of 1,000 that is no sample.
SLACK = 0.001


class Quotas(NamedTuple):
    size: int
    # By (live run, count): the samples still to come, or infinity if no more are needed.
    missing: Floats
    # By (live run, count): whether its samples must be taken one step at a time.
    stepped: Bools


class QuotaWalk(LeapingWalk[M]):
    """Leaps while every quota is far off, and steps when one is near."""

    learner: "KnownStates[M]"
    # The steps to take before the next leap, and how many leaps in a row were a waste of time.
    _owed = 0.0
    _wasted = 0

    def advance(self) -> None:
        m = self.m
        # Each run keeps its own time, and the one that is furthest on must stop at the budget.
        m.t = before = int(self.ledger.now.steps[m.live].max())
        if self._owed > 0 or not self._leaping_pays():
            super(LeapingWalk, self).advance()
            self._owed -= m.t - before
            return
        live, taken, at = m.live, self.ledger.now.steps, self._position()
        self.ledger.note(self.ledger.now)
        blocks, stops = self._safe_leap(at)
        self._leap(at._replace(blocks=blocks), stops)
        lengths = (self.ledger.now.steps - taken)[live]
        stopped = stops[np.arange(len(live)), m.state[live]]
        self._pause()
        # Stepping for as long as the leap took at most doubles the time of the quicker way.
        cost = self._leap_cost(float(lengths.mean()))
        self._wasted = min(self._wasted + 1, 4) if lengths.max() < cost else 0
        self._owed = cost * 2**self._wasted if stopped.any() or self._wasted else 0

    def longest_stretch(self) -> float:
        longest = super(LeapingWalk, self).longest_stretch()
        return min(longest, np.ceil(self._owed)) if self._owed > 0 else longest

    def _safe_leap(self, at: Position) -> tuple[Floats, Bools]:
        """The blocks that each live run can leap over, and the states that it must stop at."""
        m, phases = self.m, self.setting.objective.phases
        size, missing, stepped = self.learner.quotas(m)
        # Aiming a little past a large quota saves the many short leaps that would close in on it.
        ceiling, aim = missing + np.floor(SLACK * size), missing + np.floor(SLACK * size / 5)
        leaper = self._leaper(np.zeros((len(m.live), m.states), bool))
        # The block under way is allowed for in full.
        ceiling = np.maximum(np.where(stepped, 0, ceiling - phases), 1e-9)
        if leaper.independent:
            blocks, rare = self._episodes_under(leaper, ceiling, aim)
        else:
            blocks, rare = self._blocks_under(leaper, at, ceiling, aim)
        # Whatever the luck, a step adds at most one to a count.
        blocks = np.floor(np.maximum(blocks, missing / phases))
        pairs = self.learner.sources(m, rare).reshape(len(m.live), m.states, m.actions)
        stops = np.asarray((pairs & leaper.policy.any(axis=0)).any(axis=2))
        return np.asarray(np.where(rare, np.inf, blocks).min(axis=1)), np.asarray(stops, bool)

    def _episodes_under(self, leaper: Leaper, ceiling: Floats, aim: Floats) -> tuple[Floats, Bools]:
        """By (run, count): the episodes that fit, and whether they would hardly add to it."""
        mean = self.learner.gathered(self.m, leaper.tries_in_an_episode().reshape(len(aim), -1))
        # An episode adds at most T, whose tail is no heavier than that of bursts of mean T / 2.
        burst = leaper.phases / 2
        room = np.minimum(np.maximum(np.sqrt(ceiling) - _Z * np.sqrt(burst), 0) ** 2, aim)
        return 1 + room / np.maximum(mean, 1e-100), np.asarray(room < 1, bool)

    def _blocks_under(
        self, leaper: Leaper, at: Position, ceiling: Floats, aim: Floats
    ) -> tuple[Floats, Bools]:
        """By (run, count): the blocks that fit, and whether they would hardly add to it."""
        enough = np.minimum(at.wanted, at.allowed) / leaper.phases
        blocks, rare = np.full(aim.shape, np.inf), np.zeros(aim.shape, bool)
        first = reached = leaper.ends_of_block(at)[:, None]
        length, before = 1.0, 0.0
        burst, share_before = np.zeros((2, *aim.shape))
        for power, tries in leaper.doublings():
            counts, reached = self.learner.gathered(self.m, tries), reached + reached @ power
            # A burst is the most that being in one state rather than another adds to the mean.
            own = (first @ counts)[:, 0]
            spans = np.ptp(np.where(reached[:, 0, :, None] > 0, counts, own[:, None]), axis=1)
            burst = np.maximum(burst, spans + (leaper.phases + 1) / 2)
            share = np.maximum((np.sqrt(own) + _Z * np.sqrt(burst)) ** 2 / ceiling, own / aim)
            full = (share > 1) & np.isinf(blocks)
            part = (1 - share_before[full]) / (share - share_before)[full]
            blocks[full] = before + part * (length - before)
            rare[full] = (2 * own < burst)[full] | (length == 1)
            enough = np.minimum(enough, np.where(rare, np.inf, blocks).min(axis=1))
            if length >= enough.max():
                break
            length, before, share_before = 2 * length, length, share
        # Nothing is known of longer leaps than those that were looked at.
        return 1 + np.minimum(blocks, length), rare
