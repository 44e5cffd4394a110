"""A person against the agents, on the same luck, with the means hidden until the end."""

from typing import ClassVar, NamedTuple

import numpy as np

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.errors import InputError
from bandit_tui.experiments.compare.inspection import Inspection, PullLog
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.compare.record import Curves
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.kind import Job
from bandit_tui.present.numbers import compact, count, fixed
from bandit_tui.present.terms import terms_for
from bandit_tui.render.terminal.axes import across
from bandit_tui.render.terminal.chart import Panel, Series, charts, plot_width
from bandit_tui.render.terminal.clicks import Pick
from bandit_tui.render.terminal.table import table
from bandit_tui.render.terminal.text import Line, Span, fit, frame, restyle, window
from bandit_tui.views.compare.stepped import BanditContext
from bandit_tui.views.leaderboard import board_height
from bandit_tui.views.view import View

MOST_PULLS = 50
_MOVES = {"up": -1, "k": -1, "left": -1, "h": -1, "down": 1, "j": 1, "right": 1, "l": 1}


class _Player(NamedTuple):
    """A name, and (arm, reward) for each pull whose reward has arrived."""

    name: Span
    pulls: list[tuple[int, float]]

    @property
    def total(self) -> float:
        return sum(reward for _, reward in self.pulls)


