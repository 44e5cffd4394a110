"""Best-arm methods side by side: how many samples until they halt, and were they right?"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Self

import numpy as np

from bandit_tui.bandits import problems
from bandit_tui.bandits.guards import check_luck
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.problems.adversary import Adversary
from bandit_tui.bandits.rewards import HeavyTailed
from bandit_tui.components import Component
from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.halting import FAILURES, LOSS, SAMPLES, Halting
from bandit_tui.experiments.kind import import_all
from bandit_tui.experiments.measures import Measure, Theory, finite
from bandit_tui.experiments.pac.record import PacFrame, PacRecord, PacReport, PacRuns
from bandit_tui.experiments.pac.task import PacTask
from bandit_tui.pac import methods
from bandit_tui.pac.method import Method
from bandit_tui.pac.search import usual_epsilon
from bandit_tui.params import param

import_all(methods, problems)


class Pac(Halting[Bandit, Method, PacRuns, PacFrame], name="pac"):
    """Best-arm methods: samples to halt, and failures against delta."""

    short: ClassVar[str] = "PAC"
    tab: ClassVar[int] = 3
    agent_type: ClassVar[type[Component]] = Method
    problem_type: ClassVar[type[Component]] = Bandit
    measures: ClassVar[Sequence[Measure]] = [SAMPLES, FAILURES, LOSS]
    claimable: ClassVar[tuple[str, ...]] = ("samples",)
    default_problem: ClassVar[Mapping[str, object]] = {
        "type": "bernoulli",
        "means": np.linspace(0.1, 0.9, 10).tolist(),
    }

    runs: int = param(200, low=1, high=1_000_000, help="Independent repetitions")

    def defaults_for(self, problem: Bandit, agents: Sequence[Method]) -> dict[str, object]:
        if "epsilon" in self.chosen or problem.context_size:
            return {}
        return {"epsilon": usual_epsilon(problem, self.seed)}

    def sets_defaults(self, problems: Iterable[Bandit]) -> Bandit | None:
        # Samples at different epsilons cannot be compared, so a sweep takes the least.
        return min(problems, key=lambda problem: usual_epsilon(problem, self.seed), default=None)

    def default_budget(self, problem: Bandit, agent: Method) -> int | None:
        return agent.default_budget

    def guarantee(self, problem: Bandit, agent: Method) -> str:
        return agent.guarantee

    def check(self, problem: Bandit, agent: Method) -> None:
        if problem.context_size:
            raise InputError(
                f"it looks for the one best arm, and on {problem.name} the best arm "
                "changes with the context; run the problem on Compare or Sweep"
            )
        if isinstance(problem.rewards, HeavyTailed):
            raise InputError(
                f"it assumes bounded or Gaussian rewards, and {problem.name} has heavy tails; "
                "use gaussian, or the kind compare"
            )
        if isinstance(problem, Adversary):
            raise InputError(
                f"it assumes that the means stay put, and {problem.name} moves them; "
                "use bernoulli, or the kind compare"
            )
        for key, moving in (("drift", problem.walk()), ("changes", problem.jumps())):
            if moving:
                raise InputError(
                    f"it assumes that the means stay put, and this problem has {key}; "
                    f"remove {key}, or use the kind compare"
                )
        if problem.is_plugin:
            check_luck(problem)
            # Its sums may carry their whole offset.
            problem.check_resolution(min(self.goal(problem, agent).budget, 1e6), problem.origin)
        agent.check(problem.size, self.goal(problem, agent), problem.rewards)

    def group_size(self, problem: Bandit, agent: Method) -> int:
        return min(1000, max(10, 25_000 // problem.size))

    def group_task(self, problem: Bandit, agent: Method, group: int, filmed: int | None) -> PacTask:
        runs, goal = self.runs_in(problem, agent, group), self.goal(problem, agent)
        return PacTask(problem, agent, goal, self.seed, group, runs, filmed)

    def cut_short(self, agent: Method, runs: PacRuns) -> bool:
        return runs.stopped > 0 and agent.guarantee != "none"

    def theory(
        self, measure: str, problem: Bandit, agent: Method, record: PacRecord
    ) -> list[Theory]:
        known = super().theory(measure, problem, agent, record)
        # The lower bounds are for methods that keep to delta.
        if measure != "samples" or agent.guarantee == "none":
            return known
        if record.finished:
            least = float(record.finished.lower_bound.mean())
            known.append(Theory("Garivier and Kaufmann's lower bound", least, "lower"))
        if self.epsilon > 1e-100 and problem.rewards.span:
            # In the worst case: median elimination meets Mannor and Tsitsiklis's lower bound.
            order = (
                problem.size * math.log(1 / self.delta) * (problem.rewards.span / self.epsilon) ** 2
            )
            known.append(Theory("slope of the survey's Θ(n ln(1/δ)/ε²)", order, "slope"))
        return finite(known)

    def charts(self, experiment: Experiment[Self, Bandit, Method]) -> tuple[str, ...]:
        return "run", "samples", "epsilon", "delta", "arms"

    def remarks(self, problem: Bandit, agent: Method, runs: PacRuns) -> list[str]:
        remarks = []
        if runs.stopped and agent.guarantee != "none":
            if runs.tied.any() and not (self.epsilon and agent.heeds_epsilon):
                advice = "the best arms tie, and no sample can part them"
            elif agent.heeds_epsilon:
                advice = "raise budget or epsilon"
            else:
                advice = "raise budget"
            remarks.append(f"{self.stoppage(problem, agent, runs)}: {advice}")
        if 0 < runs.widest_gap.max() <= self.epsilon:
            remarks.append("every arm is within epsilon of the best, so any answer passes")
        return remarks

    def reports(
        self, experiment: Experiment[Self, Bandit, Method], records: Sequence[PacRecord]
    ) -> list[PacReport]:
        reports = []
        for point, record in zip(experiment.points, records, strict=True):
            kind, problem, method, _ = point.job
            audit = kind.audit(problem, method, record.all_runs)
            reports.append(PacReport(audit, record.all_runs, problem.names()))
        return reports
