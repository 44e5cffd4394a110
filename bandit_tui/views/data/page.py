"""How a table was read and what its rows say, as a page and as one line."""

from bandit_tui import data
from bandit_tui.data import DataVerdict, verdict_of
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.present.numbers import count
from bandit_tui.render.terminal.text import Line, Span, fit, rule, walls, wrap
from bandit_tui.views.data.arms import ArmChart

_WIDEST = 120
# The frame's two edges, and the titles of the columns.
_CHART_EXTRAS = 3


def _flag(verdict: DataVerdict) -> Span:
    tone = "good" if verdict.decided and verdict.runner_up else "warn"
    return Span(f" {data.words.flag(verdict)} ", f"{tone} reverse bold")


def _paragraph(text: str, width: int, style: str = "") -> list[Line]:
    return [[Span(" "), *line] for line in wrap(text, width - 2, style)]


def verdict_line(experiment: Experiment, width: int) -> Line:
    """Empty unless the problem is a table."""
    verdict = verdict_of(experiment)
    if verdict is None:
        return []
    return fit([Span(" "), _flag(verdict), Span(f" {data.words.in_brief(verdict)}", "bold")], width)


def _answer(verdict: DataVerdict, width: int) -> list[list[Line]]:
    """Groups of lines, the most needed first."""
    head = [
        fit([Span(" "), _flag(verdict), Span(f" {data.words.standing(verdict)}", "bold")], width)
    ]
    if verdict.runner_up is None:
        return [head]
    advice = [line for doubt in verdict.doubts for line in _paragraph(doubt, width, "warn bold")]
    advice += _paragraph(data.words.measured(verdict), width, "muted" if advice else "bold")
    advice += _paragraph(data.words.risk(verdict), width, "bold")
    advice += _paragraph(data.words.outlook(verdict), width, "bold")
    if verdict.decided:
        advice += _paragraph(data.words.ASSUMED, width, "muted")
    advice += _paragraph(data.words.why_approximate(verdict), width, "muted")
    test = _paragraph(data.words.fixed_size(verdict), width)
    if test and not (verdict.decided or verdict.doubts):
        test += _paragraph(data.words.WHY_THEY_DIFFER, width, "muted")
    return [
        group
        for group in (head, advice, test, _paragraph(data.words.bandit(verdict), width))
        if group
    ]


def _reading(verdict: DataVerdict, width: int, most: int) -> list[Line]:
    lines = _paragraph(f"Read as {verdict.reading}.", width)
    for note in verdict.notes:
        lines += _paragraph(f"{note[:1].upper()}{note[1:].removesuffix('.')}.", width, "warn")
    if len(lines) > most:
        lines[most - 1 :] = [[Span(" More on the file is in `bandit-tui run`.", "warn")]]
    return lines


def verdict_page(experiment: Experiment, width: int, height: int | None = None) -> list[Line]:
    """Empty unless the problem is a table. With no `height`, nothing is left out."""
    verdict = verdict_of(experiment)
    if verdict is None:
        return []
    indent, width = max(0, width - _WIDEST) // 2, min(width, _WIDEST)
    groups, arms = _answer(verdict, width), len(verdict.arms)
    answer = [line for group in groups for line in group]
    if height is None:
        reading, room = _reading(verdict, width - 2, 1000), min(arms, 50)
        spaced = True
    else:
        spare = height - len(answer) - _CHART_EXTRAS
        reading = _reading(verdict, width - 2, max(2, spare - min(arms, 4)))
        room = spare - len(reading)
        if room < 1:
            return answer[:height]
        spaced = room >= min(arms, 10) + len(groups)
        if spaced:
            room -= len(groups)
        if room > 2 * arms + 1:
            reading.append([])
    if spaced:
        answer = [line for group in groups for line in ([], *group)]
    samples = Span(count(sum(arm.n for arm in verdict.arms), "sample"), "muted")
    top = rule(width, "╭╮", [Span(verdict.file or "Your data", "bold")], [samples])
    chart = ArmChart(verdict, width, room).lines()
    lines = [top, *walls(reading, width, len(reading)), *chart, *answer]
    above = 0 if height is None else (height - len(lines)) // 3
    return [[] for _ in range(above)] + [[Span(" " * indent), *line] for line in lines]
