"""Learners that plan in epochs, against their plain algorithms."""

import math
from itertools import pairwise

import numpy as np
import pytest

from bandit_tui.arrays import stream
from bandit_tui.mdp import epochs, posterior
from bandit_tui.mdp.learners.glie import Glie
from bandit_tui.mdp.learners.mbie import Mbie
from bandit_tui.mdp.learners.psrl import Psrl
from bandit_tui.mdp.learners.ucbvi import Ucbvi
from bandit_tui.mdp.learners.ucrl2 import Ucrl2
from bandit_tui.mdp.memory import Experience
from bandit_tui.mdp.model import AVERAGE, Objective
from tests.helpers import agents, experiment
from tests.mdp.helpers import DISCOUNT, HORIZON, finished, scored, setting_of, tangle

slow = pytest.mark.slow


def alike(ours, plain):
    error = math.hypot(*(np.std(x) / math.sqrt(len(x)) for x in (ours, plain)))
    return abs(np.mean(ours) - np.mean(plain)) <= 4 * error + 1e-9


@pytest.mark.parametrize(
    ("learner", "objective", "episodic"),
    [
        (Ucrl2(scale=0.05), AVERAGE, False),
        (Ucrl2(scale=0.05), DISCOUNT, True),
        (Ucbvi(scale=0.001), HORIZON, True),
        (Glie(), HORIZON, True),
    ],
)
def test_taking_steps_back_changes_no_number(learner, objective, episodic, monkeypatch):
    world = tangle(episodic)
    setting = setting_of(world, objective, episodic, budget=300)
    monkeypatch.setattr(epochs, "_LONGEST_LEAD", 30)
    together = scored(learner, world, setting, 10)
    monkeypatch.setattr(epochs.EpochWalk, "longest_stretch", lambda walk: 1)
    one_by_one = scored(learner, world, setting, 10)
    assert (together.samples == 300).all()
    assert together.gathered == pytest.approx(one_by_one.gathered)
    assert together.curves.regret.mean == pytest.approx(one_by_one.curves.regret.mean)
    assert together.episode_return == pytest.approx(one_by_one.episode_return, nan_ok=True)


@pytest.mark.parametrize("learner", [Psrl(), Ucbvi()])
def test_each_run_plans_once_for_each_of_its_own_episodes(learner):
    world = tangle(terminal=True)
    walk = finished(learner, world, setting_of(world, HORIZON, True, budget=400), 10)
    assert np.ptp(walk.m.epochs) > 0
    assert list(walk.m.epochs) == list(walk.ledger.now.episodes + 1)


def test_ucrl2_plans_just_before_it_would_take_a_pair_whose_count_has_doubled():
    seen = []

    class Watched(Ucrl2):
        def plan(self, m, runs):
            if 3 in runs:
                next_pair = m.state[3], m.plan[0, m.state[3], 3]
                seen.append((m.seen.tries[:, :, 3].copy(), next_pair))
            return super().plan(m, runs)

    world = tangle(terminal=False)
    finished(Watched(), world, setting_of(world, AVERAGE, budget=500), 10)
    assert len(seen) > 20
    for (before, _), (after, next_pair) in pairwise(seen):
        room = np.maximum(2 * before, 1) - after
        assert room.min() == room[next_pair] == 0


def plain_psrl(model, horizon, steps, rng):
    """One run's reward, with a fresh draw for every episode."""
    moves, paid = model.chain.dense(), model.scaled(model.reward)
    states = len(paid)
    counts, earned, gathered = np.zeros(moves.shape), np.zeros(paid.shape), 0
    while True:
        chance = rng.gamma(counts + 1 / states) + 1e-300
        chance /= chance.sum(axis=2, keepdims=True)
        reward = rng.beta(1 + earned, 1 + counts.sum(axis=2) - earned)
        values, policy = np.zeros(states), []
        for _ in range(horizon):
            q = reward + chance @ values
            q[model.terminal] = -model.low / model.span + values[model.terminal, None]
            policy.insert(0, q.argmax(axis=1))
            values = q.max(axis=1)
        state = model.start.argmax()
        for row in policy:
            pair = state, row[state]
            state = moves[pair].argmax()
            counts[pair][state] += 1
            earned[pair] += paid[pair]
            gathered, steps = gathered + model.reward[pair], steps - 1
            if not steps:
                return gathered


