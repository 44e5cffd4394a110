"""Answers stay right at any scale and offset of the rewards. Truth is in rational arithmetic."""

import itertools
import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from bandit_tui.bandits.theory import lai_robbins
from bandit_tui.errors import InputError
from tests.helpers import agents, experiment

PLANNERS = "-a value-iteration -a policy-iteration"
METHODS = [
    "naive",
    "median-elimination",
    "successive-elimination",
    "kl-lucb",
    "lil-ucb",
    "eb-tc",
    "track-and-stop",
    "sequential-halving",
    "successive-rejects",
]


def world(transitions, rewards):
    Path("m.json").write_text(json.dumps({"transitions": transitions, "rewards": rewards}))
    return "-p mdp-file:path=m.json"


def penalty_world(penalty):
    """Staying pays 1; paying 0.05 once leads to 1.01 for ever; the third action is a penalty."""
    transitions = [[[1, 0], [0, 1], [1, 0]], [[0, 1], [0, 1], [0, 1]]]
    return world(transitions, [[1, 0.95, -penalty], [1.01, 1.01, -penalty]])


def table(**arms):
    rows = [",".join(map(repr, row)) for row in zip(*arms.values(), strict=True)]
    Path("t.csv").write_text("\n".join([",".join(arms), *rows]))
    return "-p table:path=t.csv"


def rational(numbers):
    return np.vectorize(Fraction, otypes=[object])(np.array(numbers, float))


def discounted_returns(chance, reward, gamma, policy):
    """By Gauss-Jordan elimination."""
    states = np.arange(len(policy))
    system = np.eye(len(policy), dtype=int) - Fraction(gamma) * chance[states, policy]
    rows = np.column_stack([system, reward[states, policy]])
    for pivot in states:
        rows[pivot] /= rows[pivot, pivot]
        for other in states[states != pivot]:
            rows[other] -= rows[other, pivot] * rows[pivot]
    return rows[:, -1]


@pytest.mark.parametrize("penalty", [1, 1e6, 1e10, 1e12])
def test_a_penalty_that_is_never_paid_changes_no_plan(penalty):
    options = penalty_world(penalty)
    for found in agents(f"{options} {PLANNERS} --gamma 0.9"):
        assert found["policy"][0] == 1
        assert found["returns"] == pytest.approx([10.04, 10.1], rel=1e-14)
    (found,) = agents(f"{options} -a value-iteration --horizon 20")
    assert found["returns"] == pytest.approx([20.14, 20.2], rel=1e-14)
    assert (found["policy"][0][0], found["policy"][-1][0]) == (0, 1)


def awkward_world(kind, seed):
    """Four states, of which the last is a trap. Chances are in quarters, so rows sum to 1."""
    rng = np.random.default_rng(seed)
    chance = rng.multinomial(4, rng.dirichlet([0.3] * 4, (4, 2))) / 4
    chance[3] = [0, 0, 0, 1]
    reward = rng.random((4, 2))
    if "tiny" in kind:
        reward *= 1e-15
    if "offset" in kind:
        reward = 1e9 + 1e-5 * reward
    if "penalty" in kind:
        reward[3] = -1e12
        chance[:3, 0] = rng.multinomial(4, [0.4, 0.3, 0.3, 0], 3) / 4
    return world(chance.tolist(), reward.tolist()), rational(chance), rational(reward)


KINDS = ["plain", "tiny", "offset", "penalty", "tiny penalty"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("gamma", "planners"), [(0, PLANNERS), (0.9, PLANNERS), (0.999999, "-a policy-iteration")]
)
def test_discounted_plans_are_the_best_of_all_policies(kind, gamma, planners):
    for seed in range(4):
        options, chance, reward = awkward_world(kind, seed)
        policies = itertools.product((0, 1), repeat=4)
        best = np.max([discounted_returns(chance, reward, gamma, p) for p in policies], axis=0)
        for found in agents(f"{options} {planners} --gamma {gamma}"):
            assert (discounted_returns(chance, reward, gamma, found["policy"]) == best).all()
            assert found["returns"] == pytest.approx(best.astype(float), rel=1e-14, abs=0)
            low, high = map(Fraction, found["reward_range"])
            values = (best * (1 - Fraction(gamma)) - low) / (high - low)
            assert found["values"] == pytest.approx(values.astype(float), abs=1e-14)


@pytest.mark.parametrize("kind", KINDS)
def test_plans_with_a_horizon_match_rational_backward_induction(kind):
    for seed in range(4):
        options, chance, reward = awkward_world(kind, seed)
        (found,) = agents(f"{options} -a value-iteration --horizon 30")
        best = rational([0] * 4)
        for actions in found["policy"]:
            choices = reward + chance @ best
            best = choices.max(axis=1)
            assert (choices[range(4), actions] == best).all()
        assert found["returns"] == pytest.approx(best.astype(float), rel=1e-14, abs=0)


