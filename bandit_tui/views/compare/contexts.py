"""Inspect on a contextual problem: the step's context, the maps, and then the arms."""

import numpy as np

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Predictions
from bandit_tui.bandits.problem import ContextualBandit
from bandit_tui.bandits.problems.classes import Classes
from bandit_tui.experiments.compare.inspection import Pull
from bandit_tui.present.numbers import fixed
from bandit_tui.present.terms import terms_for
from bandit_tui.render.terminal.text import Line, Span, beside, block, cells, fit, rule, walls
from bandit_tui.render.terminal.tracks import visible_arms
from bandit_tui.views.compare.belief_rows import arm_rows
from bandit_tui.views.compare.beliefs import Picture
from bandit_tui.views.compare.plane import has_plane, maps_of
from bandit_tui.views.compare.regions import HERE, NO_ARM, region_map, swatch

# The lines that the maps need above the arms' rows, titles and key included.
_LEAST_ABOVE = 10
# The lines around the arms' rows: their legend, their heading and their scale.
_AROUND_ROWS = 3
_MOST_ROWS = 10
_TABLE_WIDTH = 27


def has_maps(problem: ContextualBandit, agent: Agent) -> bool:
    return has_plane(problem) and not agent.is_plugin


def context_rows(
    problem: ContextualBandit, agent: Agent, picture: Picture, width: int, height: int, theme: str
) -> list[Line]:
    """Exactly `height` lines."""
    pull, inner, mapped = picture.pull, width - 2, has_maps(problem, agent)
    # A plugin may read the context in a way of its own.
    blind = not (agent.is_plugin or isinstance(pull.belief, Predictions))
    top = [_context(problem, pull, blind, False, inner)]
    marked = [_context(problem, pull, blind, True, inner)]
    rows = min(problem.size, _MOST_ROWS) + _AROUND_ROWS + (1 if width < 80 else 0)
    if mapped and height - rows > _LEAST_ABOVE:
        # Beside the maps, a colour stands for an arm, so the agent's bars give up theirs.
        picture.ink = "faint"
        top = marked + _maps(problem, agent, pull, inner, height - rows - 2, theme)
        top.append(_key(problem, inner, theme))
    elif mapped and not blind and height >= 6 and inner >= _TABLE_WIDTH + 20:
        maps = _maps(problem, agent, pull, inner - _TABLE_WIDTH, height - 2, theme)
        figures = block(_figures(picture, height - 2, theme), _TABLE_WIDTH, height - 2)
        return [*walls(marked + beside(maps, figures), width, height - 1), rule(width, "├┤")]
    arms = arm_rows(picture, problem.names(), width, height - len(top), terms_for(problem))
    return (walls(top, width, len(top)) + arms)[: max(0, height)]


def _context(problem: ContextualBandit, pull: Pull, blind: bool, mapped: bool, width: int) -> Line:
    """Every feature if they fit, and otherwise those that are furthest from zero."""
    assert pull.context is not None
    title = "Context, which it ignores" if blind else "Context"
    line = [Span(f" {HERE} {title}" if mapped else f" {title}", "warn bold" if blind else "bold")]
    names = problem.feature_names()
    if isinstance(problem, Classes):
        # The last is the intercept, which is always 1.
        names = names[:-1]
    entries: dict[int, Line] = {}
    room = width - cells(line)
    for feature in np.argsort(-abs(pull.context[: len(names)]), kind="stable").tolist():
        entry = [Span(f"  {names[feature]} ", "muted"), Span(fixed(pull.context[feature], 2))]
        room -= cells(entry)
        last = len(entries) == len(names) - 1
        if entries and room < (0 if last else len("  and 999 more")):
            break
        entries[feature] = entry
    line += [span for feature in sorted(entries) for span in entries[feature]]
    if len(entries) < len(names):
        line.append(Span(f"  and {len(names) - len(entries)} more", "muted"))
    return line


def _maps(
    problem: ContextualBandit, agent: Agent, pull: Pull, width: int, height: int, theme: str
) -> list[Line]:
    """The two maps side by side, under their titles."""
    lines, gap = height - 1, 3 if width > 60 else 1
    columns = min((width - 2 - gap) // 2, 4 * lines)
    maps = maps_of(problem, pull, 2 * lines, columns)
    down, across = maps.here
    here = int(np.clip(down * lines, 0, lines - 1)), int(np.clip(across * columns, 0, columns - 1))
    titles = [_choice_title(agent, pull), "The best arm in each context"]
    if isinstance(problem, Classes):
        titles[1] = "The labels of the file's rows"
    if columns < max(map(len, titles)):
        titles = ["It picks", "The truth"]
    left, right = (
        [fit([Span(title, "bold")], columns), *region_map(arms, here, problem.names(), theme)]
        for title, arms in zip(titles, (maps.chosen, maps.best), strict=True)
    )
    margin = block([], (width - 2 * columns - gap) // 2, height)
    return block(beside(margin, left, block([], gap, height), right), width, height)


def _choice_title(agent: Agent, pull: Pull) -> str:
    if pull.how == "explored" and isinstance(pull.belief, Predictions):
        return "Its choice, had it not explored"
    if agent.score == "draw":
        return "Its choice, with this step's draws"
    return "Its choice in each context"


def _key(problem: ContextualBandit, width: int, theme: str) -> Line:
    """The maps' axes, and as many of their colours as fit."""
    across, up = problem.feature_names()[:2]
    line = [Span(f" {across} →  {up} ↑ ", "muted")]
    for arm, name in [*enumerate(problem.names()), (NO_ARM, "no one arm")]:
        entry = [Span(" "), *[swatch(arm, theme)] * 2, Span(f" {name} ", "muted")]
        if cells(line + entry) > width:
            return [*line, Span("…", "muted")]
        line += entry
    return line


def _figures(picture: Picture, height: int, theme: str) -> list[Line]:
    """For a small screen, in place of the arms' rows. It is also the maps' key."""
    pull, belief, names = picture.pull, picture.belief, picture.problem.names()
    assert isinstance(belief, Predictions)
    rows = [[[], *([Span(title, "muted")] for title in ("guess", "width", "true "))]]
    for arm in visible_arms(pull.means, height - 1, keep=[pull.arm]):
        name = fit([Span(names[arm], "accent bold reverse" if arm == pull.arm else "")], 6)
        star = Span("★" if pull.means[arm] == pull.means.max() else " ", "good")
        guess, width = ([Span(fixed(each[arm], 2))] for each in (belief.estimates, belief.widths))
        true = Span(fixed(pull.means[arm], 2))
        rows.append([[swatch(arm, theme), Span(" "), *name], guess, width, [true, star]])
    return [[*fit(a, 8), *_right(b, 6), *_right(c, 6), *_right(d, 7)] for a, b, c, d in rows]


def _right(line: Line, width: int) -> Line:
    return fit([Span(" " * (width - cells(line))), *line], width)
