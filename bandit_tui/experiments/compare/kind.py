"""Bandit agents side by side, on shared luck."""

from collections.abc import Sequence
from typing import ClassVar, Self

from bandit_tui.bandits import agents, problems
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.experiments.compare.measures import MEASURES, bandit_theory
from bandit_tui.experiments.compare.record import METRICS, Curves, Timeline
from bandit_tui.experiments.compare.report import CompareReport
from bandit_tui.experiments.compare.settings import BanditKind
from bandit_tui.experiments.compare.task import CompareTask
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.kind import Job, import_all
from bandit_tui.experiments.lesson import Claim
from bandit_tui.experiments.margins import RunValues
from bandit_tui.experiments.measures import Measure, Theory
from bandit_tui.experiments.verdicts import Standing, standings

import_all(agents, problems)


class Compare(BanditKind[Curves], name="compare"):
    """Bandit agents side by side, step by step."""

    short: ClassVar[str] = "Compare"
    tab: ClassVar[int] = 1
    measures: ClassVar[Sequence[Measure]] = MEASURES
    claimable: ClassVar[tuple[str, ...]] = METRICS
    # Reward moves with the problem itself, while regret shows what the agent lost.
    studied_by: ClassVar[str] = "regret"
    agents_per_task: ClassVar[int] = 4
    # The most points that a curve may have, if it is coarse.
    bins: ClassVar[int | None] = None

    def marks(self, claims: Sequence[Claim]) -> tuple[int, ...]:
        # A sweep may score a claim by the later half of its steps.
        steps = {min(claim.at, self.steps) for claim in claims if claim.at}
        return tuple(sorted({*steps, *(step // 2 for step in steps)} - {0}))

    def timeline(self, marks: tuple[int, ...]) -> Timeline:
        return Timeline(self.steps, self.bins, marks)

    def task(
        self, problem: Bandit, agents: Sequence[Agent], group: int, marks: tuple[int, ...]
    ) -> CompareTask[Agent]:
        wanted = {agent: (agent, self.timeline(marks)) for agent in agents}
        return CompareTask(self.luck(problem, group), wanted, self.feedback)

    def stem(self, problem: Bandit, agent: Agent) -> Self | None:
        # A short run is the start of a long one, unless something in it goes by the length.
        if agent.told_horizon or agent.is_plugin or problem.is_plugin:
            return None
        return self.edit(steps=1)

    def joint_task(self, jobs: Sequence[Job[Self, Bandit, Agent]], group: int) -> CompareTask[Job]:
        longest = max(jobs, key=lambda job: job.kind.steps)
        wanted: dict[Job, tuple[Agent, Timeline]] = {
            job: (job.agent, job.kind.timeline(job.marks)) for job in jobs
        }
        return CompareTask(longest.kind.luck(longest.problem, group), wanted, self.feedback)

    def scored_after(self, step: int) -> int:
        """The steps that a score as of `step` leaves out."""
        return 0

    def claimed_values(
        self, claim: Claim, problem: Bandit, agent: Agent, record: Curves
    ) -> RunValues | None:
        step = claim.at or self.steps
        if step > self.steps:
            return None
        return record.run_values(claim.measure, step, self.scored_after(step))

    def theory(self, measure: str, problem: Bandit, agent: Agent, record: Curves) -> list[Theory]:
        return bandit_theory(measure, problem, agent, self.steps, self.seed, self.feedback)

    def charts(self, experiment: Experiment[Self, Bandit, Agent]) -> tuple[str, ...]:
        return "reward", "regret", "spread", "pulls"

    def ranking(
        self, experiment: Experiment[Self, Bandit, Agent], records: Sequence[Curves]
    ) -> dict[int, Standing]:
        return _by_reward(experiment, records)

    def reports(
        self, experiment: Experiment[Self, Bandit, Agent], records: Sequence[Curves]
    ) -> Sequence[CompareReport]:
        ranking = _by_reward(experiment, records)
        return [
            CompareReport(record, experiment.entries[point.entry].hidden, ranking.get(index))
            for index, (point, record) in enumerate(zip(experiment.points, records, strict=True))
        ]


def _by_reward(experiment: Experiment, records: Sequence[Curves]) -> dict[int, Standing]:
    ranking: dict[int, Standing] = {}
    for rivals in experiment.rivals:
        values = [records[index].run_values("reward", records[index].reached) for index in rivals]
        ranking.update(zip(rivals, standings(values, "reward"), strict=False))
    return ranking
