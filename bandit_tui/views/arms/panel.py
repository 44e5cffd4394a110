"""A row for each arm: its rewards and its true mean, which a key or a drag can move."""

from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.rewards import Bounded, HeavyTailed
from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.present.numbers import fixed, places
from bandit_tui.present.terms import terms_for
from bandit_tui.render.terminal.axes import Axis, across, ruler
from bandit_tui.render.terminal.clicks import Touch
from bandit_tui.render.terminal.text import Line, Span, cells, fit, frame, rule, walls, window, wrap
from bandit_tui.render.terminal.tracks import ridge
from bandit_tui.views.arms.bandit import check_shown, means_of, rewards_of, why_fixed
from bandit_tui.views.view import ProblemChanges

# The arms whose rewards decide the scale, when there are very many.
_MEASURED = 30
_MOST_ROWS = 4


class _Scale(NamedTuple):
    low: float
    high: float

    @property
    def step(self) -> float:
        """What one key adds to a mean: a round number, at most a twentieth of the scale."""
        most = (self.high - self.low) / 20
        power = 10.0 ** np.floor(np.log10(most))
        return float(max(digit * power for digit in (1, 2, 5) if digit * power <= most * 1.001))

    @property
    def decimals(self) -> int:
        return max(2, places(self.high - self.low, 3))


def _bandit(experiment: Experiment) -> Bandit:
    assert isinstance(experiment.problem, Bandit)
    return experiment.problem


def _is_binary(problem: Bandit) -> bool:
    return isinstance(problem.rewards, Bounded) and problem.rewards.binary


def _scale_for(problem: Bandit, means: Floats) -> _Scale:
    if _is_binary(problem):
        return _Scale(0.0, 1.0)
    low, high = float(means.min()), float(means.max())
    for arm, mean in enumerate(means[:_MEASURED].tolist()):
        rewards = rewards_of(problem, arm, mean)
        # Far more of a heavy tail is left off, or every arm would be one thin spike.
        tail = len(rewards) // (40 if isinstance(problem.rewards, HeavyTailed) else 200)
        low, high = min(low, float(rewards[tail])), max(high, float(rewards[-1 - tail]))
    margin = 0.05 * (high - low) or max(1.0, 1e-6 * abs(high))
    return _Scale(low - margin, high + margin)


