"""Every learner that never halts, with its defaults, and on worlds that bar actions."""

from pathlib import Path

import numpy as np
import pytest

from bandit_tui import Learner
from bandit_tui.errors import InputError
from bandit_tui.experiments import catalog
from bandit_tui.mdp.model import AVERAGE, Objective
from bandit_tui.mdp.truth import truth_of
from bandit_tui.mdp.world import World
from tests.helpers import agents, agrees, experiment
from tests.mdp.helpers import finished, scored, setting_of, world_of

TWO_ARMS = f"-p mdp-file:path={Path(__file__).parents[1] / 'inputs' / 'two_arms.json'}"
LEARNERS = [
    learner()
    for learner in catalog.members(Learner).values()
    if not learner().is_plugin and learner().guarantee == "none"
]
WORLDS = [
    name
    for name, world in catalog.members(World).items()
    if "path" not in world.params and world.__module__.startswith("bandit_tui.")
]
each_learner = pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: learner.name)


class Dice(Learner):
    def act(self, m):
        return m.rng.integers(m.actions, size=m.runs)


def plain_regret(world, on_policy, seed):
    """Of Q-learning or SARSA with their defaults, one step at a time in an unbroken walk."""
    model, rng = world.model, np.random.default_rng(seed)
    moves, gaps = model.chain.dense(), truth_of(model, AVERAGE).gaps[0]
    q, state, regret = np.zeros(gaps.shape), model.start.argmax(), 0

    def choose(row):
        return rng.choice(np.flatnonzero((row == row.max()) | (rng.random() < 0.1)))

    action = choose(q[state])
    for _ in range(world.usual_budget):
        regret += gaps[state, action]
        after = rng.choice(len(q), p=moves[state, action])
        drawn = choose(q[after])
        later = q[after, drawn] if on_policy else q[after].max()
        q[state, action] += 0.1 * (model.reward[state, action] + 0.95 * later - q[state, action])
        state, action = after, drawn if on_policy else choose(q[after])
    return regret


@pytest.mark.slow
@each_learner
@pytest.mark.parametrize("world", WORLDS)
def test_defaults_run_to_a_sound_result_or_are_refused_with_a_fix(learner, world):
    try:
        spec = experiment(f"-a {learner.name} -p {world}")
    except InputError as error:
        assert "set budget" in str(error) or "lower budget" in str(error)
        return
    (found,) = agents(f"-a {learner.name} -p {world}")
    assert {run["samples"] for run in found["runs"]} == {spec.problem.usual_budget}
    regret = np.array(found["curves"]["regret"])
    assert np.isfinite(regret).all() and (np.diff(regret) > -1e-6).all()
    if "scale" in learner.params:
        # The papers' bonuses outlast any budget that takes seconds, and the result must say so.
        assert "learns very slowly" in found["notes"][0]
    elif world == "sysadmin" and learner.name in ("q-learning", "sarsa"):
        # Any first action pays more than a Q of 0, so they keep to it, and do worse than dice.
        plain = [plain_regret(spec.problem, learner.name == "sarsa", seed) for seed in range(30)]
        assert agrees(found["regret"], np.mean(plain), np.std(plain) / np.sqrt(30))
    elif len(found["runs"]) >= 10:
        setting = spec.kind.setting(spec.problem, learner)
        dice = scored(Dice(), spec.problem, setting, 10).regret
        assert found["regret"]["mean"] < dice.mean() + 0.01 * spec.problem.usual_budget


@pytest.mark.slow
@pytest.mark.parametrize("world", [name for name in WORLDS if name not in ("line", "six-arms")])
def test_a_worlds_defaults_let_a_sound_learner_solve_it(world):
    options = f"-a r-max:m={1 if world == 'deep-sea' else 20},halt=false -p {world} --runs 20"
    (found,) = agents(options)
    assert np.median([run["loss"] for run in found["runs"]]) < experiment(options).kind.epsilon


