"""Planners and learners on a Markov decision process."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

from bandit_tui.arrays import Array
from bandit_tui.components import Component
from bandit_tui.errors import InputError, at
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.halting import Halting
from bandit_tui.experiments.kind import Job, import_all
from bandit_tui.experiments.lesson import Claim
from bandit_tui.experiments.margins import RunValues
from bandit_tui.experiments.mdp.defaults import (
    USUAL_SECONDS,
    only_learn,
    usual_epsilon,
    usual_objective,
    usual_runs,
)
from bandit_tui.experiments.mdp.measures import MEASURES, WALKED, survey_slopes
from bandit_tui.experiments.mdp.record import MdpFrame, MdpRecord, MdpRuns
from bandit_tui.experiments.mdp.report import LearnerReport, PlannerReport
from bandit_tui.experiments.mdp.task import MdpTask
from bandit_tui.experiments.measures import Measure, Theory, finite
from bandit_tui.experiments.report import Fields, Report
from bandit_tui.experiments.verdicts import Standing, standings
from bandit_tui.mdp import learners, worlds
from bandit_tui.mdp.known_states import KnownStates
from bandit_tui.mdp.method import Batch, MdpMethod, Setting, refuse_endless
from bandit_tui.mdp.model import AVERAGE, Objective
from bandit_tui.mdp.planner import Planner
from bandit_tui.mdp.truth import truth_of
from bandit_tui.mdp.world import World
from bandit_tui.pac.search import Goal
from bandit_tui.params import param

import_all(worlds, learners)


class MdpKind(Halting[World, MdpMethod, MdpRuns, MdpFrame], name="mdp"):
    """Planners and learners on an MDP, each scored against the exact optimal values."""

    short: ClassVar[str] = "MDP"
    tab: ClassVar[int] = 4
    agent_type: ClassVar[type[Component]] = MdpMethod
    problem_type: ClassVar[type[Component]] = World
    measures: ClassVar[Sequence[Measure]] = MEASURES
    claimable: ClassVar[tuple[str, ...]] = ("samples", "gathered", "regret", "episode_return")
    default_problem: ClassVar[Mapping[str, object]] = {"type": "riverswim"}
    exclusive: ClassVar[tuple[str, ...]] = ("horizon", "gamma", "average")

    epsilon: float = param(
        0.1,
        low=0,
        sweep=(0.02, 0.05, 0.1, 0.2, 0.4),
        help="How far below the best a policy may be; left out, less where any policy would pass",
    )
    horizon: int | None = param(
        None,
        low=1,
        high=10_000,
        start=20,
        sweep=(5, 10, 15, 20, 30, 40),
        help="Steps whose rewards count: 20 in most worlds, unless gamma is set",
    )
    gamma: float | None = param(
        None,
        low=0,
        high=0.999999,
        sweep=(0.5, 0.7, 0.8, 0.9, 0.95),
        step=0.01,
        start=0.95,
        help="The discount, in place of a horizon",
    )
    average: bool | None = param(
        None,
        help="Count the long-run reward per step, in place of a horizon; left out, true in an "
        "unbroken walk of learners that never halt",
    )
    episodic: bool = param(
        False,
        help="Start again after each episode; left out, true for mazes and for worlds with traps",
    )
    runs: int = param(
        100, low=1, high=100_000, help="Independent repetitions; left out, fewer for a slow method"
    )

    def validate(self) -> None:
        if len(given := self._objectives) > 1:
            raise InputError(f"{given[0]} and {given[1]} are two different objectives; give one")
        if self.average and self.episodic:
            raise InputError("average is for an unbroken walk; set episodic to false, or horizon")

    @property
    def _objectives(self) -> list[str]:
        """The keys that name one."""
        values = self.values()
        return [key for key in self.exclusive if values.get(key, False) is not False]

    def edit(self, /, **changes: object) -> Self:
        # Episodes and the average rule each other out, so the newer choice stands.
        if self.params["episodic"].read(changes.get("episodic", False)):
            changes = {"average": None} | changes
        elif self.params["average"].read(changes.get("average")):
            changes = {"episodic": False} | changes
        return super().edit(**changes)

    def defaults_for(self, problem: World, agents: Sequence[MdpMethod]) -> dict[str, object]:
        objective = self.objective
        episodic = problem.in_episodes and not (self.average and "average" in self.chosen)
        if not self.chosen & set(self._objectives):
            unbroken = not (self.episodic if "episodic" in self.chosen else episodic)
            objective = usual_objective(problem, agents, unbroken and "average" not in self.chosen)
        defaults: dict[str, object] = {"episodic": episodic, "runs": 100}
        defaults["horizon"], defaults["average"] = objective.horizon, objective.average or None
        defaults["gamma"] = None if objective.gamma == 1 else objective.gamma
        _refuse_endless_plans(problem, objective)
        if "epsilon" not in self.chosen and not all(isinstance(a, Planner) for a in agents):
            defaults["epsilon"] = usual_epsilon(problem, objective)
        # With a budget of the user's own, the wait is the user's choice.
        if not self.chosen & {"runs", "budget"}:
            kind = self.with_defaults(defaults)
            defaults["runs"] = min(kind._usual_runs(problem, agent) for agent in agents)
        return defaults

    def _usual_runs(self, world: World, agent: MdpMethod) -> int:
        with at(agent.name):
            self.check(world, agent)
            setting = self.setting(world, agent)
            if (seconds := agent.seconds(world, setting, 1)) > USUAL_SECONDS:
                raise InputError(
                    f"one run would take about {seconds:,.0f} seconds; use a smaller world, or "
                    "set budget, or set runs to wait for it"
                )
        return usual_runs(world, agent, setting)

    @property
    def objective(self) -> Objective:
        if self.average:
            return AVERAGE
        return Objective(self.horizon or 20) if self.gamma is None else Objective(None, self.gamma)

    def _unlimited(self, world: World) -> Setting:
        chain, goal = world.model.chain, Goal(self.epsilon, self.delta)
        return Setting(chain.states, chain.actions, self.objective, goal, self.episodic)

    def setting(self, world: World, agent: MdpMethod) -> Setting:
        return self._unlimited(world)._replace(goal=self.goal(world, agent))

    def default_budget(self, problem: World, agent: MdpMethod) -> int | None:
        return agent.default_budget(problem, self._unlimited(problem))

    def guarantee(self, problem: World, agent: MdpMethod) -> str:
        return agent.guarantee_in(problem)

    def check(self, problem: World, agent: MdpMethod) -> None:
        if self.average:
            if not (isinstance(agent, Planner) or only_learn([agent])):
                raise InputError("it proves nothing about the average reward; set horizon")
            if problem.known:
                truth_of(problem.model, AVERAGE)
        elif self.gamma is not None and not agent.has_discount:
            raise InputError("it works with a horizon, and has no discounted form; set horizon")
        elif self.gamma is None and not agent.has_horizon:
            raise InputError("it works with a discount, and has no T-step form; set gamma")
        if agent.halts and self.epsilon < 1e-50:
            raise InputError("it can never halt at epsilon 0; raise epsilon")
        if not (problem.known or agent.reads_logs):
            raise InputError(f"it needs a world to act in, and {problem.name} is a log; use robust")
        _refuse_endless_plans(problem, self.objective)
        agent.check(problem, self.setting(problem, agent))

    def footprint(self, problem: World, agent: MdpMethod) -> float:
        # Every run's policy is kept, and a learner is scored by a table of the same shape.
        policy = self.objective.phases * problem.model.chain.states
        if isinstance(agent, Planner):
            return 8 * policy
        return policy * (8 * self.runs + 40 * problem.model.chain.actions)

    def group_size(self, problem: World, agent: MdpMethod) -> int:
        if self.distinct_runs(problem, agent) == 1:
            # Where there is no luck, one run stands for all.
            return self.runs
        return agent.group_size(problem, self.setting(problem, agent))

    def distinct_runs(self, problem: World, agent: MdpMethod) -> int:
        return 1 if isinstance(agent, Planner) or not problem.known else self.runs

    def cost(self, agent: MdpMethod, runs: MdpRuns) -> tuple[str, Array]:
        if runs.curves and not agent.halts:
            return "total regret", runs.regret
        return super().cost(agent, runs)

    def group_task(
        self, problem: World, agent: MdpMethod, group: int, filmed: int | None
    ) -> MdpTask:
        batch = Batch(self.seed, group, self.runs_in(problem, agent, group), filmed or 0)
        return MdpTask(problem, agent, self.setting(problem, agent), batch, filmed is not None)

    def remarks(self, problem: World, agent: MdpMethod, runs: MdpRuns) -> list[str]:
        remarks = agent.remarks(problem, self.setting(problem, agent), runs.findings)
        if self.average and self._any_policy_is_best(problem):
            remarks.insert(0, "every policy has the same gain here, so none can lose; set horizon")
        if agent.halts and runs.stopped:
            remarks.append(f"{self.stoppage(problem, agent, runs)}: raise it")
        if runs.trapped.any():
            state = problem.state_name(int(runs.state[runs.trapped.argmax()]))
            remarks.insert(
                0,
                f"{runs.trapped.sum():,} of {len(runs):,} runs only certified a trap, such as "
                f"state {state}, which says nothing about the start; set episodic to true",
            )
        elif runs.vacuous.any():
            state = problem.state_name(int(runs.state[runs.vacuous.argmax()]))
            remarks.append(f"epsilon is so large that any policy passes at state {state}")
        return remarks

    def _any_policy_is_best(self, world: World) -> bool:
        return not truth_of(world.model, self.objective).at_stake[world.model.start > 0].any()

    def run_values(
        self, measure: str, world: World, agent: MdpMethod, runs: MdpRuns
    ) -> RunValues | None:
        """What each run of a walk gathered, lost, or earned in an episode."""
        if runs.curves is None:
            return None
        model, budget = world.model, self.goal(world, agent).budget
        if measure == "regret":
            return RunValues.of(runs.regret, 0, budget * runs.curves.regret_span)
        if measure == "gathered":
            low, high = budget * model.low, budget * model.high
            if agent.halts:
                low, high = min(low, 0), max(high, 0)
            return RunValues.of(runs.gathered, low, high)
        if not self.horizon or runs.some_lack_episodes:
            return None
        return RunValues.of(runs.episode_return, *truth_of(model, self.objective).return_limits)

    def claimed_values(
        self, claim: Claim, problem: World, agent: MdpMethod, record: MdpRecord
    ) -> RunValues | None:
        if claim.measure == "samples":
            return super().claimed_values(claim, problem, agent, record)
        return self.run_values(claim.measure, problem, agent, record.all_runs)

    def measures_for(self, job: Job[Self, World, MdpMethod]) -> list[Measure]:
        own = super().measures_for(job)
        return sorted(own, key=lambda measure: (measure in WALKED) == job.agent.halts)

    def theory(
        self, measure: str, problem: World, agent: MdpMethod, record: MdpRecord
    ) -> list[Theory]:
        known = super().theory(measure, problem, agent, record)
        setting = self.setting(problem, agent)
        if measure == "samples" and agent.halts and self.guarantee(problem, agent) == "proven":
            known += survey_slopes(agent, setting)
        if measure == "loss" and isinstance(agent, KnownStates) and agent.halt and agent.m:
            certified = agent.certified_loss(problem, setting)
            known.append(Theory("the loss that halting certifies", certified, "upper"))
        return finite(known)

    def cut_short(self, agent: MdpMethod, runs: MdpRuns) -> bool:
        return agent.halts and runs.stopped > 0

    def racing(self, experiment: Experiment) -> bool:
        """Whether the methods are there to be compared by reward, since none of them halts."""
        return only_learn([entry.agent for entry in experiment.entries])

    def charts(self, experiment: Experiment[Self, World, MdpMethod]) -> tuple[str, ...]:
        if not experiment.problem.known:
            return ("run",)
        if self.racing(experiment):
            return "reward", "run", "regret"
        if any(entry.agent.halts for entry in experiment.entries):
            return "run", "reward", "samples"
        return "run", "reward", "regret"

    def gain(self, world: World) -> float | None:
        """The best long-run reward per step, if that is the objective."""
        return truth_of(world.model, AVERAGE).gain if self.average else None

    def facts(self, problem: World) -> Fields:
        return {"gain": self.gain(problem)} if self.average else {}

    def ranking(
        self, experiment: Experiment[Self, World, MdpMethod], records: Sequence[MdpRecord | None]
    ) -> dict[int, Standing]:
        if not self.racing(experiment):
            return {}
        ranking: dict[int, Standing] = {}
        for rivals in experiment.rivals:
            values = {}
            for index in rivals:
                (kind, world, agent, _), record = experiment.points[index].job, records[index]
                runs = record.finished if record else None
                if runs and (found := kind.run_values("gathered", world, agent, runs)):
                    values[index] = found
            ranking.update(zip(values, standings(list(values.values()), "gathered"), strict=False))
        return ranking

    def reports(
        self, experiment: Experiment[Self, World, MdpMethod], records: Sequence[MdpRecord]
    ) -> list[Report]:
        ranking = self.ranking(experiment, records)
        reports: list[Report] = []
        for index, (point, record) in enumerate(zip(experiment.points, records, strict=True)):
            kind, world, agent, _ = point.job
            runs, limits = record.all_runs, (world.model.low, world.model.high)
            policy = runs.policies[0]
            if runs.values is not None and runs.returns is not None and policy is not None:
                sweeps = int(runs.findings["sweeps"][0])
                reports.append(
                    PlannerReport(policy, runs.values, runs.returns, sweeps, limits, runs.bias)
                )
            else:
                audit, standing = kind.audit(world, agent, runs), ranking.get(index)
                reports.append(
                    LearnerReport(audit, runs, limits, kind.episodic, world.known, standing)
                )
        return reports


def _refuse_endless_plans(world: World, objective: Objective) -> None:
    sums = world.model.chain.probability.size * objective.phases
    refuse_endless(sums / 10, f"one plan takes {sums:.2g} sums", "shorten the horizon")
