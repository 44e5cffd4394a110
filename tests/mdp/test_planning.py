"""Planning in a known model, against exact truth."""

import itertools

import numpy as np
import pytest
from scipy import optimize

from bandit_tui.arrays import stream
from bandit_tui.errors import InputError
from bandit_tui.mdp.building import build
from bandit_tui.mdp.confidence import optimistic_plan, shed_lowest
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.planning import Models, evaluate, solve
from bandit_tui.mdp.worlds.line import Line
from bandit_tui.mdp.worlds.random_mdp import RandomMdp
from bandit_tui.mdp.worlds.sysadmin import SysAdmin
from tests.helpers import agents, experiment
from tests.mdp.helpers import certain, solved


@pytest.mark.parametrize(
    ("options", "states", "expected", "within"),
    [
        ("-p frozen-lake --horizon 100", [0], 0.744190, 1e-6),
        ("-p frozen-lake --horizon 5000", [0], 14 / 17, 1e-9),
        ("-p frozen-lake --gamma 0.99", [0], 0.542026, 1e-6),
        ("-p chain --horizon 1000", [0], 3665.83, 0.005),
        ("-p riverswim --horizon 20", [0], 20 * 0.1699, 0.001),
        ("-p riverswim:variant=original --horizon 5000", [1, 2], 3_336_494, 0.5),
        ("-p six-arms --horizon 5000", [0], 29_400_000, 0.5),
    ],
)
def test_published_optima(options, states, expected, within):
    (found,) = agents(f"-a value-iteration {options}")
    assert np.mean([found["returns"][s] for s in states]) == pytest.approx(expected, abs=within)


def test_forest():
    for found in agents("-a value-iteration -a policy-iteration -p forest --gamma 0.9"):
        assert found["returns"] == pytest.approx([26.244, 29.484, 33.484])
        assert found["values"] == pytest.approx([0.6561, 0.7371, 0.8371])
        assert (found["policy"], found["guarantee"]) == ([0, 0, 0], "exact")
    assert agents("-a value-iteration -p forest --horizon 2")[0]["policy"][0] == [0, 1, 0]


@pytest.mark.parametrize("gamma", [0, 0.5, 0.99])
@pytest.mark.parametrize(
    "world",
    [
        "random-mdp:successors=1",
        "random-mdp:states=200,successors=200",
        "random-mdp:states=200",
        "frozen-lake",
    ],
)
def test_value_iteration_converges_to_policy_iterations_values(world, gamma):
    swept, exact = agents(f"-a value-iteration -a policy-iteration -p {world} --gamma {gamma}")
    assert swept["values"] == pytest.approx(exact["values"], abs=1e-9)


def test_value_iteration_converges_with_a_discount_near_one():
    swept, exact = agents("-a value-iteration -a policy-iteration -p frozen-lake --gamma 0.999")
    assert swept["values"] == pytest.approx(exact["values"], abs=1e-9)


def test_row_sums():
    rows = np.tile(np.array([6, 1, 1, 1, 1]) / 10, (5, 2, 1))
    assert build(rows, np.zeros((5, 2))).chain.states == 5
    rows[3, 1, 0] = 0.5
    with pytest.raises(InputError, match=r"state 3, action 1: transitions sum to 0\.9"):
        build(rows, np.zeros((5, 2)))


def test_a_grid_from_text():
    (found,) = agents("-a value-iteration -p grid:map=s#g/...,slip=0 --horizon 6")
    assert found["returns"] == pytest.approx([2, 6, 3, 4, 5])
    with pytest.raises(InputError, match="row 2, column 1"):
        experiment("-a r-max -p grid:map=SG/x.")


def test_the_lines_value_at_its_left_edge():
    assert agents("-a value-iteration -p line --horizon 10")[0]["values"][0] == pytest.approx(
        0.4464, abs=1e-4
    )
    assert Line().lipschitz == pytest.approx((1, 7.98), abs=0.005)


def test_a_thousand_states():
    options = "-p random-mdp:states=1000,actions=2 --gamma 0.9 --runs 1 --budget 2000"
    swept, exact, learned = agents(
        f"-a value-iteration -a policy-iteration -a r-max:m=1000 {options}"
    )
    assert (
        swept["values"] == pytest.approx(exact["values"])
        and len(learned["runs"][0]["policy"]) == 1000
    )


@pytest.mark.parametrize("radius", [0, 0.1, 0.9, 3])
def test_the_l1_step_matches_a_linear_program(radius):
    rng = stream(3)
    p, values = rng.dirichlet([1] * 5) * [1, 1, 0, 1, 1], rng.random(5)
    p /= p.sum()
    kept = shed_lowest(
        p.reshape(1, 1, 5, 1), values.reshape(1, 1, 5, 1), np.full((1, 1, 1), radius)
    )
    kept = kept.ravel()
    # Variables: what is added to each state, then what is taken from it.
    program = optimize.linprog(
        np.r_[-values, values],
        [[1] * 10],
        [radius],
        [[1] * 5 + [-1] * 5],
        [0],
        [(0, 1)] * 5 + [(0, x) for x in p],
    )
    assert kept @ values + (1 - kept.sum()) * values.max() == pytest.approx(
        p @ values - program.fun
    )


def test_planning_matches_trying_every_policy():
    model = RandomMdp(states=3, actions=2).model
    models, reward = Models(model.chain.dense()[..., None]), model.reward[..., None]
    for objective in (Objective(3), Objective(None, 0.9)):
        choices = np.array(list(itertools.product((0, 1), repeat=3 * objective.phases)))
        values = evaluate(models, reward, objective, choices.T.reshape(objective.phases, 3, -1))
        assert solved(model, objective).values[:, 0] == pytest.approx(values.max(axis=1))


def test_policy_iteration_stops_when_actions_tie():
    for draw in range(100):
        plan = solved(RandomMdp(draw=draw).model, Objective(None, 0.95), np.full((8, 3), 0.3))
        assert plan.values == pytest.approx(0.3)


def test_sparse_and_dense_models_agree():
    model = RandomMdp(states=50).model
    assert model.chain.successor is not None
    for objective in (Objective(5), Objective(None, 0.9)):
        dense = solve(Models(model.chain.dense()[..., None]), model.reward[..., None], objective)
        assert solved(model, objective).values == pytest.approx(dense.values)


def test_sysadmin_values():
    model = SysAdmin().model
    assert solved(model, Objective(10)).values[15] == pytest.approx(0.92643, abs=1e-5)
    worst = solved(model, Objective(10), -model.scaled(model.reward))
    assert worst.values[15] == pytest.approx(-0.73719, abs=1e-5)


@pytest.mark.parametrize("objective", [Objective(7), Objective(None, 0.9)])
def test_optimism_with_no_radius_is_value_iteration_and_rises_with_it(objective):
    model, guess = RandomMdp().model, np.zeros((8, 1))
    models, reward = certain(model, 100).estimate()
    uppers = [
        optimistic_plan(models, reward, np.full(reward.shape, radius), objective, guess).values
        for radius in (0, 0.5, 2)
    ]
    assert uppers[0] == pytest.approx(solved(model, objective).values)
    assert (np.diff(uppers, axis=0) > 0).all()
