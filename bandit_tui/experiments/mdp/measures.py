"""The measures of an MDP method, and the survey's slopes for its samples."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from bandit_tui.arrays import Array
from bandit_tui.experiments.halting import FAILURES, LOSS, SAMPLES, mean_of
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.mdp.record import MdpRuns
from bandit_tui.experiments.measures import Measure, Theory
from bandit_tui.mdp.learner import Learner
from bandit_tui.mdp.learners.mdp_bandit import MdpBandit
from bandit_tui.mdp.learners.r_max import RMax
from bandit_tui.mdp.learners.sparse_sampling import SparseSampling
from bandit_tui.mdp.method import MdpMethod, Setting
from bandit_tui.mdp.planner import Planner
from bandit_tui.mdp.world import World

if TYPE_CHECKING:
    from bandit_tui.experiments.mdp.kind import MdpKind

MdpJob: TypeAlias = "Job[MdpKind, World, MdpMethod]"


def _walks(job: MdpJob) -> bool:
    return job.problem.known and isinstance(job.agent, Learner)


def _takes_samples(job: MdpJob) -> bool:
    """Whether their number is its own choice, and not the budget's."""
    return job.agent.halts if _walks(job) else not isinstance(job.agent, Planner)


def _is_judged(job: MdpJob) -> bool:
    return job.problem.known and not isinstance(job.agent, Planner)


def _walked(key: str, title: str, higher_is_better: bool) -> Measure:
    def values(job: MdpJob, runs: MdpRuns) -> Array | None:
        found = job.kind.run_values(key, job.problem, job.agent, runs)
        return found.first if found else None

    return Measure(key, title, mean_of(values), higher_is_better, "total", applies=_walks)


GATHERED = _walked("gathered", "Reward gathered", higher_is_better=True)
REGRET = _walked("regret", "Total regret", higher_is_better=False)
EPISODE_RETURN = replace(
    _walked("episode_return", "Return per episode", higher_is_better=True),
    form="mean",
    applies=lambda job: _walks(job) and job.kind.episodic,
)
WALKED = (GATHERED, REGRET, EPISODE_RETURN)
MEASURES = [
    replace(SAMPLES, applies=_takes_samples),
    replace(LOSS, applies=lambda job: job.problem.known or isinstance(job.agent, Planner)),
    replace(FAILURES, applies=_is_judged),
    *WALKED,
]


def survey_slopes(method: MdpMethod, setting: Setting) -> list[Theory]:
    """Of the samples that a method with a proven guarantee takes, in the worst world."""
    states, actions, objective, goal, _ = setting
    horizon, epsilon, delta = objective.horizon, goal.epsilon, goal.delta
    # Sparse sampling makes one decision, and the bounds are for a whole policy.
    if not horizon or not epsilon or isinstance(method, SparseSampling):
        return []
    pairs = states * actions
    slopes = []
    if type(method) is MdpBandit:
        # The survey's T^3 counts rollouts, each of which takes up to T samples.
        upper = horizon**4 * pairs * math.log(horizon / delta) / epsilon**2
        slopes.append(Theory("slope of the survey's O(T⁴SA ln(T/δ)/ε²)", upper, "slope"))
    if type(method) is RMax:
        upper = states * pairs * (horizon / epsilon) ** 3 * math.log(pairs / delta) ** 2
        slopes.append(Theory("slope of the survey's O(S²AT³ ln²(SA/δ)/ε³)", upper, "slope"))
    lower = pairs * horizon / epsilon * math.log(1 / delta)
    return [*slopes, Theory("slope of the survey's Ω(SAT ln(1/δ)/ε)", lower, "slope")]
