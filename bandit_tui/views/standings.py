"""An agent's standing, in words."""

from collections.abc import Iterable

from bandit_tui.experiments.verdicts import Rank, Standing
from bandit_tui.present.numbers import TWO_SE, with_error
from bandit_tui.views.leaderboard import Row
from bandit_tui.views.text import Line, Span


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
