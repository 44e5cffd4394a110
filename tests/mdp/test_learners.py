"""Each learner against its paper's rule, written out for one run with plain loops."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from bandit_tui.mdp.building import build
from bandit_tui.mdp.learners.q_learning import QLearning, q_learning_update
from bandit_tui.mdp.learners.r_max import RMax
from bandit_tui.mdp.learners.sarsa import Sarsa, sarsa_update
from bandit_tui.mdp.learners.ucb_q import UcbQ
from bandit_tui.mdp.learners.ucbvi import Ucbvi
from bandit_tui.mdp.learners.ucrl2 import Ucrl2
from bandit_tui.mdp.memory import Step
from bandit_tui.mdp.method import Batch, Setting
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.world import World
from bandit_tui.pac.search import Goal
from tests.mdp.helpers import finished, setting_of, world_of

S, A, H, STEPS, DELTA, RUNS = 4, 2, 5, 400, 0.05, 3


class Small(World):
    """Rewards run from -1 to 1, and the last state is terminal."""

    def build(self):
        moves = np.random.default_rng(0).dirichlet([3, 3, 3, 1], (S, A))
        rewards = np.array([[-1, 0.2], [0.5, -0.3], [1, 0.1], [0, 0]])
        return build(moves, rewards, 0, np.arange(S) == S - 1)


def start(learner, objective=Objective(H), episodic=True):  # noqa: B008
    setting = Setting(S, A, objective, Goal(0.1, DELTA, STEPS), episodic)
    return learner.runner(Small(), setting, Batch(0, 0, RUNS))


def walked(learner):
    """The memory at the end, and the last run's (left, state, action, reward, next, done)."""
    walk, steps = start(learner), []

    def learn(m, step):
        steps.append([column[-1].item() for column in (m.left, m.state, m.action, *step)])
        learner.learn(m, step)

    walk.stepper.walk(Small().model, learner.act, learn, STEPS)
    return walk.m, steps


def test_one_update_as_worked_on_paper():
    # The same transition in two runs, of which the second ends its episode.
    step = Step(np.array([1.0, 1.0]), np.array([0, 0]), np.array([False, True]))
    q, next_q = np.array([2.0, 2.0]), np.array([[4.0, 4.0], [10.0, 10.0]])
    assert q_learning_update(q, step, next_q, alpha=0.1, gamma=0.5) == pytest.approx([2.4, 1.9])
    assert sarsa_update(q, step, next_q[0], alpha=0.1, gamma=0.5) == pytest.approx([2.1, 1.9])


def test_r_max_as_worked_on_paper():
    # Action 0 stays, and pays 0.5 in state 0. Action 1 crosses over, and pays 1 from state 1.
    world = world_of([[[1, 0], [0, 1]], [[0, 1], [1, 0]]], [[0.5, 0], [0, 1]])
    learner = RMax(m=2)
    m = learner.runner(world, setting_of(world, Objective(4)), Batch(0, 0, 1)).m
    m.seen.tries[0], m.seen.earned[0, 0] = 2, 1
    m.seen.counts[0, :, :, 0] = 2 * world.model.chain.probability[0]
    learner.pause(m)
    # Crossing to the unknown promises 0 + 1 + 1 + 1, where staying brings 4 x 0.5.
    assert m.plan[-1, 0, 0] == 1
    assert (m.upper[0, 0], m.lower[0, 0]) == pytest.approx((0.75, 0), abs=1e-9)
    walk = finished(learner, world, setting_of(world, Objective(4)), 1)
    assert walk.halted.all() and walk.m.upper[:, 0] == pytest.approx([0.5, 0.625])


def test_q_learning_follows_sutton_and_barto():
    m, steps = walked(QLearning(alpha=0.3, discount=0.9, initial=2))
    q = np.full((S, A), 2.0)
    for _, state, action, reward, after, done in steps:
        later = 0 if done else max(q[after])
        q[state, action] += 0.3 * (reward + 0.9 * later - q[state, action])
    assert m.q[..., -1] == pytest.approx(q)


def test_sarsa_learns_from_the_action_that_it_then_takes():
    learner = Sarsa(epsilon=0.5, alpha=0.3, discount=0.9)
    walk, checked, expected = start(learner), 0, None

    def learn(m, step):
        nonlocal checked, expected
        if expected is not None and not m.fresh[0]:
            before, state, action, reward, learnt = expected
            error = reward + 0.9 * before[m.state[0], m.action[0]] - before[state, action]
            assert learnt == pytest.approx(before[state, action] + 0.3 * error)
            checked += 1
        before = m.q[..., 0].copy()
        learner.learn(m, step)
        expected = before, m.state[0], m.action[0], step.reward[0], m.taken(m.q)[0]

    walk.stepper.walk(Small().model, learner.act, learn, STEPS)
    assert checked > STEPS / 2


