"""The three panes on the left: the agents, the selected agent, and the problem."""

from bandit_tui.params import glimpse
from bandit_tui.ui.forms import Field
from bandit_tui.ui.tab import AGENT, AGENTS, PROBLEM, Tab
from bandit_tui.views.text import Line, Span, cells, fit, frame, restyle, spread, squeeze, window
from bandit_tui.views.themes import glyph, ink


def sidebar(tab: Tab, width: int, height: int) -> list[Line]:
    inner = width - 2
    agent, problem = tab.form(AGENT), tab.form(PROBLEM)
    panes = [
        (Span("Agents", "bold"), _agents(tab, inner), tab.selected),
        (
            Span(tab.entry.agent.name, f"{ink(tab.entry.slot)} bold"),
            *_form(tab, AGENT, *agent, inner),
        ),
        (Span("Problem", "bold"), *_form(tab, PROBLEM, *problem, inner)),
    ]
    # Sized for the longest agent form, so that nothing jumps as the selection moves.
    longest = max(len(entry.agent.params) for entry in tab.experiment.entries) + 1
    rooms = _share(height - 6, [len(panes[AGENTS][1]), longest, len(problem[0])])
    lines = []
    for pane, (title, rows, cursor) in enumerate(panes):
        if height < 9 and pane != tab.pane:
            continue
        room = height - 2 if height < 9 else rooms[pane]
        shown = window(len(rows), room, cursor, tab.scrolls[pane])
        tab.scrolls[pane] = shown.start
        more = [
            Span(f"{arrow}{rest} ", "faint", ("scroll", pane, direction))
            for arrow, rest, direction in (("↑", shown.start, -1), ("↓", len(rows) - shown.stop, 1))
            if rest
        ]
        box = frame(
            rows[shown.start : shown.stop],
            width,
            room + 2,
            [title],
            foot=more and [*more, Span("more", "faint", more[-1].click)],
            style="accent" if pane == tab.pane else "frame",
        )
        lines += [restyle(line, click=("focus", pane)) for line in box]
    return lines


def _share(rows: int, needs: list[int]) -> list[int]:
    """Deal rows out in turn, two at a time to the agents. The last pane takes what is spare."""
    rooms = [1, 1, 1]
    for pane in [AGENTS, AGENT, PROBLEM, AGENTS] * rows:
        if sum(rooms) < rows and rooms[pane] < needs[pane]:
            rooms[pane] += 1
    rooms[PROBLEM] += max(0, rows - sum(rooms))
    return rooms


def _agents(tab: Tab, width: int) -> list[Line]:
    rows = []
    for index, (entry, label) in enumerate(
        zip(tab.experiment.entries, tab.experiment.labels, strict=True)
    ):
        selected = index == tab.selected
        mark, style = ("○", "faint") if entry.hidden else (glyph(entry.slot), ink(entry.slot))
        name = [
            Span(f" {mark} ", style, ("hide", index)),
            squeeze(Span(label, style + " bold" * selected), width - 3 - 3 * selected),
        ]
        line = spread(name, [Span(" × ", "faint", ("delete",))] * selected, width)
        shade = "on cursor" if tab.pane == AGENTS else "on panel"
        rows.append(restyle(line, shade * selected, ("select", index)))
    return [*rows, fit([Span(" + add agent".ljust(width), "muted", ("add",))], width)]


def _form(
    tab: Tab, pane: int, fields: list[Field], cursor: int, width: int
) -> tuple[list[Line], int]:
    rows = []
    for index, field in enumerate(fields):
        key, live = field.spec.name, index == cursor and pane == tab.form_pane
        style = "bold" if live else "" if field.matters else "faint"
        value = [Span(glimpse(field.value), style, ("field", pane, key, 0))]
        value = value if value[0].text else [value[0]._replace(text="…", style="faint")]
        value = fit(value, min(cells(value), max(6, width - len(key) - 7)))
        arrows = [
            Span(arrow, "accent bold" if live else "frame", ("field", pane, key, direction))
            for arrow, direction in (("‹ ", -1), (" › ", 1))
        ]
        # Both arrows keep their columns while the value's width changes.
        pad = max(0, min(9, max(5, width - len(key) - 7)) - cells(value))
        middle = [Span(" " * (pad - pad // 2)), *value, Span(" " * (pad // 2))]
        right = [arrows[0], *middle, arrows[1]] if field.steps else [*middle, Span("   ")]
        line = spread([Span(f" {key}", style or "muted")], right, width)
        rows.append(restyle(line, "on cursor" * (live and pane == tab.pane), ("field", pane, key)))
    return rows, cursor
