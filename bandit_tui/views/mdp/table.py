"""The tables of the MDP tab: the audit, or a race by reward."""

import math
from functools import lru_cache

from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.mdp.kind import MdpKind
from bandit_tui.experiments.mdp.record import MdpRecord
from bandit_tui.experiments.verdicts import Standing
from bandit_tui.mdp.method import MdpMethod
from bandit_tui.mdp.world import World
from bandit_tui.present.numbers import compact
from bandit_tui.render.terminal.text import Span
from bandit_tui.views.audit.table import audit_board, guarantee_cell, samples_cell
from bandit_tui.views.leaderboard import Leaderboard, Row, standing_cell, standing_title
from bandit_tui.views.view import ViewContext, VisibleAgent

MdpContext = ViewContext[MdpKind, World, MdpMethod, MdpRecord]
VisibleMethod = VisibleAgent[MdpKind, World, MdpMethod, MdpRecord]


def audit_with_returns(context: MdpContext, wide: bool) -> Leaderboard:
    """The audit, with a last column for what planners find, in the world's own units."""
    board = audit_board(context, wide, spends_budget=lambda method: method.certifies_value)
    rows = []
    for item, row in zip(context.visible(), board.rows, strict=True):
        cells = row.cells + [[]] * (len(board.header) - len(row.cells))
        runs = item.record.finished if item.record else None
        if runs and runs.returns is not None:
            cells.append([Span(f"{runs.returns[runs.state[0]]:,.6g}", "bold")])
        elif runs and item.agent.guarantee == "none":
            # It claims nothing, so it cannot fail.
            cells[-2:] = [[Span("–", "muted")], []]
        rows.append(Row(item, cells))
    if all(len(row.cells) == len(board.header) for row in rows):
        return board._replace(rows=rows)
    found = "per step" if context.experiment.kind.average else "return"
    return Leaderboard([*board.header, found], rows, board.align + ">", board.shed)


def log_board(context: MdpContext) -> Leaderboard:
    """A log has no truth to audit against, so this says only what it certifies."""
    rows = []
    for item in context.visible():
        runs = item.record.finished if item.record else None
        if not runs:
            rows.append(Row(item, [item.name(), item.waiting()]))
            continue
        guarantee = guarantee_cell(item.agent.guarantee_in(context.experiment.problem))
        certified = [Span(f"{runs.findings['certified'][0]:.3f}", "bold")]
        rows.append(Row(item, [item.name(), guarantee, samples_cell(runs), certified]))
    return Leaderboard(["method", "guarantee", "steps", "certified value"], rows, "<<>>", shed=(2,))


def race_board(context: MdpContext, wide: bool) -> Leaderboard:
    """Learners by the reward that they gathered, best first."""
    experiment = context.experiment
    records = tuple(context.outcomes[point.job].record for point in experiment.points)
    ranking = _ranking(experiment, records)
    scored, waiting = [], []
    for index, item in zip(experiment.visible_points, context.visible(), strict=True):
        runs = item.record.finished if item.record else None
        if not runs:
            waiting.append(Row(item, [item.name(), item.waiting()]))
            continue
        gathered = float(runs.gathered.mean())
        late_return = runs.mean_return.mean if experiment.kind.episodic else math.nan
        cells = [
            item.name(),
            [Span(compact(gathered), "bold")],
            [Span(compact(runs.regret.mean()))],
            [Span(compact(late_return))] if math.isfinite(late_return) else [],
            samples_cell(runs),
            [Span(compact(float(f"{runs.loss.mean():.2g}")))],
            standing_cell(ranking[index], wide) if index in ranking else [],
        ]
        scored.append((gathered, Row(item, cells)))
    scored.sort(key=lambda pair: pair[0], reverse=True)
    per_episode = ""
    if experiment.kind.episodic:
        per_episode = "episode return" if wide else "return"
    standing = standing_title("vs the best" if wide else "standing", (row for _, row in scored))
    reward = "reward gathered" if wide else "reward"
    header = ["method", reward, "regret", per_episode, "steps", "final loss", standing]
    return Leaderboard(header, [row for _, row in scored] + waiting, "<>>>>><", shed=(4, 5, 2))


@lru_cache(maxsize=2)
def _ranking(
    experiment: Experiment[MdpKind, World, MdpMethod], records: tuple[MdpRecord | None, ...]
) -> dict[int, Standing]:
    return experiment.kind.ranking(experiment, records)
