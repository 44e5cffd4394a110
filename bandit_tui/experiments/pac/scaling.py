"""A method's job along an axis of epsilon, delta or the number of arms."""

from functools import lru_cache

import numpy as np

from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.testbed import Testbed
from bandit_tui.errors import InputError
from bandit_tui.experiments.axes import ParamAxis, expand
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.pac.kind import Pac
from bandit_tui.pac.method import Method

VARIABLES = ("epsilon", "delta", "arms")
RUNS = 40
_ARMS = (2, 5, 10, 20, 50, 100)

PacJob = Job[Pac, Bandit, Method]


def _axis(job: PacJob, variable: str) -> ParamAxis:
    problem = job.problem
    if variable == "epsilon":
        centre = job.kind.epsilon or 0.1 * problem.rewards.span or 0.1
        return ParamAxis("settings", "epsilon", tuple(centre * f for f in (0.2, 0.5, 1, 2, 4)))
    if variable == "delta":
        return ParamAxis("settings", "delta", (1e-8, 1e-6, 1e-4, 1e-2, 0.1))
    if not isinstance(problem, Testbed):
        return ParamAxis("problem", "arms", ())
    if not problem.means:
        return ParamAxis("problem", "arms", _ARMS)
    return ParamAxis("problem", "means", tuple(_stretched(problem.means, arms) for arms in _ARMS))


def _stretched(means: tuple[float, ...], arms: int) -> tuple[float, ...]:
    """More or fewer means, of the same shape."""
    places = np.linspace(0, len(means) - 1, arms)
    return tuple(np.interp(places, range(len(means)), sorted(means)).tolist())


@lru_cache(maxsize=256)
def neighbours(job: PacJob, variable: str) -> dict[float, PacJob]:
    """The job at several values of `variable`, leaving out those that it refuses."""
    job = job._replace(kind=job.kind.edit(runs=min(job.kind.runs, RUNS)))
    axis, jobs = _axis(job, variable), {}
    for value in axis.values:
        try:
            ((_, moved),) = expand(job, [axis._replace(values=(value,))])
            moved.kind.check(moved.problem, moved.agent)
        except InputError:
            continue
        places = {"epsilon": moved.kind.epsilon, "delta": moved.kind.delta}
        jobs[places.get(variable, moved.problem.size)] = moved
    return jobs