class GameView(View[Compare, Bandit, Agent, Curves]):
    zooms = 2
    paced = False
    keys: ClassVar[dict[str, str]] = {
        "0-9": "pull that arm",
        "↑↓": "pick",
        "enter": "pull",
        "p": "new game",
        "esc": "leave",
    }
    guide = (
        "Pull an arm with its digit, with a click, or with the arrows and enter. The agents play "
        "the same bandit, and at each pull get the same noise as you. Regret is what the true "
        "means of your arms fell short of the best arm's."
    )

    def __init__(self, experiment: Experiment, seed: int) -> None:
        super().__init__()
        self.arrange(zoom=1)
        self.cursor = 0
        kind, problem = experiment.kind, experiment.problem
        assert isinstance(kind, Compare) and isinstance(problem, Bandit)
        if problem.context_size:
            raise InputError(
                f"The game shows no contexts, and on {problem.name} they decide the best arm. "
                "Inspect shows an agent at play."
            )
        steps = min(kind.steps, MOST_PULLS)
        self.kind = Inspection(runs=1, steps=steps, seed=seed, batch=kind.batch, delay=kind.delay)
        self.problem = problem
        luck = self.kind.luck(self.problem, 0)
        blocks = []
        while luck.t < steps:
            blocks.append(luck.next())
        self.means = np.concatenate([block.means[:, :, 0] for block in blocks])
        self.noise = np.concatenate([block.noise for block in blocks])
        self.pulls: list[tuple[int, float]] = []

    @property
    def over(self) -> bool:
        return len(self.pulls) == self.kind.steps

    @property
    def known(self) -> int:
        """How many of each player's rewards have arrived. The end reveals them all."""
        return (
            len(self.pulls) if self.over else self.kind.feedback.known_before(len(self.pulls) + 1)
        )

    def pull(self, arm: int) -> None:
        if not self.over and arm < self.problem.size:
            step, self.cursor = len(self.pulls), arm
            reward = self.problem.checked_pay(
                np.array([arm]), self.means[step, [arm]], self.noise[step]
            )
            self.pulls.append((arm, float(reward[0])))

    def pick(self, context: BanditContext, index: int) -> str:
        self.pull(index)
        return ""

    def takes(self, key: str) -> bool:
        return key in (*_MOVES, "enter", " ", *"0123456789")

    def press(self, context: BanditContext, key: str) -> None:
        if key in _MOVES:
            self.cursor = (self.cursor + _MOVES[key]) % self.problem.size
        else:
            self.pull(int(key) if key.isdigit() else self.cursor)

    def edited(self, before: BanditContext, after: Experiment[Compare, Bandit, Agent]) -> None:
        """The game keeps the problem that it began with."""

    def extra_jobs(self, experiment: Experiment, selected: int) -> list[Job]:
        return [Job(self.kind, self.problem, entry.agent) for entry in experiment.entries]

    def clock(self, context: BanditContext) -> str:
        return f"pull {len(self.pulls)}/{self.kind.steps}"

    def nudge(self, context: BanditContext, direction: int) -> float:
        return self.frontier(context)

    def frontier(self, context: BanditContext) -> float:
        return len(self.pulls) / self.kind.steps

    def draw(self, context: BanditContext, width: int, height: int) -> list[Line]:
        players = self._players(context)
        scores = self._scores(players, width)[: board_height(len(context.visible()) + 1, height)]
        height -= len(scores)
        spare = height - min(self.problem.size, 20) - 3
        if spare < 6:
            return self._arms(width, height) + scores
        chart = self._chart(context, players, width, spare - 2)
        return self._arms(width, height - spare) + chart + scores

    def _arms(self, width: int, height: int) -> list[Line]:
        names = self.problem.names()
        shown = window(len(names), max(1, height - 3), self.cursor)
        titles = (
            "",
            "pulls",
            "average",
            terms_for(self.problem).true_mean,
            "rewards, latest first",
        )
        rows = [[[Span(title, "muted")] for title in titles]]
        rows += [[[Span(names[arm])], *self._arm_cells(arm, width)] for arm in shown]
        header, *body = table(rows, width - 4, "<>>><", shed=(4,))
        lines = [[Span(" "), *header]]
        for arm, line in zip(shown, body, strict=True):
            ground = "on cursor" if arm == self.cursor and not self.over else ""
            lines.append(restyle(fit([Span(" "), *line], width - 2), ground, Pick(arm)))
        left = count(self.kind.steps - len(self.pulls), "pull")
        title = "The means are revealed" if self.over else f"Your turn: {left} left"
        return frame(lines, width, height, [Span(title, "bold")], self._awaited())

    def _awaited(self) -> Line:
        if self.known == len(self.pulls):
            return []
        arrival = min(self.kind.feedback.next_arrival(len(self.pulls) + 1), self.kind.steps)
        rewards = count(len(self.pulls) - self.known, "reward")
        return [Span(f"awaiting {rewards}; more after pull {arrival}", "warn")]

    def _arm_cells(self, arm: int, width: int) -> list[Line]:
        arrived = self.pulls[: self.known]
        paid = [reward for pulled, reward in arrived if pulled == arm]
        awaited = [
            Span("?      ", "faint") for pulled, _ in self.pulls[self.known :] if pulled == arm
        ]
        history = [Span(f"{compact(round(reward, 2)):<7}", "muted") for reward in reversed(paid)]
        if arrived and arrived[-1][0] == arm:
            history[0] = history[0]._replace(style="warn bold")
        return [
            [Span(str(len(paid) + len(awaited)))],
            [Span(fixed(float(np.mean(paid)), 2) if paid else "–", "bold")],
            [self._true_mean(arm)],
            fit(awaited + history, max(1, width - 50)),
        ]

    def _true_mean(self, arm: int) -> Span:
        if not self.over:
            return Span("?  ", "faint")
        means = self.means[-1]
        if means[arm] == means.max():
            return Span(f"{fixed(means[arm], 2)} ★", "good bold")
        return Span(f"{fixed(means[arm], 2)}  ")

    def _players(self, context: BanditContext) -> list[_Player]:
        played = self.known
        players = [_Player(Span("○ you", "bold"), self.pulls[:played])]
        for item in context.visible():
            log: PullLog | None = context.outcomes[Job(self.kind, self.problem, item.agent)].record
            if log and len(log.pulls) >= played:
                (name,) = item.name()
                pulls = [(pull.arm, pull.reward) for pull in log.pulls[:played]]
                players.append(_Player(name._replace(click=None), pulls))
        return players

    def _chart(
        self, context: BanditContext, players: list[_Player], width: int, rows: int
    ) -> list[Line]:
        series = []
        for name, pulls in players:
            totals = np.cumsum([0.0, *(reward for _, reward in pulls)])
            series.append(Series(np.arange(len(totals)), totals, name.style, tip=name.text[0]))
        heights = np.concatenate([s.y for s in series])
        vertical = self.axes.around("total", heights.min(), heights.max(), rows)
        panel = Panel("Total reward", series, vertical, rows)
        axis = across(0, self.kind.steps, plot_width(width))
        return charts([panel], axis, width, context.look, name="pull")

    def _scores(self, players: list[_Player], width: int) -> list[Line]:
        titles = ("player", "total reward", terms_for(self.problem).optimal, "regret")
        rows = [[[Span(title, "muted")] for title in titles]]
        for player in sorted(players, key=lambda player: player.total, reverse=True):
            optimal = regret = "?"
            if self.over:
                steps = zip(self.means, player.pulls, strict=False)
                gaps = [means.max() - means[arm] for means, (arm, _) in steps]
                optimal, regret = f"{gaps.count(0)}/{len(gaps)}", fixed(sum(gaps), 2)
            total = fixed(player.total, 2)
            rows.append([[player.name], [Span(total)], [Span(optimal)], [Span(regret)]])
        return [[Span(" "), *line] for line in table(rows, width - 1, "<>>>", shed=(2,))]
