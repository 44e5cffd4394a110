"""Contextual problems and the linear agents, against exact values and other libraries."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import bandit_tui
from bandit_tui import ContextualBandit, InputError
from bandit_tui.arrays import stream
from bandit_tui.bandits.agents.lin_ucb import LinUcb
from bandit_tui.bandits.draws import normals
from bandit_tui.bandits.engine import Feedback, Player
from bandit_tui.bandits.problems.linear import Linear
from bandit_tui.bandits.random_numbers import CommonRandomNumbers, starting_means
from bandit_tui.bandits.ridge import Ridge
from bandit_tui.experiments.compare.kind import Compare
from tests.helpers import agents, agrees, experiment

# The expected maximum of ten standard normals, times the expected length of x over sqrt(10).
BEST_MEAN = 1.538753 * 0.975350


def test_regret_on_the_linear_problem():
    ucb, thompson, blind = agents("-p linear -a lin-ucb -a lin-thompson -a ucb --runs 200")
    assert agrees(ucb["regret"], 300, 2) and agrees(thompson["regret"], 451, 2)
    assert agrees(blind["regret"], 1000 * BEST_MEAN) and agrees(blind["optimal"], 0.1)
    assert (ucb["verdict"], thompson["verdict"], blind["verdict"]) == ("ahead", "behind", "behind")
    assert set(ucb["arms"]["bias"]) == {None}


def test_lin_ucb_chooses_as_mabwiser_and_pymab_do():
    record = json.loads((Path(__file__).parents[1] / "inputs/lin_ucb_choices.json").read_text())
    contexts, rewards = np.array(record["contexts"]), np.array(record["rewards"])
    agent = LinUcb(alpha=record["alpha"], ridge=record["ridge"])
    player = Player(
        agent, CommonRandomNumbers(Linear(arms=4, features=3), 0, 0, runs=1, steps=len(rewards))
    )
    arms, draw = [], np.zeros(1)
    for step, (x, paid) in enumerate(zip(contexts, rewards, strict=True)):
        choice = player.choose(step + 1, draw, draw, x[:, None])
        if step < 4:
            choice.arm[0] = step
        arms.append(choice.arm.item())
        player.learn(choice, paid[choice.arm])
    assert list(record["choices"].values()) == [arms, arms]


@pytest.mark.parametrize("ridge", [1e-4, 1, 100])
def test_the_updates_agree_with_solving_afresh(ridge):
    rng = np.random.default_rng(0)
    xs, rewards = rng.normal(size=(2000, 4)), 1000 + rng.normal(size=2000)
    # Two features that are always equal leave a direction that only the ridge holds.
    xs[:, 3] = xs[:, 2]
    model = Ridge(arms=2, features=4, runs=1, ridge=ridge)
    for x, reward in zip(xs, rewards, strict=True):
        model.add(np.array([1]), x[:, None], np.array([reward]))
    a, x = ridge * np.eye(4) + xs.T @ xs, xs[0]
    prediction, square = x @ np.linalg.solve(a, xs.T @ rewards), x @ np.linalg.solve(a, x)
    assert np.allclose(model.predictions(x[:, None])[:, 0], [0, prediction])
    assert np.allclose(model.widths(x[:, None])[:, 0] ** 2, [x @ x / ridge, square])


def test_contexts_are_independent_normals_whatever_the_blocks_length():
    draws = normals(stream(0), 50_000, 3)
    assert (normals(stream(0), 7, 3) == draws[:7]).all()
    assert stats.kstest(draws.ravel(), "norm").pvalue > 0.001
    assert np.allclose(np.corrcoef(np.hstack([draws, draws**2]).T), np.eye(6), atol=0.03)


def test_untried_arms_are_chosen_evenly():
    for agent in agents("-p linear:arms=7 -a lin-ucb -a lin-greedy:epsilon=0 --steps 1"):
        assert np.allclose(agent["arms"]["pulls"], 1 / 7, atol=0.035)


def test_a_late_reward_is_fitted_to_its_own_context_across_a_pickle():
    luck = CommonRandomNumbers(Linear(arms=2, features=3, noise=0), 0, 0, runs=3, steps=400)
    player = Player(LinUcb(ridge=1e-4), luck, Feedback(batch=7, delay=20))
    while luck.t < luck.steps:
        player = pickle.loads(pickle.dumps(player))
        player.play(luck.next())
    assert np.allclose(player.memory.model.weights, luck.weights.transpose(2, 0, 1), atol=1e-3)


def test_with_no_context_a_linear_agent_sees_a_constant():
    # The index is n / (n + 1) * mean + 1 / sqrt(n + 1). Arm 0's is 1 until its first pull, and
    # arm 1's is above 1 after its own, so arm 0 is pulled once if it comes first, or else never.
    (agent,) = agents("-p bernoulli:means=[0,1] -a lin-ucb --steps 50")
    assert agrees(agent["regret"], 0.5) and agent["spread"]["worst"] == 1


def test_a_step_stakes_the_range_of_its_own_means():
    block = CommonRandomNumbers(Linear(), 0, 0, runs=5, steps=20).next()
    assert np.allclose(block.stakes, np.ptp(block.means, axis=1).mean(axis=1))
    assert np.allclose(starting_means(Linear(), 0, 0, 5), block.means[0])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-p linear -a eb-tc", "eb-tc: it looks for the one best arm, and on linear"),
        ("-p linear:features=500 -a lin-ucb", "arms times features squared may be 2,000,000"),
    ],
)
def test_what_cannot_be_done_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        experiment(options)


def test_groups_shrink_as_the_features_grow():
    task = Compare().task(Linear(features=100), [LinUcb()], 0, ())
    assert len(pickle.dumps(task)) < 20e6


class Coin(ContextualBandit):
    """The context names the arm that pays."""

    def draw_steps(self, rng, weights, steps, runs):
        heads = rng.random((steps, runs)) < 0.5
        both = np.stack([heads, ~heads], axis=1)
        return both, both

    def pay(self, arm, mean, luck):
        return mean


def test_a_users_problem_runs_and_stakes_its_whole_range():
    result = bandit_tui.run(problem=Coin(), agents=["lin-ucb", "uniform"], runs=50, steps=100)
    assert result[0].regret.mean < 3 and abs(result[1].regret.mean - 50) < 3
    assert (CommonRandomNumbers(Coin(), 0, 0, runs=5, steps=20).next().stakes == 1).all()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda x, means: x, "must return two arrays"),
        (lambda x, means: (x[:, 0], means), r"contexts must be shaped \(steps, features, runs\)"),
        (lambda x, means: (x * np.nan, means), "a context is NaN"),
        (lambda x, means: (x, 2 * means), "it gave 2, outside 0 to 1"),
    ],
)
def test_a_users_faulty_steps_are_named(spoil, words):
    class Faulty(Coin):
        def draw_steps(self, rng, weights, steps, runs):
            return spoil(*super().draw_steps(rng, weights, steps, runs))

    with pytest.raises(InputError, match=f"draw_steps: .*{words}"):
        bandit_tui.run(problem=Faulty(), agents=["lin-ucb"], runs=2, steps=5)
