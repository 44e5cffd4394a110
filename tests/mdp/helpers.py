"""Runs MDP methods on models that a test builds itself."""

import math
from functools import reduce

import numpy as np

from bandit_tui.experiments.mdp.record import MdpRuns
from bandit_tui.experiments.mdp.task import score
from bandit_tui.mdp.building import build
from bandit_tui.mdp.memory import Experience
from bandit_tui.mdp.method import Batch, Setting
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.planning import Models, solve
from bandit_tui.mdp.world import World
from bandit_tui.pac.search import Goal

HORIZON, DISCOUNT = Objective(4), Objective(None, 0.8)


def world_of(transitions, rewards, start=0, terminal=None):
    class Built(World):
        def build(self):
            return build(np.array(transitions, float), np.array(rewards, float), start, terminal)

    return Built()


def tangle(terminal):
    """Five states, two starts and rewards outside 0 to 1. The last state may be terminal."""
    rng = np.random.default_rng(1)
    transitions, rewards = rng.dirichlet([0.7] * 5, (5, 2)), rng.uniform(-2, 3, (5, 2, 5))
    ends = np.array([False, False, False, False, terminal])
    return world_of(transitions, rewards, np.array([0.7, 0.3, 0, 0, 0]), ends)


def setting_of(world, objective, episodic=False, epsilon=0.1, delta=0.05, budget=1e15):
    chain = world.model.chain
    return Setting(chain.states, chain.actions, objective, Goal(epsilon, delta, budget), episodic)


def finished(method, world, setting, runs, group=0):
    runner = method.runner(world, setting, Batch(0, group, runs))
    while not runner.done:
        runner.advance()
    return runner


def scored(method, world, setting, runs):
    size = 1 if method.group_size(world, setting) == 1 else runs
    runners = [finished(method, world, setting, size, g) for g in range(math.ceil(runs / size))]
    return reduce(MdpRuns.join, [score(method, world, setting, r.conclusion()) for r in runners])


def solved(model, objective, reward=None):
    """The learners' planner on the true model, as one run."""
    reward = model.scaled(model.reward) if reward is None else reward
    models = Models(model.chain.probability[..., None], model.chain.successor)
    return solve(models, reward[..., None], objective)


def certain(model, samples):
    """The experience of one run that shows the model's exact frequencies."""
    counts = model.chain.probability[..., None] * samples
    tries = counts.sum(axis=2)
    earned = tries * model.scaled(model.reward)[..., None]
    return Experience(counts, tries, earned, model.chain.successor)


def policy_values(model, policy):
    """A T-step policy's values from 0 to 1, by plain backward induction."""
    chance, reward = model.chain.dense(), model.scaled(model.reward)
    states, returns = np.arange(len(chance)), np.zeros(len(chance))
    for actions in policy:
        returns = (reward + chance @ returns)[states, actions]
    return returns / len(policy)


def near(values, expected):
    """Whether the mean over the first axis is within 4.5 standard errors."""
    error = values.std(axis=0) / math.sqrt(len(values))
    return np.all(abs(values.mean(axis=0) - expected) <= 4.5 * error + 1e-9)


def assert_alike(leapt, stepped):
    """Each column has the same mean and the same spread, within 4.5 standard errors."""
    leapt, stepped = np.array(leapt, float), np.array(stepped, float)
    centre = stepped.mean(axis=0)
    for a, b in ((leapt, stepped), ((leapt - centre) ** 2, (stepped - centre) ** 2)):
        error = np.sqrt(a.var(axis=0) / len(a) + b.var(axis=0) / len(b))
        assert np.all(abs(a.mean(axis=0) - b.mean(axis=0)) <= 4.5 * error + 1e-9)