def test_on_the_cliff_the_final_policies_reach_the_goal():
    spec = experiment("-p cliff -a q-learning")
    # A policy that never arrives pays 1 at every step, where the best one pays 13.
    never = (spec.kind.horizon - 13) / (100 * spec.kind.horizon)
    q_learning, sarsa = agents("-p cliff -a q-learning -a sarsa --runs 20")
    assert not any(run["loss"] for run in q_learning["runs"])
    assert sum(run["loss"] < 0.99 * never for run in sarsa["runs"]) >= 18


def test_gymnasiums_horizon_is_its_own_time_limit():
    (found,) = agents("-p gymnasium:id=FrozenLake-v1 -a value-iteration")
    assert found["returns"][0] == pytest.approx(0.744, abs=5e-4)
    assert experiment("-p gymnasium:id=Taxi-v4 -a value-iteration").kind.horizon == 200


@pytest.mark.parametrize(
    "name",
    [
        learner.name
        if "scale" in learner.params
        else pytest.param(learner.name, marks=pytest.mark.slow)
        for learner in LEARNERS
    ],
)
def test_no_default_stays_on_the_wrong_action(name):
    (found,) = agents(f"-a {name} {TWO_ARMS} --horizon 2 --runs 50 --budget 2000")
    # The wrong action loses 0.2, so a run that never leaves it has a regret of 400.
    assert max(run["regret"] for run in found["runs"]) < 330


def test_a_scale_other_than_the_papers_is_in_the_label():
    spec = experiment("-a ucbvi -a ucbvi:scale=3e-4 -a ucrl2:scale=0.05 -a ucb-q:scale=1e-4")
    assert spec.labels == ["UCBVI", "UCBVI scale=0.0003", "UCRL2 scale=0.05", "UCB-Q scale=0.0001"]


def test_a_slow_learner_gets_fewer_runs_and_an_endless_one_is_refused():
    assert experiment("-a psrl").kind.runs == 100
    assert experiment("-a ucbvi -p frozen-lake").kind.runs == 50
    assert 1 <= experiment("-a bayesian-vpi -p grid").kind.runs < 100
    assert experiment("-a bayesian-vpi -p grid --runs 100").kind.runs == 100
    with pytest.raises(InputError, match=r"bayesian-vpi.*budget"):
        experiment("-a bayesian-vpi -p line")


def barring(rewards):
    """One state and ten actions, of which only the fourth and the eighth are allowed."""
    paid = np.full((1, 10), -np.inf)
    paid[0, [3, 7]] = rewards
    return world_of(np.ones((1, 10, 1)), paid)


@pytest.mark.parametrize("name", ["q-learning", "sarsa", "dice"])
def test_random_moves_are_spread_over_the_allowed_actions(name):
    world = barring([0, 1])
    learner = Dice() if name == "dice" else catalog.find("agent", name)(epsilon=1)
    gathered = scored(learner, world, setting_of(world, Objective(5), budget=1000), 50).gathered
    assert agrees({"mean": gathered.mean(), "se": gathered.std() / 7}, 500)


class MyQ(Learner):
    def start(self, m):
        m.q = m.table()

    def act(self, m):
        return m.explore(m.best(m.options(m.q, m.state)), 0.1)

    def learn(self, m, step):
        assert m.allowed[m.state, m.action].all()
        later = m.options(m.q, step.next_state).max(axis=0)
        m.add(m.q, 0.5 * (step.reward + 0.5 * later - m.taken(m.q)))


def test_a_plugin_never_meets_a_barred_action_even_where_its_zero_looks_best():
    world = barring([-2, -1])
    walk = finished(MyQ(), world, setting_of(world, Objective(5), budget=500), 5)
    assert walk.m.q[0, 7] == pytest.approx(-2)


@each_learner
@pytest.mark.parametrize("objective", [Objective(3), Objective(None)])
def test_no_learner_chooses_a_barred_action(learner, objective, monkeypatch):
    act = type(learner).act

    def checked(self, m):
        action = act(self, m)
        assert m.allowed[m.state, action].all()
        return action

    monkeypatch.setattr(type(learner), "act", checked)
    world = barring([-2, -1])
    walk = finished(learner, world, setting_of(world, objective, budget=60), 8)
    assert np.isin(walk.conclusion().policy, [3, 7]).all()
    assert walk.snapshot().known in (0.5, 1)
