"""The average reward, against a linear program and against values worked out by hand."""

import numpy as np
import pytest
from scipy.optimize import linprog

from bandit_tui.errors import InputError
from bandit_tui.mdp.confidence import optimistic_plan
from bandit_tui.mdp.learners.policy_iteration import PolicyIteration
from bandit_tui.mdp.learners.value_iteration import ValueIteration
from bandit_tui.mdp.model import AVERAGE
from bandit_tui.mdp.planning import Models
from bandit_tui.mdp.truth import Truth
from tests.helpers import agents, agrees, experiment, result
from tests.mdp.helpers import finished, setting_of, world_of

PLANNERS = [ValueIteration(), PolicyIteration()]
RIVER_GAIN, RIVER_BIAS = 0.428622, [0, 0.7144, 2.0411, 3.4552, 4.8819, 6.3103]


def least_gain(model):
    """The least g with g + h(s) >= r(s, a) + P(s, a) . h for some h."""
    moves = model.chain.dense()
    states, actions, _ = moves.shape
    rows = moves.reshape(-1, states) - np.eye(states).repeat(actions, axis=0)
    rows = np.hstack([-np.ones((len(rows), 1)), rows])
    return linprog(np.eye(states + 1)[0], rows, -model.reward.ravel(), bounds=(None, None)).fun


def planned(planner, world):
    return finished(planner, world, setting_of(world, AVERAGE), 1).conclusion()


def test_the_planners_solve_the_river():
    found = result("-a value-iteration -a policy-iteration --average")
    assert found["gain"] == pytest.approx(RIVER_GAIN, abs=1e-6)
    for planner in found["agents"]:
        assert planner["returns"] == pytest.approx([RIVER_GAIN] * 6, abs=1e-6)
        assert planner["bias"] == pytest.approx(RIVER_BIAS, abs=1e-4)
        assert planner["policy"] == [1] * 6


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize(
    "name",
    ["chain", "forest", "six-arms", "sysadmin", "grid", "riverswim:states=60", "random-mdp:draw=3"],
)
def test_the_gain_is_that_of_the_linear_program(planner, name):
    world = experiment(f"-a value-iteration -p {name}").problem
    end, model = planned(planner, world), world.model
    assert end.returns == pytest.approx(least_gain(model), rel=1e-6)
    best = (model.reward + model.chain.expect(end.bias)).max(axis=1)
    assert best == pytest.approx(end.returns + end.bias, rel=1e-11, abs=1e-11)


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("leaving", [1, 5e-4, 1e-6])
def test_periodic_and_sticky_chains_are_solved(planner, leaving):
    moves = [[[1 - leaving, leaving]], [[leaving, 1 - leaving]]]
    end = planned(planner, world_of(moves, [[0], [3]]))
    assert end.returns == pytest.approx(1.5, rel=1e-9)
    assert end.bias == pytest.approx([0, 1.5 / leaving], rel=1e-9)


def test_a_policys_loss_is_the_gain_that_it_misses_from_each_start():
    model = experiment("-a psrl").problem.model
    left, right, stuck_once = [0] * 6, [1] * 6, [0, 1, 1, 1, 1, 1]
    loss = Truth(model, AVERAGE).loss(np.array([left, right, stuck_once]).T[None])
    assert loss[:, 0] == pytest.approx(RIVER_GAIN - 0.005, abs=1e-6)
    assert not loss[:, 1].any()
    assert loss[0, 2] == pytest.approx(RIVER_GAIN - 0.005, abs=1e-6)


def test_what_is_lost_only_on_the_way_is_no_loss():
    world = world_of([[[0, 1], [0, 1]], [[0, 1], [0, 1]]], [[0, 1], [1, 1]])
    assert not Truth(world.model, AVERAGE).loss(np.zeros((1, 2, 1), int)).any()


def test_a_loss_is_the_same_in_any_unit():
    world = world_of([[[1], [1]]], [[-1e-12, -3e-12]])
    assert Truth(world.model, AVERAGE).loss(np.ones((1, 1, 1), int)) == pytest.approx(1)


@pytest.mark.parametrize("offset", [0, 1000, 1e9])
def test_separate_cycles_with_one_gain_are_solved_at_any_offset(offset):
    moves, rewards = np.eye(3)[[0, 2, 1], None], offset + np.array([[0.3], [0.1], [0.5]])
    assert Truth(world_of(moves, rewards).model, AVERAGE).gain - offset == pytest.approx(0.3)
    rewards[0] += 1e-5
    with pytest.raises(InputError, match="depends on where the walk starts"):
        Truth(world_of(moves, rewards).model, AVERAGE)


