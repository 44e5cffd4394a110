"""A picture for each kind of belief: what it paints on an arm's rows, and the figures beside it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, NamedTuple

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Floats, stream
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import (
    Belief,
    Chances,
    Estimates,
    Evidence,
    Optimism,
    Posterior,
    Predictions,
)
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.experiments.compare.inspection import Pull
from bandit_tui.present.numbers import compact, fixed, places
from bandit_tui.render.terminal.axes import Axis, across
from bandit_tui.render.terminal.text import Span
from bandit_tui.render.terminal.themes import ink
from bandit_tui.render.terminal.tracks import Track
from bandit_tui.views.compare.belief_axes import reward_axis, zoomed_axis
from bandit_tui.views.compare.reasons import percent

B = TypeVar("B", bound=Belief, default=Belief, covariant=True)
Legend = list[tuple[Span, str]]

_TRUE_MEAN = Span("│", "text bold")
_REWARD = Span("×", "warn bold")
_SCORE = Span("◆", "warn bold")


class Column(NamedTuple):
    """A figure for each arm, after `bar` cells for a bar that is full at `full` or more."""

    title: str
    values: Floats
    text: Callable[[float], str]
    bar: int = 0
    full: float = 0.0
    digits: int = 7

    @property
    def width(self) -> int:
        return max(len(self.title) + 2, self.bar + self.digits)


class Picture(Generic[B]):
    """Estimates on the scale of rewards, and beside them any scores, whatever their scale."""

    heading = "What it expects"
    scale = "reward"

    def __init__(self, problem: Bandit, score: str, pull: Pull, belief: B, slot: int) -> None:
        self.problem = problem
        self.score = score
        self.pull = pull
        self.belief = belief
        self.ink = ink(slot)
        # A rare large reward must not round the arms' means to one number.
        between_arms = min(places(float(np.ptp(pull.means)), 2), 2)
        self.decimals = max(places(problem.rewards.span or 1, 3), between_arms)
        # Whether anything painted so far lay beyond the axis.
        self.off_scale = False

    def axis(self, width: int) -> Axis:
        held = np.append(self.belief.estimates, self.belief.initial or [])
        return reward_axis(self.problem, self.pull.means, held, width, margin=2)

    def legend(self) -> Legend:
        legend = [(Span("██", self.ink), self.belief.name)]
        if self.belief.initial is not None:
            legend.append((Span("▒▒", self.ink), f"initial {compact(self.belief.initial)}"))
        rewards = (Span("▂▄▂", "frame"), "rewards")
        return [*legend, (_TRUE_MEAN, "true mean"), rewards, (_REWARD, "paid")]

    def columns(self) -> list[Column]:
        columns = [self.true_means(), self.pulls(), self.estimates()]
        if not isinstance(self.belief, Estimates):
            columns.append(Column(self.score, self.belief.scores, self.number, bar=10))
        return columns

    def paint(self, tracks: list[Track], arm: int) -> None:
        """Draw an arm on its rows, of which the first is the lowest."""
        bars = tracks[: max(1, len(tracks) // 3)]
        mean = self.pull.means[arm]
        rewards = _rewards(self.problem, arm, round(mean, self.decimals))
        counts, _ = np.histogram(rewards, _edges(tracks[0]))
        _heap(tracks[len(bars) :] or tracks, counts, "frame", 0.6)
        fresh = self.belief.initial is not None and not self.pull.received[arm]
        self.bar(bars, 0, self.belief.estimates[arm], Span("▒" if fresh else "█", self.ink))
        self.true_mean(tracks, arm)
        if arm == self.pull.arm:
            self.mark(tracks[0], self.pull.reward, _REWARD)

    def number(self, value: float) -> str:
        if np.isinf(value):
            return "inf" if value > 0 else "-inf"
        return fixed(value, self.decimals) if not abs(value) >= 1000 else compact(value)

    def true_means(self) -> Column:
        return Column("true", self.pull.means, self.number)

    def pulls(self) -> Column:
        if self.pull.awaited.any():
            return Column("known", self.pull.received, compact)
        return Column("pulls", self.pull.pulls, compact)

    def estimates(self) -> Column:
        return Column(self.belief.name, self.belief.estimates, self.number)

    def mark(self, track: Track, value: float, mark: Span) -> None:
        """One mark, or an arrow at the edge if its value is off the scale."""
        if np.isnan(value):
            return
        if not track.axis.holds(value, value):
            self.off_scale = True
            mark = Span("◀" if value < track.axis.low else "▶", "warn bold")
        under = track.cells[track.column(value)]
        # A line is drawn through a bar, so as not to cut it in two.
        if mark == _TRUE_MEAN and under.text in "▆▇█" and under.style == self.ink:
            mark = Span(mark.text, f"{self.ink} bold reverse")
        track.put(value, mark.text, mark.style)

    def true_mean(self, tracks: list[Track], arm: int) -> None:
        for track in tracks:
            self.mark(track, self.pull.means[arm], _TRUE_MEAN)

    def bar(self, tracks: list[Track], start: float, end: float, fill: Span) -> None:
        if np.isnan(start) or np.isnan(end):
            return
        for track in tracks:
            left, right = sorted((track.column(start), track.column(end)))
            track.cells[left : right + 1] = [fill] * (right + 1 - left)
            if not track.axis.holds(end, end):
                self.mark(track, end, fill)


class OptimismPicture(Picture[Optimism]):
    heading = "The highest index wins"

    def axis(self, width: int) -> Axis:
        held = np.concatenate([self.belief.estimates, self.belief.scores])
        return reward_axis(self.problem, self.pull.means, held, width)

    def legend(self) -> Legend:
        return [
            (Span("●", "text bold"), self.belief.name),
            (Span("██", self.ink), "bonus"),
            (_SCORE, self.score),
            (_TRUE_MEAN, "true mean"),
        ]

    def columns(self) -> list[Column]:
        scores = self.belief.scores
        bonus = Column("bonus", scores - np.nan_to_num(self.belief.estimates), self.number)
        index = Column(self.score, scores, self.number)
        estimates = self.estimates()._replace(title="estimate")
        return [self.true_means(), self.pulls(), estimates, bonus, index]

    def paint(self, tracks: list[Track], arm: int) -> None:
        estimate, index = self.belief.estimates[arm], self.belief.scores[arm]
        bars = _thick(tracks)
        self.bar(bars, estimate, index, Span("█" if len(tracks) > 1 else "▇", self.ink))
        self.true_mean(tracks, arm)
        for track in bars:
            self.mark(track, index, _SCORE)
            self.mark(track, estimate, Span("●", "text bold"))


class PredictionsPicture(Picture[Predictions]):
    heading = "What it predicts here"

    @property
    def _has_scores(self) -> bool:
        """Whether it chooses by something other than the predictions."""
        return self.score != self.belief.name

    def axis(self, width: int) -> Axis:
        middles, widths = self.belief.estimates, self.belief.widths
        held = np.concatenate([middles - widths, middles + widths, self.belief.scores])
        return reward_axis(self.problem, self.pull.means, held, width)

    def legend(self) -> Legend:
        legend = [(Span("●", "text bold"), self.belief.name), (Span("██", self.ink), "its width")]
        if self._has_scores:
            legend.append((_SCORE, self.score))
        return [*legend, (_TRUE_MEAN, "true mean")]

    def columns(self) -> list[Column]:
        columns = [Column("width", self.belief.widths, self.number), self.estimates()]
        if self._has_scores:
            columns.insert(0, Column(self.score, self.belief.scores, self.number))
        return [self.pulls(), *columns, self.true_means()]

    def paint(self, tracks: list[Track], arm: int) -> None:
        prediction, width = self.belief.estimates[arm], self.belief.widths[arm]
        bars, fill = _thick(tracks), Span("█" if len(tracks) > 1 else "▇", self.ink)
        self.bar(bars, prediction, prediction - width, fill)
        self.bar(bars, prediction, prediction + width, fill)
        self.true_mean(tracks, arm)
        for track in bars:
            self.mark(track, prediction, Span("●", "text bold"))
            if self._has_scores:
                self.mark(track, self.belief.scores[arm], _SCORE)


class PosteriorPicture(Picture[Posterior]):
    heading = "Where each mean may lie"

    def axis(self, width: int) -> Axis:
        means, reach = self.belief.estimates, 2.5 * self.belief.sds
        held = np.concatenate([means - reach, means + reach])
        if isinstance(self.problem.rewards, Bounded):
            if not self.problem.rewards.binary:
                return zoomed_axis(self.problem.rewards, np.append(held, self.pull.means), width)
            held = means
        return reward_axis(self.problem, self.pull.means, held, width)

    def legend(self) -> Legend:
        posterior = (Span("▂▅█▅▂", self.ink), "posterior")
        return [posterior, (_SCORE, f"this step's {self.score}"), (_TRUE_MEAN, "true mean")]

    def columns(self) -> list[Column]:
        # A posterior rules no arm out, however small its chance.
        chances = self.belief.chances_of_being_best()
        if len(chances) > 1:
            chances = np.clip(chances, 1e-9, 1 - 1e-9)
        best = Column("chance it is best", chances, percent, bar=14, full=1, digits=5)
        return [self.true_means(), self.pulls(), best]

    def paint(self, tracks: list[Track], arm: int) -> None:
        if not np.isnan(self.belief.estimates[arm]):
            masses = np.diff(self.belief.cdf(_edges(tracks[0]), [arm])[0])
            _heap(tracks, masses, self.ink, 0.87)
        self.true_mean(tracks, arm)
        self.mark(tracks[0], self.belief.scores[arm], _SCORE)


class ChancesPicture(Picture[Chances]):
    heading = "Its chance of pulling each arm"
    scale = "chance"

    def axis(self, width: int) -> Axis:
        top = next((top for top in (5, 20, 50) if 100 * self.belief.scores.max() <= top), 100)
        ticks = tuple((value / 100, f"{label}%") for value, label in across(0, top, width).ticks)
        return Axis(0, top / 100, ticks)

    def legend(self) -> Legend:
        return [(Span("██", self.ink), "chance of being pulled")]

    def columns(self) -> list[Column]:
        learned = Column(self.belief.name, self.belief.estimates, self.number, bar=10)
        chance = Column("chance", self.belief.scores, percent)
        return [self.pulls(), self.true_means(), chance, learned]

    def paint(self, tracks: list[Track], arm: int) -> None:
        _length(tracks, self.belief.scores[arm], self.ink)


class EvidencePicture(Picture[Evidence]):
    heading = "The least evidence wins"
    scale = "evidence"

    def axis(self, width: int) -> Axis:
        # The contest is among the shortest bars, so a long one may run off the scale.
        least = np.nan_to_num(self.belief.scores.min())
        return across(0, 4 * int(1.5 * least / 4 + 1), width)

    def legend(self) -> Legend:
        return [(Span("██", self.ink), "evidence that the arm is not the best")]

    def columns(self) -> list[Column]:
        evidence = Column(self.score, self.belief.scores, self.number)
        return [self.true_means(), self.pulls(), self.estimates(), evidence]

    def paint(self, tracks: list[Track], arm: int) -> None:
        evidence = self.belief.scores[arm]
        _length(tracks, evidence, self.ink)
        if evidence > tracks[0].axis.high:
            self.mark(tracks[0], evidence, _SCORE)


def picture_of(problem: Bandit, agent: Agent, pull: Pull, slot: int) -> Picture:
    belief = pull.belief
    if isinstance(belief, Predictions):
        return PredictionsPicture(problem, agent.score, pull, belief, slot)
    if isinstance(belief, Posterior):
        return PosteriorPicture(problem, agent.score, pull, belief, slot)
    if isinstance(belief, Optimism):
        return OptimismPicture(problem, agent.score, pull, belief, slot)
    if isinstance(belief, Chances):
        return ChancesPicture(problem, agent.score, pull, belief, slot)
    if isinstance(belief, Evidence):
        return EvidencePicture(problem, agent.score, pull, belief, slot)
    return Picture(problem, agent.score, pull, belief, slot)


def _thick(tracks: list[Track]) -> list[Track]:
    """The rows that a bar takes, which leave a gap to the next arm's."""
    return tracks[: max(1, len(tracks) // 2)]


def _edges(track: Track) -> Floats:
    return np.linspace(track.axis.low, track.axis.high, len(track.cells) + 1)


def _length(tracks: list[Track], value: float, style: str) -> None:
    """A bar from the left edge."""
    if np.isnan(value):
        return
    length = round(min(1, max(0, value / tracks[0].axis.high)) * len(tracks[0].cells))
    for track in _thick(tracks):
        track.cells[0] = Span("│", style)
        track.cells[:length] = [Span("█" if len(tracks) > 1 else "▆", style)] * length


def _heap(tracks: list[Track], masses: Floats, style: str, share: float) -> None:
    """A distribution, whose peak takes `share` of the rows' height."""
    eighths = np.rint(masses / (masses.max() or 1) * share * 8 * len(tracks)).astype(int)
    blocks = [Span(block, style) for block in " ▁▂▃▄▅▆▇█"]
    for row, track in enumerate(tracks):
        track.cells = [blocks[level] for level in np.clip(eighths - 8 * row, 0, 8).tolist()]


@lru_cache(maxsize=256)
def _rewards(problem: Bandit, arm: int, mean: float) -> Floats:
    """Enough of an arm's rewards to draw their distribution."""
    luck = problem.luck(stream(0), (20_000,))
    return problem.pay(np.full(len(luck), arm), np.full(len(luck), mean), luck)
