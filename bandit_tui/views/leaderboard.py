"""The table under the charts, with a row for each agent, and each one's standing in words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bandit_tui.experiments.verdicts import Rank, Standing
from bandit_tui.present.numbers import TWO_SE, with_error
from bandit_tui.render.terminal.clicks import SelectAgent
from bandit_tui.render.terminal.table import table
from bandit_tui.render.terminal.text import Line, Span, fit, restyle
from bandit_tui.views.view import VisibleAgent


class Row(NamedTuple):
    """`cells` start with the agent's name, and may stop short of the last column."""

    agent: VisibleAgent
    cells: list[Line]


class Leaderboard(NamedTuple):
    """`align` has "<" or ">" for each column. When short of room, the columns in `shed` go."""

    header: Sequence[str]
    rows: Sequence[Row]
    align: str
    shed: Sequence[int]

    def draw(self, width: int, view_height: int) -> list[Line]:
        kept = self._rows_that_fit(board_height(len(self.rows), view_height))
        body = [row.cells + [[]] * (len(self.header) - len(row.cells)) for row in kept]
        columns = table([self._titles(kept, body), *body], width - 2, self.align, self.shed)
        titles, *lines = (fit([Span(" "), *line], width) for line in columns)
        drawn = [titles]
        for row, line in zip(kept, lines, strict=True):
            ground = "on panel" if row.agent.selected else ""
            drawn.append(restyle(line, ground, SelectAgent(row.agent.point.entry)))
        return drawn

    def _rows_that_fit(self, height: int) -> list[Row]:
        """The first rows. The selected agent takes the last place if it would be left out."""
        room = max(1, height - 1)
        kept = list(self.rows[:room])
        for row in self.rows[room:]:
            if row.agent.selected:
                kept[-1] = row
                break
        return kept

    def _titles(self, kept: list[Row], body: list[list[Line]]) -> list[Line]:
        first = self.header[0]
        if len(kept) < len(self.rows):
            first += f" ({len(kept)} of {len(self.rows)})"
        titles = [[Span(title, "muted")] for title in (first, *self.header[1:])]
        if not any(row.agent.outcome.pending for row in kept):
            # A column that will stay empty needs no title.
            for column in range(1, len(titles)):
                if not any(cells[column] for cells in body):
                    titles[column] = []
        return titles


def board_height(rows: int, view_height: int) -> int:
    """A table takes what it needs, but leaves the larger part to the charts."""
    return min(rows + 1, max(2, view_height - 13, view_height // 3))


def verdict_words(standing: Standing) -> str:
    """The verdict, or the plain fact behind it, or why a gap that looks clear has none."""
    if standing.tally:
        runs, counted = standing.tally
        return f"{'ahead' if standing.leader else 'behind'} in {runs:,} of {counted:,} runs"
    difference = standing.difference
    if standing.verdict is Rank.TOO_CLOSE and (doubt := difference.doubt(difference.mean)):
        return f"not called: {doubt}"
    return standing.verdict.value


def standing_cell(standing: Standing, wide: bool) -> Line:
    verdict, difference = standing.verdict, standing.difference
    if verdict is Rank.AHEAD:
        return [Span("ahead", "good bold")]
    if verdict is Rank.BEHIND:
        gap = with_error(abs(difference.mean), difference.se, digits=1)
        return [Span(f"behind by {gap}" if wide else f"behind {gap.split()[0]}", "muted")]
    words = verdict_words(standing)
    if wide:
        return [Span(words, "warn")]
    if standing.tally:
        return [Span(words.removesuffix(" runs").replace(" of ", "/"), "warn")]
    # More runs are the cure for every doubt.
    return [Span("too few runs" if difference.doubt(difference.mean) else "too close", "warn")]


def standing_title(title: str, rows: Iterable[Row]) -> str:
    """The title of the last column, which names the ± if any row has one."""
    has_error = any("±" in span.text for row in rows for span in row.cells[-1])
    return f"{title}, {TWO_SE}" if has_error else title
