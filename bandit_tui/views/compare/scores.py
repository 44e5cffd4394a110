"""Compare's leaderboard: each agent's scores up to the playhead, best first."""

from functools import lru_cache

from bandit_tui.experiments.compare.record import Curves, Metric
from bandit_tui.experiments.stats import two_errors
from bandit_tui.experiments.verdicts import higher_is_better, standings
from bandit_tui.present.numbers import count, fixed, places
from bandit_tui.views.compare.stepped import VisibleBanditAgent
from bandit_tui.views.leaderboard import Leaderboard, Row
from bandit_tui.views.standings import standing_cell, standing_title
from bandit_tui.views.text import Line, Span

_OPTIMAL_COLUMN, _REGRET_COLUMN = 2, 3


def leaderboard(
    shown: list[VisibleBanditAgent], step: int, metric: Metric, wide: bool, optimal: str
) -> Leaderboard:
    """`optimal` is the title of the column of pulls of the best arm."""
    ready, records, waiting = [], [], []
    for item in shown:
        if item.record and item.record.reached >= step:
            ready.append(item)
            records.append(item.record)
        else:
            waiting.append(Row(item, [item.name(), [], [], [], item.waiting()]))
    rows = [
        Row(ready[index], [ready[index].name(), *figures])
        for index, figures in _ranked(tuple(records), step, metric, wide)
    ]
    so_far = [r.runs for item, r in zip(ready, records, strict=True) if not item.outcome.done]
    first = f"{count(min(so_far), 'run')} so far" if so_far else "agent"
    against = f"{metric} vs the best" if wide else "vs best"
    header = [first, "reward", optimal, "regret", standing_title(against, rows)]
    shed = [_OPTIMAL_COLUMN] if metric == "regret" else [_REGRET_COLUMN, _OPTIMAL_COLUMN]
    return Leaderboard(header, rows + waiting, "<>>><", shed)


@lru_cache(maxsize=2)
def _ranked(
    records: tuple[Curves, ...], step: int, metric: Metric, wide: bool
) -> list[tuple[int, list[Line]]]:
    """Each record's index and its cells, best first."""
    if not records:
        return []
    scores = [record.score(step) for record in records]
    ranks = standings([record.run_values(metric, step) for record in records], metric)
    reward_places = max(2, places(max(two_errors(*score.reward) for score in scores)))
    regret_places = places(max(score.regret.mean for score in scores), 3)
    ranked = []
    # Each agent's own error bar would mislead: it is the paired one that decides.
    for index, score in enumerate(scores):
        figures = [
            [Span(fixed(score.reward.mean, reward_places))],
            [Span(f"{score.optimal.mean:.1%}" if wide else f"{score.optimal.mean:.0%}")],
            [Span(fixed(score.regret.mean, regret_places))],
            standing_cell(ranks[index], wide) if ranks else [],
        ]
        ranked.append((index, figures))
    ranked.sort(key=lambda row: scores[row[0]].of(metric).mean, reverse=higher_is_better(metric))
    return ranked
