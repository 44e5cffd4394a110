"""One run of a best-arm method: its arms' intervals, and why it goes on or has stopped."""

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.experiments.pac.kind import Pac
from bandit_tui.experiments.pac.record import PacFrame
from bandit_tui.pac.method import Method, explain
from bandit_tui.present.numbers import compact, count, fixed
from bandit_tui.present.terms import Terms
from bandit_tui.render.terminal.axes import Axis, across, ruler
from bandit_tui.render.terminal.text import Line, Span, cells, fit, walls
from bandit_tui.render.terminal.themes import ink, shades
from bandit_tui.render.terminal.tracks import Track, visible_arms
from bandit_tui.views.audit.banner import (
    OUT_OF_BUDGET,
    ended,
    gauge_line,
    going_on,
    halt_headline,
    headline,
    verdict,
)


class Intervals:
    """A row for each arm that fits: its name, its place on the scale, its figures, its state."""

    def __init__(
        self, now: PacFrame, names: list[str], width: int, height: int, theme: str, terms: Terms
    ) -> None:
        self.terms = terms
        self.tints = shades(theme)
        self.shading = Span(" ", "on within") if self.tints else Span("░", "good")
        self.now = now
        self.names = names
        self.width = width
        self.height = height
        self.wide = width > 70
        self.leader = int(now.search.leader[0])
        self.has_header = height > min(len(names), 6)
        room = height - 1 if self.has_header else height
        if len(names) > room:
            # The last row counts the arms that are left out.
            room -= 1
        self.arms = visible_arms(now.means, room, [] if now.halted is None else [self.leader])
        self.spaced = room >= 2 * len(names)
        self.name_width = min(18, max(cells([Span(names[arm])]) for arm in self.arms or [0]) + 2)
        self.track_width = max(1, width - 2 - self.name_width - (29 if self.wide else 16))
        self.axis = _scale(now, self.track_width)

    def rows(self, lower: Floats, upper: Floats, slot: int) -> list[Line]:
        """The limits are shaped (arms, 1)."""
        rows = [self._header()] if self.has_header else []
        for arm in self.arms:
            if self.spaced:
                rows.append(self._gap())
            rows.append(self._row(arm, lower[arm, 0], upper[arm, 0], slot))
        if left_out := len(self.names) - len(self.arms):
            rows.append([Span(f" and {left_out:,} arms with lower means", "muted")])
        rows += [self._gap()] * (self.height - len(rows))
        return walls(rows, self.width, self.height)

    def ruler(self, ends: str) -> Line:
        return ruler(self.axis, self.name_width + 1, self.track_width, self.width, "", ends)

    def _figures(self, true: str, pulls: str) -> str:
        return f"{true:>9}{pulls:>10}  " if self.wide else f"{pulls:>7} "

    def _header(self) -> Line:
        room = self.name_width + self.track_width
        legend, stretch = f" ● estimate │ {self.terms.true} ", " within ε"
        if room > 57:
            legend, stretch = (
                f" ├─●─┤ estimate  │ {self.terms.true_mean}  ",
                f" within ε of the {self.terms.best}",
            )
        key = [Span(legend, "muted")]
        if self.now.search.goal.epsilon:
            key += [self.shading, self.shading, Span(stretch, "muted")]
        return [
            *fit(key, room),
            Span(self._figures(self.terms.true_mean, "pulls"), "muted"),
        ]

    def _state(self, arm: int) -> str:
        if arm == self.leader:
            return "leader" if self.now.halted is None else "chosen"
        if not self.now.search.active[arm, 0]:
            return "dropped"
        pulled = self.now.halted is None and self.now.search.shown_pulls[arm, 0]
        return "pulled" if pulled else ""

    def _shade(self, track: Track) -> None:
        """Mark the stretch of means that would be a right answer."""
        epsilon, best = self.now.search.goal.epsilon, self.now.means.max()
        if not epsilon:
            return
        for column in range(track.column(best - epsilon), track.column(best) + 1):
            text, style, _ = track.cells[column]
            if self.tints:
                track.cells[column] = Span(text, f"{style} on within")
            elif text in " ─":
                track.cells[column] = self.shading

    def _gap(self) -> Line:
        """A row with no arm, through which the shaded stretch runs on."""
        track = Track(self.axis, self.track_width)
        self._shade(track)
        return [Span(" " * self.name_width), *track.line()]

    def _row(self, arm: int, lower: float, upper: float, slot: int) -> Line:
        search, mean, state = self.now.search, self.now.means[arm], self._state(arm)
        live = search.active[arm, 0]
        colour = ink(slot) if live else "muted"
        tone = "" if live else "muted"
        if arm == self.leader:
            colour, tone = f"{colour} bold", "bold"
        if state == "chosen":
            colour = "text bold"
        track = Track(self.axis, self.track_width)
        if search.count[arm, 0]:
            track.stretch(lower, upper, colour)
        track.put(mean, "│", "text" if live else "muted")
        if search.count[arm, 0]:
            track.put(search.mean[arm, 0], "●", colour)
        self._shade(track)
        pulls = search.pulls[arm, 0]
        pulled = fixed(pulls, 0) if self.wide and pulls < 1e7 else compact(pulls)
        return [
            *fit([Span(f" {self.names[arm]}", tone)], self.name_width),
            *track.line(),
            Span(self._figures(compact(mean), pulled), tone),
            Span(state, "good bold" if state == "chosen" else tone),
        ]


def _scale(now: PacFrame, width: int) -> Axis:
    rewards = now.search.rewards
    if isinstance(rewards, Bounded) and rewards.span:
        # Rare rewards, such as conversions, would leave every arm in the first cell.
        reach = 2.5 * (float(now.means.max()) - rewards.low)
        if 0 < reach < rewards.span / 4:
            return across(rewards.low, rewards.low + reach, width)
        return across(rewards.low, rewards.high, width)
    margin = max(rewards.span / 2, np.ptp(now.means) / 4) or 1
    return across(now.means.min() - margin, now.means.max() + margin, width)


def status(
    kind: Pac,
    method: Method,
    now: PacFrame,
    names: list[str],
    width: int,
    rows: int,
    undecided: bool = False,
) -> list[Line]:
    """`undecided` says that the arms come from data that do not separate them."""
    search, aims_to_halt = now.search, method.guarantee != "none"
    why, samples = explain(method, search, names, bool(now.halted)), count(now.samples, "sample")
    gauge: Line = []
    if search.rewards.span and (search.count.all() or (now.samples and not method.opens)):
        ending = "halts" if aims_to_halt else "ends"
        gauge = gauge_line(method.gauge(search), kind.epsilon, bool(now.halted), width, ending)
    if now.halted is None:
        return going_on([Span(f" {samples} so far", "muted")], why, gauge, width, rows)
    arm = search.leader[0]
    loss = now.means.max() - now.means[arm]
    head = halt_headline(kind, now.halted, f"{names[arm]} after {samples}", loss, width)
    reason = OUT_OF_BUDGET if aims_to_halt and not now.halted else why.stop
    claim = verdict(kind, method.guarantee, now.halted, loss, width)
    if undecided and now.halted:
        head = headline("HALTED", "warn", f"{names[arm]} after {samples}")
        claim = [Span(" A replay only: the real best arm is not known.", "warn")]
        reason = ""
    elif undecided:
        claim = [Span(" It makes no claim.")]
    return ended(head, claim, reason, gauge, width, rows)
