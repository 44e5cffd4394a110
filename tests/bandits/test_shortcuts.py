"""Each shortcut for speed, against the same algorithm with that shortcut switched off."""

import math
from functools import cache

import numpy as np
import pytest

from bandit_tui.bandits import draws
from bandit_tui.bandits.agents import gittins
from bandit_tui.pac import search
from bandit_tui.pac.evidence import Likelihood
from bandit_tui.pac.methods import eb_tc, track_and_stop
from tests.helpers import agents, agrees

slow = pytest.mark.slow


def assert_alike(measure, found, plain):
    assert agrees(found[measure], plain[measure]["mean"], plain[measure]["se"])


@pytest.mark.parametrize("runs", [299, 300])
def test_thompson_with_numpys_beta_sampler(monkeypatch, runs):
    options = f"-a thompson -p bernoulli:gap=0.2 --runs {runs} --steps 300"
    (found,) = agents(options)
    monkeypatch.setattr(draws, "FEW_DRAWS", math.inf)
    (plain,) = agents(options)
    assert (found == plain) == (runs == 299)
    assert_alike("regret", found, plain)


@slow
@pytest.mark.parametrize("steps", [150, 600])
@pytest.mark.parametrize("discount", [0.9, 0.99])
def test_gittins_with_a_table_for_every_pull(monkeypatch, discount, steps):
    options = f"-a gittins:discount={discount} -p bernoulli:means=[0.5,0.45] --steps {steps}"
    (found,) = agents(options)
    monkeypatch.setattr(gittins, "_PULLS", 600)
    monkeypatch.setattr(gittins, "_table", cache(gittins._table.__wrapped__))
    assert_alike("regret", found, *agents(options))


@pytest.mark.parametrize(
    ("options", "repeats"),
    [
        ("-a kl-lucb -p bernoulli:arms=100,gap=0.45 --runs 4", False),
        ("-a kl-lucb -p bernoulli:arms=2,gap=0.1", True),
        *(
            pytest.param(f"-a {method} -p bernoulli:arms=3,gap=0.05 --runs 500", True, marks=slow)
            for method in ("eb-tc", "kl-lucb", "lil-ucb", "successive-elimination")
        ),
        pytest.param("-a track-and-stop -p bernoulli:arms=2,gap=0.05", True, marks=slow),
        pytest.param("-a lil-ucb -p bernoulli:arms=10,gap=0.1 --runs 1000", True, marks=slow),
    ],
)
def test_best_arm_methods_with_no_decision_repeated(monkeypatch, options, repeats):
    (found,) = agents(f"{options} --epsilon 0.005")
    monkeypatch.setattr(search, "SINGLE_TURNS", 10**9)
    monkeypatch.setattr("bandit_tui.pac.methods.successive_elimination.SINGLE_TURNS", 10**9)
    (plain,) = agents(f"{options} --epsilon 0.005")
    assert (found["runs"] != plain["runs"]) == repeats
    assert_alike("samples", found, plain)


@pytest.mark.parametrize("arms", [16, 40])
def test_eb_tc_with_a_quota_for_every_pair(monkeypatch, arms):
    options = f"-a eb-tc -p bernoulli:arms={arms},gap=0.4 --epsilon 0.2 --runs 100"
    (found,) = agents(options)
    monkeypatch.setattr(eb_tc, "_LEADERS", arms)
    (plain,) = agents(options)
    assert (found == plain) == (arms == 16)
    assert_alike("samples", found, plain)


@slow
@pytest.mark.parametrize("problem", ["--runs 1000", "-p bernoulli:arms=100"])
def test_track_and_stop_with_exact_shares(monkeypatch, problem):
    (found,) = agents(f"-a track-and-stop {problem}")
    monkeypatch.setattr(track_and_stop, "_PASSES", 16)
    assert_alike("samples", found, *agents(f"-a track-and-stop {problem}"))


@pytest.mark.parametrize("threshold", ["proven", "heuristic"])
@pytest.mark.parametrize("problem", ["bernoulli", "gaussian:means=[0,1,1.5]"])
def test_the_stopping_rule_with_every_rival_weighed_at_every_turn(monkeypatch, problem, threshold):
    def judge(self, s):
        needed = self._needed(s)
        return self._evidence(s, np.arange(s.runs), needed[0]).min(axis=0) > needed

    options = f"-a eb-tc:threshold={threshold} -p {problem} --epsilon 0.2 --runs 20"
    found = agents(options)
    monkeypatch.setattr(Likelihood, "judge", judge)
    assert agents(options) == found