@pytest.mark.parametrize("gamma", [0.9, 0.999999])
@pytest.mark.parametrize("pay", [3e-16, 0.3, -7e11])
def test_policy_iteration_stops_at_once_when_every_policy_ties(pay, gamma):
    rng = np.random.default_rng(0)
    chance = np.zeros((31, 3, 31))
    chance[:30, :, :30], chance[30, :, 30] = rng.dirichlet([0.1] * 30, (30, 3)), 1
    options = world(chance.tolist(), [[pay] * 3] * 30 + [[0] * 3])
    (found,) = agents(f"{options} -a policy-iteration --gamma {gamma}")
    assert found["sweeps"] == 1
    assert found["returns"] == pytest.approx([pay / (1 - gamma)] * 30 + [0], rel=1e-14, abs=0)


def test_a_learner_is_scored_against_the_true_optimum():
    # At this epsilon it answers at once with action 0, which returns 10 where 10.04 can be had.
    (found,) = agents(f"{penalty_world(1e12)} -a r-max --gamma 0.9 --epsilon 1 --runs 1")
    assert found["runs"][0]["loss"] == pytest.approx(0.004 / 1e12, rel=1e-9, abs=0)


def test_gathered_reward_keeps_its_digits_beside_a_penalty():
    options = world([[[1, 0]] * 2, [[0, 1]] * 2], [[0.3, 0.3], [-1e12, -1e12]])
    (found,) = agents(f"{options} -a mbie --budget 100 --runs 1")
    assert found["gathered"]["mean"] == pytest.approx(30, rel=1e-12)
    assert found["curves"]["regret"][-1] == pytest.approx(0, abs=1e-12)


def audit(problem, method, epsilon):
    (found,) = agents(f"{problem} -a {method} --epsilon {epsilon!r} --runs 20 --budget 1500")
    return found


def outcomes(found):
    return [(run["samples"], run["arm"]) for run in found["runs"]], found["failures"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("low", "high", "noise", "epsilon"),
    [(1e9, 1000000000.0000011, 1e-5, 1e-6), (999999999999.89, 1e12, 1.0, 0.1)],
)
def test_best_arm_methods_ignore_an_offset(method, low, high, noise, epsilon):
    far = audit(f"-p gaussian:means=[{low!r},{high!r}],noise={noise}", method, epsilon)
    near = audit(f"-p gaussian:means=[{low - high!r},0],noise={noise}", method, epsilon)
    assert far == near


@pytest.mark.parametrize("method", METHODS)
def test_best_arm_methods_ignore_the_unit(method):
    found = [
        audit(f"-p gaussian:means=[0,{unit!r}],noise={unit!r}", method, unit / 2)
        for unit in (1.0, 2.0**-43, 2.0**-700)
    ]
    for other in found[1:]:
        assert outcomes(other) == outcomes(found[0])
        assert other["bound"] == found[0]["bound"]


def test_a_tiny_loss_past_a_tinier_epsilon_is_a_failure():
    found = audit("-p gaussian:means=[0,1e-13],noise=1e-11", "sequential-halving", 1e-14)
    assert found["failures"]["failed"] == sum(run["arm"] == 0 for run in found["runs"]) > 0


@pytest.mark.parametrize("method", ["naive", "kl-lucb", "track-and-stop", "sequential-halving"])
def test_a_table_with_an_offset_is_searched_as_one_without(method):
    found = []
    for offset in (0, 999_999_999_000):
        a, b = (offset + np.array(rows) for rows in ([0, 0.5, 2], [0.25, 1.75, 2]))
        found.append(audit(table(a=a.tolist(), b=b.tolist()), method, 0.1))
    assert found[0]["runs"] == found[1]["runs"]


def test_arms_that_differ_only_by_rounding_tie():
    found = audit(table(a=[0.1, 0.2, -0.3], b=[0.5, -0.5, 0.0]), "sequential-halving", 0)
    assert {run["arm"] for run in found["runs"]} == {0, 1}
    assert {run["loss"] for run in found["runs"]} == {0}


def test_lower_bounds_at_extreme_scales():
    # For two Gaussian arms it is 8 (noise / gap)^2 kl(delta, 1 - delta).
    for means, noise in (("0,1e-13", 1e-13), ("-1e12,0,1e-13", 1e-13), ("1e9,1000000001", 1)):
        found = audit(f"-p gaussian:means=[{means}],noise={noise}", "track-and-stop", 0)
        assert found["lower_bound"] == pytest.approx(8 * 0.9 * math.log(19), rel=1e-5)
    close = experiment("-p bernoulli:means=[0.5,0.500000001]").problem
    assert lai_robbins(close, 0) == pytest.approx(1 / (2 * 1e-9), rel=1e-5)


def test_running_means_that_rounding_would_swamp_are_refused():
    experiment("-p gaussian:means=[1e9,1000000001]").problem.check_resolution(1000)
    with pytest.raises(InputError, match="beyond floating point"):
        experiment("-p gaussian:means=[1e9,1e9],noise=1e-5").problem.check_resolution(1000)


def test_a_comparison_beyond_floating_point_is_refused(cli):
    status, _, errors = cli("run -p gaussian:means=[1e9,1000000000.0000011],noise=1e-5 -a ucb")
    assert status == 2 and "floating point" in errors


def test_the_screen_shows_the_exact_return_beside_a_huge_penalty(cli):
    penalty = Path(__file__).parents[1] / "inputs" / "penalty.json"
    out = cli(f"run -p mdp-file:path={penalty} -a policy-iteration --gamma 0.9")[1]
    assert "a return of 10.04" in out
