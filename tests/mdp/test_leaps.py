"""A leap has the distribution of plain stepping, which is simulated here one step at a time."""

import random

import numpy as np
import pytest

from bandit_tui.arrays import stream
from bandit_tui.mdp.leaping import Leaper, Position
from bandit_tui.mdp.learners.mdp_bandit import MdpBandit
from bandit_tui.mdp.learners.r_max import RMax
from bandit_tui.mdp.method import Batch
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.model_based import LeapingWalk
from bandit_tui.mdp.truth import truth_of
from bandit_tui.mdp.worlds.grid import GridWorld
from bandit_tui.mdp.worlds.random_mdp import RandomMdp
from bandit_tui.mdp.worlds.riverswim import RiverSwim
from tests.mdp.helpers import DISCOUNT, HORIZON, assert_alike, finished, setting_of, tangle

RUNS = 2000


def step_plainly(model, setting, policy, stop, left, allowed):
    """For each run: the counts of (s, a, s'), the regret, the episodes, and where it ended."""
    rng, (horizon, gamma) = random.Random(0), setting.objective
    phases, chance, start = horizon or 1, model.chain.dense().tolist(), model.start.tolist()
    gaps, policy = truth_of(model, setting.objective).gaps.tolist(), policy.tolist()
    states, first_left = range(setting.states), left
    for _ in range(RUNS):
        counts = np.zeros((setting.states, 2, setting.states))
        state, left, regret, episodes, blocks, steps = 1, first_left, 0, 0, 0, 0
        while blocks < max(allowed // phases, 1) and steps < allowed and state != stop:
            action = int(rng.random() >= policy[left - 1][state][0])
            (following,) = rng.choices(states, chance[state][action])
            counts[state, action, following] += 1
            regret += gaps[left - 1][state][action]
            state, left, steps = following, left - 1, steps + 1
            timed_out = left == 0 if horizon else rng.random() >= gamma
            if setting.episodic and (timed_out or model.terminal[state]):
                state, left, episodes = rng.choices(states, start)[0], 0, episodes + 1
            if left == 0:
                left, blocks = phases, blocks + 1
        yield counts, regret, episodes, state, left


CASES = {
    "unbroken": {},
    "without random actions": {"noise": 0},
    "few successors": {"world": RandomMdp(states=6, actions=2, successors=2)},
    "with a stop": {"stop": 3},
    "cut short": {"allowed": 3},
    "cut short with a stop": {"allowed": 2, "stop": 3},
    "from mid-block": {"left": 2},
    "from mid-block with a stop": {"left": 3, "stop": 3},
    "discounted": {"objective": DISCOUNT},
    "discounted with a stop": {"objective": DISCOUNT, "stop": 3},
    "episodes": {"episodic": True},
    "from mid-episode": {"episodic": True, "left": 2},
    "an episode cut short": {"episodic": True, "left": 3, "allowed": 2},
    "an episode that just fits": {"episodic": True, "left": 2, "allowed": 2},
    "episodes with a stop": {"episodic": True, "left": 2, "stop": 3},
    "episodes with a stop at a start": {"episodic": True, "stop": 0},
    "geometric episodes": {"episodic": True, "objective": DISCOUNT},
}


@pytest.mark.parametrize("name", CASES)
def test_a_leap_matches_plain_stepping(name):
    case = CASES[name]
    episodic, objective = case.get("episodic", False), case.get("objective", HORIZON)
    world, stop = case.get("world") or tangle(episodic), case.get("stop")
    left, allowed = case.get("left", objective.phases), case.get("allowed", 22)
    model, setting = world.model, setting_of(world, objective, episodic)
    states, noise = setting.states, case.get("noise", 0.4)
    policy = np.eye(2)[stream(2).integers(2, size=(objective.phases, states))]
    policy = (1 - noise) * policy + noise / 2

    stops = np.tile(np.arange(states) == stop, (RUNS, 1))
    policies, gaps = policy[:, None].repeat(RUNS, axis=1), truth_of(model, objective).gaps
    at = Position(*(np.full(RUNS, value) for value in (1, left, 1e9, float(allowed))))
    leap = Leaper(model, setting, gaps, policies, stops, stream(3)).leap(at)
    leapt = np.einsum("rsak,sakn->rsan", leap.counts, np.eye(states)[model.chain.next_states])

    plain = zip(*step_plainly(model, setting, policy, stop, left, allowed), strict=True)
    counts, regret, episodes, state, left = map(np.array, plain)
    assert_alike(leapt, counts)
    assert_alike(leapt.sum(axis=(1, 2, 3)), counts.sum(axis=(1, 2, 3)))
    assert_alike(leap.regret, regret)
    assert_alike(leap.episodes, episodes)
    if allowed > objective.phases:
        assert_alike(leap.left, left)
    if not episodic:
        # One unbroken path: every state is left as often as it is entered, but for the two ends.
        flow = leapt.sum(axis=(1, 2)) - leapt.sum(axis=(2, 3))
        assert (flow == np.eye(states)[leap.state] - np.eye(states)[1]).all()
    # After an episode that the budget cut short, no step follows.
    if name != "an episode cut short":
        assert_alike(np.eye(states)[leap.state], np.eye(states)[state])


@pytest.mark.parametrize("episodic", [False, True])
@pytest.mark.parametrize("objective", [HORIZON, DISCOUNT])
def test_a_leaping_run_ends_at_its_budget_or_its_halt(monkeypatch, objective, episodic):
    monkeypatch.setattr(LeapingWalk, "_leaping_pays", lambda walk: True)
    world = tangle(episodic)
    halts = 0
    for budget in (1, 43, 67, 102):
        setting = setting_of(world, objective, episodic, epsilon=0.6, budget=budget)
        walk = finished(RMax(m=4), world, setting, 200)
        end, halts = walk.conclusion(), halts + walk.halted.sum()
        assert (end.samples <= budget).all() and (end.samples[~end.halted] == budget).all()
        if episodic:
            assert (walk.settled()[:2].all(axis=0) == end.halted).all()
        else:
            assert walk.settled()[end.state, walk.m.run][end.halted].all()
    assert 0 < halts < 800


def test_r_max_steps_while_leaps_would_be_cut_short_and_leaps_afterwards():
    world = GridWorld(map="S......./" + "......../" * 6 + ".......G")
    setting = setting_of(world, Objective(40, 1.0), episodic=True, budget=10**9)
    m = finished(RMax(m=20, halt=False), world, setting, 1).m
    assert m.leapt and m.frozen.all()
    # Steps make states known one at a time, where a leap would often make several known at once.
    assert m.plans == 1 + setting.states


@pytest.mark.parametrize("world", [RiverSwim(), RandomMdp(states=45, actions=2)])
@pytest.mark.parametrize("budget", [3001, 10**9 + 1])
def test_a_walk_is_one_unbroken_path_with_the_worlds_frequencies(world, budget):
    setting, method = setting_of(world, HORIZON, budget=budget), RMax(m=10**12, halt=False)
    walk = finished(method, world, setting, 1)
    counts, ends = walk.m.seen.dense_counts()[..., 0], np.eye(setting.states)
    flow = counts.sum(axis=(0, 1)) - counts.sum(axis=(1, 2))
    assert flow.tolist() == (ends[walk.m.state[0]] - ends[0]).tolist()
    assert counts.sum() == walk.conclusion().samples[0] == budget
    expected = world.model.chain.dense() * walk.m.seen.tries
    assert np.all(abs(counts - expected) <= 5 * np.sqrt(expected) + (expected > 0))
    assert counts[:, 0].sum() == pytest.approx(budget / 2, rel=0.08)


def test_rollouts_drawn_in_one_go_sum_as_those_drawn_one_by_one():
    world = tangle(False)
    simulation = MdpBandit().runner(world, setting_of(world, HORIZON), Batch(0, 0, 1))
    while simulation.left < 4:
        simulation.advance()
    first, ones = np.zeros(RUNS, int), np.ones(RUNS, int)
    one_by_one = sum(simulation._pull(first, first, ones) for _ in range(7))
    assert_alike(simulation._pull(first, first, 7 * ones), one_by_one)
