"""The bandit that one run faces, and what its arms pay."""

from functools import cache, lru_cache
from statistics import NormalDist

import numpy as np

from bandit_tui.arrays import Floats, stream
from bandit_tui.bandits.guards import suspecting
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.problems.gaussian import Gaussian
from bandit_tui.bandits.random_numbers import starting_means
from bandit_tui.bandits.testbed import Testbed
from bandit_tui.errors import InputError
from bandit_tui.experiments.kind import Job, Kind

_DRAWS = 10_000
# A larger table is drawn from this many evenly spaced rewards.
_MOST_ROWS = 100_000


@lru_cache(maxsize=4)
def means_of(job: Job[Kind, Bandit], run: int) -> Floats:
    """The true means at the first step of a run, counted from 0."""
    kind, problem, agent, _ = job
    group, column = divmod(run, kind.group_size(problem, agent))
    with suspecting(problem):
        means = starting_means(problem, kind.seed, group, kind.runs_in(problem, agent, group))
    return means[:, column].copy()


@cache
def _normal_quantiles() -> Floats:
    normal = NormalDist()
    return np.array([normal.inv_cdf((draw + 0.5) / _DRAWS) for draw in range(_DRAWS)])


@lru_cache(maxsize=64)
def rewards_of(problem: Bandit, arm: int, mean: float) -> Floats:
    """Equally likely rewards, in order. A user's problem can only be sampled."""
    if problem.means_are_sampled and not problem.is_plugin:
        # Its luck is a reward's place among the arm's, from the lowest.
        places = (np.arange(_MOST_ROWS) + 0.5) / _MOST_ROWS
        return problem.pay(np.full(_MOST_ROWS, arm), np.full(_MOST_ROWS, mean), places)
    if isinstance(problem, Gaussian) and not problem.is_plugin:
        noise = problem.noises[arm] if problem.noises else problem.noise
        return mean + noise * _normal_quantiles()
    with suspecting(problem):
        luck = problem.luck(stream(0), (_DRAWS,))
        return np.sort(problem.checked_pay(np.full(_DRAWS, arm), np.full(_DRAWS, mean), luck))


def check_shown(problem: Bandit) -> None:
    """Refuse a problem whose arms have no means of their own to draw or to move."""
    if problem.context_size:
        raise InputError(
            f"The means of {problem.name} change with each step's context. "
            "Inspect, on Compare, shows them step by step."
        )


def why_fixed(problem: Bandit) -> str:
    """Why its means cannot be set; empty if they can."""
    if problem.means_are_sampled:
        return "These means come from the file's rows, so edit the file to change them."
    if not isinstance(problem, Testbed) or type(problem).draw_means is not Testbed.draw_means:
        return f"The code of {problem.name} decides these means, so they cannot be set here."
    return ""