@pytest.mark.parametrize("world", ["deep-sea", "frozen-lake", "riverswim"])
def test_the_result_says_where_every_policy_has_the_same_gain(world):
    found = result(f"-a q-learning -p {world} --average --runs 2 --budget 10")
    assert found["experiment"]["epsilon"] == experiment(f"-a psrl -p {world}").problem.usual_epsilon
    assert ("same gain" in str(found["agents"][0].get("notes"))) == (world != "riverswim")


def test_an_optimistic_plan_hears_of_the_far_end_of_a_long_river():
    model = experiment("-a ucrl2 -p riverswim:states=150").problem.model
    models = Models(model.chain.probability[..., None], model.chain.successor)
    reward = model.reward[..., None]
    plan = optimistic_plan(models, reward, np.zeros_like(reward), AVERAGE, np.zeros((150, 1)))
    assert plan.policy.all()
    assert plan.values == pytest.approx(least_gain(model), abs=1e-3)


def test_reward_and_regret_agree_on_the_river():
    options = "-p riverswim -a psrl -a q-learning:initial=20,epsilon=0,alpha=0.2 --budget 20000"
    found = result(f"{options} --runs 40")
    psrl, q_learning = found["agents"]
    assert found["experiment"]["average"] is True and "horizon" not in found["experiment"]
    assert psrl["verdict"].endswith("ahead")
    assert agrees(psrl["gathered"], 8401, 13) and agrees(psrl["regret"], 147, 4)
    for agent in psrl, q_learning:
        missed = 20_000 * found["gain"] - agent["gathered"]["mean"]
        assert abs(missed - agent["regret"]["mean"]) < 4 * agent["gathered"]["se"] + RIVER_BIAS[-1]


@pytest.mark.parametrize(
    "learner",
    [
        *("psrl", "bayesian-vpi", "mbie:reward_radius=0.3,transition_radius=0.1"),
        *("ucrl2:scale=0.05", "ucbvi:scale=3e-4", "ucb-q:scale=1e-4"),
        *("r-max:m=20,halt=false", "e3:m=20,halt=false"),
    ],
)
def test_learners_come_near_the_gain_with_one_policy_for_every_step(learner):
    (found,) = agents(f"-a {learner} --budget 3000 --runs 8")
    assert np.mean(found["curves"]["reward"][100:]) > 0.8 * RIVER_GAIN
    assert np.shape(found["runs"][0]["policy"]) == (6,)


@pytest.mark.parametrize(
    ("options", "average"),
    [
        ("-a psrl -a q-learning -a r-max:m=5,halt=false", True),
        ("-a q-learning -p grid --no-episodic", True),
        ("-a psrl -a r-max", False),
        ("-a r-max:halt=false", False),
        ("-a psrl -a robust", False),
        ("-a psrl -a value-iteration", False),
        ("-a psrl --episodic", False),
        ("-a psrl --no-average", False),
        ("-a psrl --horizon 20", False),
        ("-a q-learning --gamma 0", False),
        ("-a q-learning -p cliff", False),
    ],
)
def test_it_is_the_default_for_an_unbroken_walk_of_learners(options, average):
    assert experiment(options).kind.objective.average == average


def test_the_newer_choice_of_objective_stands():
    spec = experiment("-a psrl --average")
    assert spec.with_parameter("settings", "horizon", 5).kind.objective.horizon == 5
    episodes = spec.with_parameter("settings", "episodic", True)
    assert episodes.kind.episodic and episodes.kind.horizon == 20
    assert episodes.with_parameter("settings", "average", True).kind.objective == AVERAGE


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ("-a r-max --average", "proves nothing about the average reward; set horizon"),
        ("-a r-max:halt=false --average", "set m"),
        ("-a psrl --average --episodic", "unbroken walk"),
        ("-a psrl --average --horizon 5", "horizon and average are two different objectives"),
        ("-a psrl --average -p grid:map=SGH", "depends on where the walk starts.*set horizon"),
    ],
)
def test_what_has_no_average_is_refused_with_a_hint(options, hint):
    with pytest.raises(InputError, match=hint):
        experiment(options)


def test_a_gain_that_follows_an_axis_stands_with_each_point():
    found = result("-a value-iteration --average -p chain:slip=[0,0.2]")
    assert found["gain"] is None
    assert [point["gain"] for point in found["agents"]] == pytest.approx([10, 3.6768])
