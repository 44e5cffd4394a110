"""The spread of regret, and the share of runs that end on a wrong arm."""

import numpy as np
import pytest

from bandit_tui.experiments.compare.spread import QUANTILES, Spread
from tests.helpers import User, agents, agrees


def merged(regret):
    spread, *others = (Spread.of(group) for group in regret.reshape(-1, 2000))
    for other in others:
        spread = spread.merge_runs(other)
    return spread


@pytest.mark.parametrize(("runs", "tolerance"), [(10_000, 1e-12), (200_000, 1e-3)])
def test_quantiles_cover_all_runs_in_flat_memory(runs, tolerance):
    regret = np.random.default_rng(0).lognormal(3, 1, runs)
    regret[::7] = 0
    spread = merged(regret)
    for name, share in QUANTILES.items():
        assert spread.summary()[name] == pytest.approx(np.quantile(regret, share), rel=tolerance)
    assert spread.summary()["worst"] == regret.max()
    assert (regret[spread.run] == spread.regret).all()
    assert spread.runs == runs
    assert len(spread.run) <= 10_000


def test_greedy_sticks_to_the_first_arm_that_it_tries():
    (greedy,) = agents("-a greedy -p gaussian:means=[1,2,3,4],noise=0 --steps 50 --runs 4100")
    assert agrees(greedy["ends_wrong"], 0.75)
    assert greedy["spread"]["q05"] == 0
    assert greedy["spread"]["q95"] == greedy["spread"]["worst"] == 150


def test_exploring_is_not_ending_wrong():
    (agent,) = agents(
        "-a epsilon-greedy:epsilon=0.7 -p gaussian:means=[0,0,0,0,1],noise=0 --runs 50"
    )
    assert agent["optimal"]["mean"] < 0.5
    assert agent["ends_wrong"]["mean"] < 0.03


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
def test_the_third_chart_shows_it(size):
    user = User("-a greedy -p gaussian:means=[1,2],noise=0 --steps 50 --runs 40", size).press(
        "end", "m", "m"
    )
    assert "Total regret, run by run" in user.text
    assert "% end " in user.text