def test_ucb_q_follows_jin_and_others():
    m, steps = walked(UcbQ(scale=0.01))
    q, visits = defaultdict(dict), Counter()
    for left, state, action in np.ndindex(H + 1, S, A):
        q[left, state][action] = left
    for left, state, action, reward, after, done in steps:
        assert q[left, state][action] == pytest.approx(max(q[left, state].values()))
        visits[left, state, action] += 1
        n = visits[left, state, action]
        bonus = 0.01 * math.sqrt(H**3 * math.log(S * A * STEPS / DELTA) / n)
        later = (left - 1) / 2 if done else min(left - 1, max(q[left - 1, after].values()))
        alpha = (H + 1) / (H + n)
        target = (reward + 1) / 2 + later + bonus
        q[left, state][action] = (1 - alpha) * q[left, state][action] + alpha * target
    for left, state, action in np.ndindex(H + 1, S, A):
        assert m.q[left, state, action, -1] == pytest.approx(q[left, state][action])


def planned(learner, objective=Objective(H), episodic=True):  # noqa: B008
    """The memory after a plan from fixed counts, with those counts' frequencies and means."""
    m, rng = start(learner, objective, episodic).m, np.random.default_rng(1)
    counts, means = rng.integers(1, 30, (S, A, S)), rng.random((S, A)) / 2
    tries = counts.sum(axis=2)
    learner.start(m)
    m.seen.counts[:], m.seen.tries[:] = counts[..., None], tries[..., None]
    m.seen.earned[:], m.steps[:] = (means * tries)[..., None], 99
    learner.replan(m, m.run)
    return m, tries, counts / tries[..., None], means


def test_ucbvi_follows_azar_and_others():
    m, tries, moves, means = planned(Ucbvi(scale=0.003))
    bonus = 0.003 * 7 * H * math.log(5 * S * A * STEPS / DELTA) / np.sqrt(tries)
    values = np.zeros(S)
    for row in range(H):
        q = np.minimum(H, means + moves @ values + bonus)
        values = q.max(axis=1)
        assert list(m.answer[row, :, 0]) == list(q.argmax(axis=1))
    assert m.values[:, 0] * H == pytest.approx(values)


def inner_maximum(chances, radius, values):
    """Figure 2 of Jaksch, Ortner and Auer."""
    chances, order = chances.copy(), list(np.argsort(-values))
    chances[order[0]] = min(1, chances[order[0]] + radius / 2)
    while chances.sum() > 1 + 1e-12:
        worst = order.pop()
        chances[worst] = max(0, 1 - (chances.sum() - chances[worst]))
    return chances @ values


def test_ucrl2_finds_the_gain_of_extended_value_iteration():
    m, tries, moves, means = planned(Ucrl2(scale=0.05), Objective(None), episodic=False)
    richest = means + 0.05 * np.sqrt(7 * math.log(2 * S * A * 100 / DELTA) / (2 * tries))
    radius = 0.05 * np.sqrt(14 * S * math.log(2 * A * 100 / DELTA) / tries)
    values, q = np.zeros(S), np.zeros((S, A))
    for _ in range(50):
        for pair in np.ndindex(S, A):
            q[pair] = richest[pair] + inner_maximum(moves[pair], radius[pair], values)
        gains, values = q.max(axis=1) - values, q.max(axis=1)
    assert m.values[:, 0] == pytest.approx(gains, abs=1e-5)
    assert list(m.answer[0, :, 0]) == list(q.argmax(axis=1))


@pytest.mark.parametrize("objective", [Objective(H), Objective(None, 0.7)])
def test_ucrl2_follows_jaksch_and_others(objective):
    m, tries, moves, means = planned(Ucrl2(scale=0.2), objective)
    richest = means + 0.2 * np.sqrt(7 * math.log(2 * S * A * 100 / DELTA) / (2 * tries))
    radius = 0.2 * np.sqrt(14 * S * math.log(2 * A * 100 / DELTA) / tries)
    values, q = np.zeros(S), np.zeros((S, A))
    for _ in range(objective.horizon or 80):
        for pair in np.ndindex(S, A):
            later = inner_maximum(moves[pair], radius[pair], values)
            q[pair] = richest[pair] + objective.gamma * later
        values = q.max(axis=1)
    assert m.values[:, 0] * objective.effective_horizon == pytest.approx(values)
    assert list(m.answer[-1, :, 0]) == list(q.argmax(axis=1))