# A sea of size 7 has 29 states and is drawn in full, and one of size 8 has 37.
@pytest.mark.parametrize(("size", "runs"), [(7, 12), (8, 12), pytest.param(8, 200, marks=slow)])
def test_psrl_gathers_what_the_plain_algorithm_does(size, runs):
    world, steps = experiment(f"-a psrl -p deep-sea:size={size}").problem, 200 * size
    ours = scored(Psrl(), world, setting_of(world, Objective(size), True, budget=steps), 40)
    plain = [plain_psrl(world.model, size, steps, stream(run)) for run in range(runs)]
    assert alike(ours.gathered, plain)


@pytest.mark.parametrize("states", [posterior.MANY_STATES - 1, posterior.MANY_STATES])
def test_drawn_transitions_have_the_dirichlets_mean_and_variance(states):
    draws = 4000
    seen = Experience.empty((states, 1, 2), draws, np.tile([0, 1], (states, 1, 1)))
    seen.counts[0, 0] = [[3], [1]]
    expect = posterior.draw_expectation(seen, stream(0))
    for state, weights in (0, (3, 4)), (1, (0, 0)):
        # The chance of reaching state 0 or the last third of the states is a Beta.
        chosen = (np.arange(states) == 0) | (np.arange(states) >= 2 * states / 3)
        chance = expect(np.repeat(chosen[:, None], draws, axis=1).astype(float))[state, 0]
        total = weights[1] + 1
        mean = (weights[0] + chosen.mean()) / total
        assert chance.mean() == pytest.approx(mean, abs=0.02)
        assert chance.var() == pytest.approx(mean * (1 - mean) / (total + 1), rel=0.08)


@slow
@pytest.mark.parametrize(("size", "episodes", "regret"), [(21, 6000, 1090), (30, 10_000, 2200)])
def test_psrl_finds_the_treasure_of_a_deep_sea(size, episodes, regret):
    (found,) = agents(f"-p deep-sea:size={size} -a psrl --budget {size * episodes} --runs 4")
    assert found["regret"]["mean"] == pytest.approx(regret, rel=0.1)


TUNED = {"reward_radius": 0.3, "transition_radius": 0.08}


# Below ten tries of a pair, every step brings a plan; these budgets go far beyond that.
@pytest.mark.parametrize(
    ("learner", "options"),
    [
        (Mbie(**TUNED), "--gamma 0.9 --budget 500 --runs 40"),
        (Glie(), "-p chain --budget 500 --runs 40"),
        pytest.param(Mbie(), "--budget 5000 --runs 100", marks=slow),
        pytest.param(Mbie(**TUNED), "-p six-arms --gamma 0.95 --runs 100", marks=slow),
        pytest.param(Mbie(**TUNED), "-p deep-sea:size=6 --budget 2000 --runs 100", marks=slow),
        pytest.param(Glie(), "-p chain --budget 5000 --runs 200", marks=slow),
        pytest.param(Glie(), "-p grid --budget 3000 --runs 200", marks=slow),
    ],
)
def test_planning_when_a_count_has_grown_matches_planning_at_every_step(
    learner, options, monkeypatch
):
    spec = experiment(f"-a {learner.name} {options}")
    setting = spec.kind.setting(spec.problem, learner)
    lazy = scored(learner, spec.problem, setting, spec.kind.runs)
    monkeypatch.setattr(type(learner), "growth", 0)
    plain = scored(learner, spec.problem, setting, spec.kind.runs)
    assert alike(lazy.regret, plain.regret) and alike(lazy.gathered, plain.gathered)
