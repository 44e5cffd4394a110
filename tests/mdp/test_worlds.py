"""The built-in worlds, Gymnasium's, and a user's own."""

import sys
import tracemalloc

import gymnasium
import numpy as np
import pytest

from bandit_tui import InputError, run
from bandit_tui.mdp.building import Transition, from_outcomes, make_mdp
from bandit_tui.mdp.world import World
from bandit_tui.mdp.worlds import gym
from bandit_tui.mdp.worlds.chain import ChainWorld
from bandit_tui.mdp.worlds.cliff import Cliff
from bandit_tui.mdp.worlds.deep_sea import DeepSea
from bandit_tui.mdp.worlds.forest import Forest
from bandit_tui.mdp.worlds.grid import FrozenLake, GridWorld
from bandit_tui.mdp.worlds.random_mdp import RandomMdp
from bandit_tui.mdp.worlds.riverswim import RiverSwim
from tests.helpers import agents, experiment


def returns(options):
    return agents(f"-a value-iteration -p {options}")[0]["returns"]


def test_the_cliff_is_gymnasiums():
    ours, theirs = Cliff().model, gym.Gymnasium(id="CliffWalking-v1").model
    walked, same_way = ~ours.terminal, [3, 2, 1, 0]
    assert (ours.chain.dense()[walked] == theirs.chain.dense()[walked][:, same_way]).all()
    assert (ours.reward[walked] == theirs.reward[walked][:, same_way]).all()
    assert returns("cliff")[36] == pytest.approx(-13)


@pytest.mark.parametrize(
    ("world", "start", "without_goal"),
    [("cliff", 36, -20), ("deep-sea", 0, 0), ("deep-sea:size=5", 0, 0), ("deep-sea:size=30", 0, 0)],
)
def test_missing_the_goal_loses_more_than_the_usual_epsilon(world, start, without_goal):
    spec = experiment(f"-p {world} -a r-max")
    loss = (returns(world)[start] - without_goal) / spec.kind.horizon / spec.problem.model.span
    assert spec.kind.episodic
    assert loss > spec.kind.epsilon


def test_one_sequence_of_actions_finds_the_treasure():
    world = DeepSea(size=6, draw=1)
    model, totals = world.model, []
    for actions in np.ndindex((2,) * 6):
        state, total = 0, 0
        for action in actions:
            assert not model.terminal[state]
            state, total = (
                model.chain.successor[state, action, 0],
                total + model.reward[state, action],
            )
        assert model.terminal[state]
        totals.append(total)
    assert sorted(totals)[-2:] == pytest.approx([0, 0.99])
    assert world.arrow(0, model.reward[0].argmin()) == "↘"
    assert (world.rightward != DeepSea(size=6, draw=2).rightward).any()


def test_a_mazes_horizon_reaches_its_goals():
    assert GridWorld().usual_horizon == FrozenLake().usual_horizon == 20
    assert returns(f"frozen-lake:slip=0,map=S{'F' * 40}G")[0] == pytest.approx(1)
    assert returns("frozen-lake:slip=0,map=GFSFFG --gamma 0.5") == pytest.approx(
        [0, 1, 0.5, 0.5, 1, 0]
    )


@pytest.mark.parametrize(
    "world",
    [
        RiverSwim(states=2500),
        ChainWorld(states=2500),
        Forest(states=2500),
        GridWorld(map=["S" + "." * 49] + ["." * 50] * 49),
        RandomMdp(states=1500),
    ],
    ids=lambda world: world.name,
)
def test_large_worlds_take_little_memory(world):
    tracemalloc.start()
    try:
        world.build()
        assert tracemalloc.get_traced_memory()[1] < 15e6
    finally:
        tracemalloc.stop()


def test_outcomes_that_lead_to_one_state_are_merged():
    stay = [Transition(0.25, 0, 4), Transition(0.25, 1, 1), Transition(0.5, 0, -2)]
    model = from_outcomes([[stay], [[Transition(1, 1)]]])
    assert model.chain.dense()[0, 0].tolist() == [0.75, 0.25]
    assert model.reward[0, 0] == pytest.approx(0.25)


def test_gymnasiums_frozen_lake():
    theirs = returns("gymnasium:id=FrozenLake-v1 --gamma 0.99")
    assert theirs[0] == pytest.approx(0.5420, abs=5e-5)
    assert theirs == pytest.approx(returns("frozen-lake --gamma 0.99"))
    world = gym.Gymnasium()
    assert (world.layout(), world.cells) == (FrozenLake().layout(), FrozenLake().cells)


def test_the_taxis_policy_earns_its_return_in_gymnasium_itself():
    name = next(name for name in gymnasium.registry if name.startswith("Taxi"))
    (plan,) = agents(f"-p gymnasium:id={name} -a value-iteration")
    env = gymnasium.make(name)
    for seed in range(10):
        state, _ = env.reset(seed=seed)
        expected, total, ended, left = plan["returns"][state], 0, False, 20
        while not ended:
            left -= 1
            state, reward, ended, *_ = env.step(plan["policy"][left][state])
            total += reward
        assert total == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("colorsys:Lake-v0", "would import a module"),
        ("Foreign-v0", "not one of Gymnasium's own"),
        ("CartPole-v1", "not one of Gymnasium's own"),
        ("Blackjack-v1", "no transition table"),
        ("FrozenLake", "did you mean 'FrozenLake-v1'"),
    ],
)
def test_other_ids_are_refused(name, cause, monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Foreign-v0", "colorsys:Lake")
    monkeypatch.setitem(gymnasium.registry, "Foreign-v0", spec)
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    with pytest.raises(InputError, match=cause):
        gym.Gymnasium(id=name).build()
    assert "colorsys" not in sys.modules


def test_without_gymnasium_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(InputError, match="pip install gymnasium"):
        gym.Gymnasium(id="FrozenLake8x8-v1").build()


def solved(world):
    return run(problem=world, agents=["value-iteration"], horizon=5).to_dict()["agents"][0]


def test_a_users_world():
    class Door(World):
        def build(self):
            return make_mdp([[[1, 0], [0, 1]], [[0, 0], [0, 0]]], [[1, 3], [9, 9]], terminal=[1])

    assert solved(Door())["returns"] == pytest.approx([7, 0])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda: make_mdp([[[0.5]]], [[1]]), "state 0, action 0: transitions sum to 0.5"),
        (lambda: make_mdp([[[1], [1, 0]]], [[1]]), "rows of equal length"),
        (lambda: make_mdp([[[1]]], [[1]], terminal=[4]), "terminal must list states"),
        (lambda: ([[[1]]], [[1]]), "must return make_mdp"),
        (lambda: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_users_mistake_names_its_line(body, cause):
    class Mine(World):
        def build(self):
            return body()

    with pytest.raises(InputError, match=rf"test_worlds.py, line \d+: .*{cause}"):
        solved(Mine())
