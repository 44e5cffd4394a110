"""Bandit agents side by side, on shared luck."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.engine import Player
from bandit_tui.bandits.luck import Luck, group_size
from bandit_tui.bandits.problem import Bandit
from bandit_tui.components import Component
from bandit_tui.experiments.claims import Claim
from bandit_tui.experiments.kind import Kind, Task
from bandit_tui.experiments.spec import Experiment
from bandit_tui.experiments.stats import Estimate, critical_value
from bandit_tui.experiments.tally import METRICS, Curves, Scale, Tally
from bandit_tui.params import param

# Differences are skewed: greedy often wins a little and seldom loses a lot. With fewer runs the
# rare loss goes unseen, and a 95% interval names the wrong winner up to half the time.
FEWEST_FOR_VERDICT = 100


class Race(Task):
    """The task: some agents stepping through one group's luck."""

    def __init__(self, luck: Luck, agents: Sequence[Agent], scale: Scale) -> None:
        self.luck = luck
        self.lanes = {a: (Player(a, luck), Tally(scale, luck.runs)) for a in agents}

    @property
    def progress(self) -> float:
        return self.luck.t / self.luck.steps

    def advance(self) -> None:
        block = self.luck.next()
        for player, tally in self.lanes.values():
            tally.add(block.first, *player.play(block))

    def take(self) -> dict[Agent, Curves]:
        return {agent: tally.take() for agent, (_, tally) in self.lanes.items()}

    def drop(self, agent: Agent) -> None:
        del self.lanes[agent]


class Compare(Kind, name="compare"):
    """Bandit agents side by side, step by step."""

    short: ClassVar[str] = "Compare"
    agent_type: ClassVar[type[Component]] = Agent
    problem_type: ClassVar[type[Component]] = Bandit
    default_problem: ClassVar[dict[str, Any]] = {"type": "gaussian"}
    measures: ClassVar[tuple[str, ...]] = METRICS
    together: ClassVar[int] = 4
    bins: ClassVar[int | None] = None
    shown_only: ClassVar[tuple[str, ...]] = ()

    steps: int = param(1000, low=1, high=1e9, help="Pulls in each run")

    @property
    def scale(self) -> Scale:
        return self.steps, self.bins, vars(self).get("_marks", ())

    def identity(self) -> tuple[Any, ...]:
        return *super().identity(), self.scale

    def computed(self, claims: Sequence[Claim]) -> Self:
        kind = self.edit(**{key: self.params[key].default for key in self.shown_only})
        # A claim about some step needs each run's totals there, and halfway there.
        steps = {min(claim.at, self.steps) for claim in claims if claim.at}
        vars(kind)["_marks"] = tuple(sorted({*steps, *(step // 2 for step in steps)} - {0}))
        return kind

    def check(self, problem: Bandit, agent: Agent) -> None:
        agent.check(problem.rewards)

    def footprint(self, problem: Bandit, agent: Agent) -> float:
        return agent.history(self.steps) * self.runs_in(problem, 0)

    def group_size(self, problem: Bandit) -> int:
        return group_size(problem.size)

    def luck(self, problem: Bandit, group: int) -> Luck:
        return Luck(problem, self.seed, group, self.runs_in(problem, group), self.steps)

    def task(self, problem: Bandit, agents: Sequence[Agent], group: int) -> Task:
        return Race(self.luck(problem, group), agents, self.scale)

    def report(self, experiment: Experiment, records: Sequence[Curves]) -> list[dict[str, Any]]:
        reports: list[dict[str, Any]] = []
        for record in records:
            curves = {"step": record.steps} | dict(zip(METRICS, record.points.mean.T, strict=True))
            errors = dict(zip(METRICS, record.points.se.T, strict=True))
            reports.append(record.score(self.steps) | {"curves": curves, "curves_se": errors})
        points = enumerate(experiment.points)
        shown = [index for index, point in points if not experiment.entries[point.entry].hidden]
        for index, standing in zip(
            shown, standings([records[index] for index in shown], self.steps), strict=True
        ):
            verdict = standing.verdict if len(shown) > 1 else None
            reports[index] |= {"verdict": verdict, "against_best": standing.difference}
        return reports


def paired(first: Curves, second: Curves, step: int, metric: str) -> tuple[Estimate, int]:
    """First minus second, run by run, at the last checkpoint passed; and the runs behind it."""
    own, other = first.each_run(metric, step), second.each_run(metric, step)
    runs = min(len(own), len(other))
    return Estimate.of(own[:runs] - other[:runs]), runs


class Standing(NamedTuple):
    """`difference` is against the leader, and `margin` is half its corrected 95% interval."""

    verdict: str
    leader: bool
    difference: Estimate
    margin: float


def standings(records: Sequence[Curves], step: int, metric: str = "reward") -> list[Standing]:
    """Who is "ahead", "behind" or "too close to call" after `step` steps."""
    if not records:
        return []
    sign = -1 if metric == "regret" else 1
    scores = [sign * paired(record, records[0], step, metric)[0].mean for record in records]
    leader = int(np.argmax(scores))
    # The leader is picked from the data, so any pair could have been the one tested.
    pairs = math.comb(len(records), 2)
    table = []
    for index, record in enumerate(records):
        difference, runs = paired(record, records[leader], step, metric)
        margin = critical_value(runs, pairs) * difference.se
        verdict = "behind" if -sign * difference.mean > margin else "too close to call"
        verdict = verdict if runs >= FEWEST_FOR_VERDICT else "too few runs"
        table.append(Standing(verdict, index == leader, difference, margin))
    if sum(standing.verdict == "behind" for standing in table) == len(table) - 1 > 0:
        table[leader] = table[leader]._replace(verdict="ahead")
    return table