class ArmsPanel:
    """It stands above a tab's results. `run` is the open run, counted from 1."""

    def __init__(self) -> None:
        self.cursor = 0
        self._top = 0
        self._dragging = False
        # The scale holds still while the means are moved, so that an arm stays under the mouse.
        self._held: tuple[Bandit, _Scale] | None = None

    def _means(self, experiment: Experiment, run: int) -> Floats:
        check_shown(_bandit(experiment))
        means = means_of(experiment.points[0].job, min(run, experiment.kind.runs) - 1)
        self.cursor = min(self.cursor, len(means) - 1)
        return means

    def _scale(self, problem: Bandit, means: Floats) -> _Scale:
        if self._held:
            held, scale = self._held
            if held == problem and scale.low <= means.min() and means.max() <= scale.high:
                return scale
        return _scale_for(problem, means)

    def move(self, experiment: Experiment, direction: int) -> None:
        self.cursor = (self.cursor + direction) % _bandit(experiment).size

    def nudge(self, experiment: Experiment, run: int, steps: int) -> ProblemChanges:
        means = self._means(experiment, run)
        step = self._scale(_bandit(experiment), means).step
        return self._set(_bandit(experiment), means, means[self.cursor] + steps * step)

    def touch(
        self, experiment: Experiment, run: int, first: Touch, now: Touch
    ) -> ProblemChanges | None:
        """A press selects an arm, and a drag takes its mean along. A label has no value."""
        self.cursor = first.item
        if now is first:
            self._dragging = False
        elif now.value != first.value and not np.isnan(first.value):
            self._dragging = True
        if not self._dragging or np.isnan(now.value):
            return None
        return self._set(_bandit(experiment), self._means(experiment, run), now.value)

    def _set(self, problem: Bandit, means: Floats, value: float) -> ProblemChanges:
        if reason := why_fixed(problem):
            raise InputError(reason)
        scale, limits = self._scale(problem, means), problem.params["means"]
        listed = means.tolist()
        if "means" not in problem.changed():
            listed = [round(mean, scale.decimals) for mean in listed]
        value = round(float(value), scale.decimals)
        listed[self.cursor] = min(max(value, limits.low), limits.high)
        self._held = problem.edit(means=listed), scale
        return {"means": listed}

    def draw(self, experiment: Experiment, run: int, width: int, most: int) -> list[Line]:
        """At most `most` lines."""
        try:
            return self._draw(experiment, run, width, most)
        except InputError as error:
            return frame(
                wrap(str(error), width - 2, "bad"), width, min(5, most), [Span("The arms")]
            )

    def _draw(self, experiment: Experiment, run: int, width: int, most: int) -> list[Line]:
        problem = _bandit(experiment)
        means, names = self._means(experiment, run), problem.names()
        scale = self._scale(problem, means)
        notes = [_legend(problem, width - 3), [Span(_advice(problem, width - 3), "muted")]]
        notes = [[Span(" "), *note] for note in notes[: max(1, most - 2 - len(means))]]
        room = max(1, most - 2 - len(notes))
        shown = window(len(means), room, self.cursor, self._top)
        self._top, rows = shown.start, min(_MOST_ROWS, room // len(shown))

        labels = _labels(names, means, shown, self.cursor, scale.decimals, width)
        start = cells(labels[0])
        columns = max(2, width - 3 - start)
        axis = across(scale.low, scale.high, columns)
        lines = []
        for arm, label in zip(shown, labels, strict=True):
            style = "good" if means[arm] == means.max() else "accent"
            shape = _shape(problem, arm, float(means[arm]), axis, columns, rows)
            for row, text in enumerate(shape, 1):
                left = label if row == rows else [Span(" " * start, "", Touch(arm, np.nan))]
                marked = _touchable(text, arm, float(means[arm]), axis, style, arm == self.cursor)
                lines.append(left + marked)

        title = [Span("The arms", "bold"), Span(_whose(experiment, run), "muted")]
        more = f"{len(shown)} of {len(means):,}" if len(shown) < len(means) else ""
        top = rule(width, "╭╮", title, [Span(more, "muted")] if more else [])
        name = " chance" if _is_binary(problem) else " reward"
        foot = ruler(axis, start + 1, columns, width, f"{name} ")
        return [top, *walls(notes + lines, width, len(notes + lines)), foot]


def _whose(experiment: Experiment, run: int) -> str:
    problem, runs = _bandit(experiment), experiment.kind.runs
    whose = " of every run" if problem.one_draw() else f" of run {min(run, runs):,} of {runs:,}"
    return f"{whose}, at step 1" if problem.walk() or problem.jumps() else whose


def _legend(problem: Bandit, width: int) -> Line:
    if _is_binary(problem):
        marks = [Span("▆", "accent"), Span(" pays 1  ", "muted"), Span("▁ pays 0", "muted")]
    else:
        words = " how often it pays each reward" if width > 60 else " rewards"
        marks = [Span("▂▅▂", "accent"), Span(words, "muted")]
    terms = terms_for(problem)
    mean = [Span("  ┃", "bold"), Span(f" {terms.true_mean}  ", "muted")]
    return [*marks, *mean, Span(f"★ {terms.best}", "good")]


def _advice(problem: Bandit, width: int) -> str:
    if reason := why_fixed(problem):
        return reason
    if width < 60:
        return "↑↓ pick an arm; ←→ or a drag move it."
    return "Pick an arm with ↑↓. Move its mean with ←→, or drag it."


def _labels(
    names: list[str], means: Floats, shown: range, cursor: int, decimals: int, width: int
) -> list[Line]:
    """Each arm's name and mean, all of one width. A drag must not change that width."""
    name_width = min(width // 4, max(cells([Span(names[arm])]) for arm in shown))
    digits = max(len(fixed(-abs(mean), decimals)) for mean in [*means[shown], 1])
    labels = []
    for arm in shown:
        style = "bold on cursor" if arm == cursor else ""
        label = [
            Span("▸" if arm == cursor else " ", style),
            *fit([Span(names[arm], style)], name_width),
            Span(f" {fixed(means[arm], decimals):>{digits}}", style),
            Span(" ★ " if means[arm] == means.max() else "   ", "good"),
        ]
        labels.append([span._replace(click=Touch(arm, np.nan)) for span in label])
    return labels


def _shape(problem: Bandit, arm: int, mean: float, axis: Axis, width: int, rows: int) -> list[str]:
    if _is_binary(problem):
        ones = _column(axis, mean, width)
        filled = "▆" * ones + "▁" * (width - ones)
        return [" " * width] * (rows - 1) + [filled]
    counts, _ = np.histogram(rewards_of(problem, arm, mean), width, (axis.low, axis.high))
    # Left a little short, so that neighbouring arms do not run together.
    top, *rest = ridge(counts, rows, least=0.02)
    return [top.replace("█", "▇"), *rest]


def _column(axis: Axis, value: float, width: int) -> int:
    return round(float(axis.place(value)) * (width - 1))


def _touchable(text: str, arm: int, mean: float, axis: Axis, style: str, selected: bool) -> Line:
    """A row of the shape with its mean marked. Each cell knows the value under it."""
    values = np.linspace(axis.low, axis.high, len(text)).tolist()
    style = f"{style} on band" if selected else style
    line = [Span(char, style, Touch(arm, value)) for char, value in zip(text, values, strict=True)]
    column = _column(axis, mean, len(text))
    line[column] = Span("┃", "bold on band" if selected else "bold", Touch(arm, mean))
    return line
