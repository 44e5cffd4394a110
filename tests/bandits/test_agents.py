"""Small cases worked out on paper, and checks that every registered agent must pass."""

import math

import numpy as np
import pytest
from scipy import optimize, special

from bandit_tui.arrays import argmax, sample, softmax, stream
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.agents.discounted_ucb import DiscountedUcb
from bandit_tui.bandits.agents.epsilon_greedy import DecayingEpsilon, EpsilonGreedy
from bandit_tui.bandits.agents.exp3 import Exp3
from bandit_tui.bandits.agents.gittins import gittins_index
from bandit_tui.bandits.agents.gradient import Gradient
from bandit_tui.bandits.agents.greedy import Greedy
from bandit_tui.bandits.agents.imed import Imed
from bandit_tui.bandits.agents.kl_ucb import KlUcb
from bandit_tui.bandits.agents.moss import Moss
from bandit_tui.bandits.agents.sliding_window_ucb import SlidingWindowUcb
from bandit_tui.bandits.agents.softmax import Softmax
from bandit_tui.bandits.agents.thompson import Thompson
from bandit_tui.bandits.agents.ucb import Ucb
from bandit_tui.bandits.problems.bernoulli import Bernoulli
from bandit_tui.bandits.problems.gaussian import Gaussian
from bandit_tui.bandits.rewards import Bounded, Normal, kl_upper
from bandit_tui.bandits.theory import lai_robbins
from bandit_tui.experiments import catalog
from tests.helpers import User, agents, taught

AGENTS = catalog.members(Agent)


def test_ties_are_broken_evenly():
    m = taught(Greedy(), [], arms=3, runs=9000)
    assert np.bincount(Greedy().choose(m)) == pytest.approx([3000] * 3, abs=200)


@pytest.mark.parametrize("runs", [1, 7, 500])
@pytest.mark.parametrize("arms", [1, 2, 255, 256, 257, 1000])
def test_argmax_picks_the_tied_row_that_the_dice_name(arms, runs):
    rng = stream(arms)
    scores, dice = rng.integers(0, 3, (arms, runs)).astype(float), rng.random(runs)
    scores[:, 0] = 1
    tied = [np.flatnonzero(column == column.max()) for column in scores.T]
    expected = [rows[int(u * len(rows))] for rows, u in zip(tied, dice, strict=True)]
    assert argmax(scores, dice).tolist() == expected


def test_exploration_reaches_every_arm_the_greedy_one_included():
    agent = EpsilonGreedy(epsilon=1)
    m = taught(agent, [(1, 1)], arms=3, runs=9000)
    assert np.bincount(agent.choose(m)) == pytest.approx([3000] * 3, abs=200)


def test_arms_rank_by_mean_not_sum():
    assert Greedy().choose(taught(Greedy(), [(0, 0.2)] * 10 + [(1, 0.9)], arms=2)) == [1]


@pytest.mark.parametrize(
    ("update", "estimate"), [("average", 2.0), ("constant", 3.25), ("unbiased", 7 / 3)]
)
def test_updates(update, estimate):
    m = taught(Greedy(initial=6, update=update, alpha=0.5), [(0, 1), (0, 3)], arms=2)
    assert m.estimate[:, 0] == pytest.approx([estimate, 6])


@pytest.mark.parametrize("update", ["average", "constant", "unbiased"])
def test_trying_each_arm_removes_the_initial_estimate(update):
    agent = f"-a greedy:try_each=true,update={update}"
    low, high = agents(f"{agent},initial=-9 {agent},initial=9 --runs 50 --steps 50")
    assert low["curves"] == high["curves"]
    (exact,) = agents(f"{agent} -p gaussian:means=[0,1,3],noise=0 --runs 900 --steps 9")
    assert exact["regret"] == {"mean": 5, "se": 0}
    assert exact["curves"]["optimal"][:3] == pytest.approx([1 / 3] * 3, abs=0.06)


def test_equal_bernoulli_records_tie_exactly():
    rewards = stream(1).integers(0, 2, 301)
    pulls = [(0, r) for r in rewards] + [(1, r) for r in sorted(rewards)]
    m = taught(Greedy(), pulls, arms=2, rewards=Bounded(binary=True))
    assert m.estimate[0] == m.estimate[1] == rewards.mean()


def test_ucb1_index():
    agent = Ucb(c=math.sqrt(2))
    m = taught(agent, [(1, 0.3)] * 10 + [(0, 0.6)] * 90, arms=2)
    m.t = 100
    assert agent.index(m)[:, 0] == pytest.approx([0.9199, 1.2597], abs=1e-4)


def test_softmax_does_not_overflow():
    chances = softmax(np.array([[1000.0], [999.0]]))
    assert chances[:, 0] == pytest.approx([0.7311, 0.2689], abs=1e-4)


def test_sampling_inverts_the_distribution():
    chances = np.repeat([[0.2], [0.0], [0.8]], 4, axis=1)
    assert sample(chances, np.array([0, 0.19, 0.2, 0.999])).tolist() == [0, 0, 2, 2]


def test_gradient_baseline_includes_this_step():
    agent = Gradient(alpha=0.5)
    m = taught(agent, [], arms=2)
    for m.t, reward in ((1, 1.0), (2, 3.0)):
        agent.choose(m)
        agent.learn(m, np.array([reward]))
    assert m.preference[:, 0] == pytest.approx([0.25, -0.25])


def test_kl_bounds():
    mean, level = np.array([0.5]), np.array([math.log(100) / 10])
    assert Bounded().lower(mean, level) == pytest.approx(0.1121, abs=1e-4)
    assert Bounded().upper(mean, level) == pytest.approx(0.8879, abs=1e-4)


@pytest.mark.parametrize("p", [0, 1e-6, 0.03, 0.5, 0.9, 0.999])
@pytest.mark.parametrize("level", [1e-9, 1e-5, 0.01, 0.7, 9])
def test_kl_upper_matches_a_root_finder(p, level):
    def excess(q):
        return special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q) - level

    top = 1 - 1e-15
    root = optimize.brentq(excess, p, top, xtol=1e-15) if excess(top) > 0 else 1
    assert kl_upper(np.array([p]), np.array([level])) == pytest.approx(root, abs=1e-9)


@pytest.mark.parametrize("problem", ["bernoulli", "bernoulli:means=[0,0,1,1,0.5]"])
def test_kl_ucb_screening_changes_no_choice(problem, monkeypatch):
    options = f"-p {problem} -a kl-ucb --runs 200 --steps 300"
    screened = agents(options)
    monkeypatch.setattr(KlUcb, "choose", Agent.choose)
    assert agents(options) == screened


def test_thompson_has_a_gaussian_posterior_on_gaussian_arms():
    m = taught(Thompson(), [(0, 2)], arms=2, runs=40_000, rewards=Normal(1, (0, 1)))
    draws = Thompson().index(m)
    assert draws.mean(axis=1) == pytest.approx([1, 0], abs=0.02)
    assert draws.var(axis=1) == pytest.approx([0.5, 1], abs=0.03)


def test_thompson_is_not_misled_by_fixed_means_far_from_zero():
    (found,) = agents("-p gaussian:means=[100,101] -a thompson --runs 200")
    assert found["optimal"]["mean"] > 0.95


def test_the_even_split_is_even():
    (found,) = agents("-p gaussian:means=[0,1,3] -a uniform --runs 50 --steps 30")
    assert found["regret"] == {"mean": 10 * 3 + 10 * 2, "se": 0}


@pytest.mark.parametrize("name", [name for name in AGENTS if name != "uniform"])
def test_every_agent_learns_and_repeats(name):
    agent = "greedy:initial=1" if name == "greedy" else name
    options = f"-p bernoulli:means=[0.1,0.9,0.2] -a {agent} --runs 60 --steps 600"
    (found,) = agents(options)
    assert np.mean(found["curves"]["optimal"][-100:]) > 0.7
    assert agents(options) == [found]


def _limits():
    for name, agent in AGENTS.items():
        yield name
        for key, spec in agent.params.items():
            if spec.numeric:
                low = spec.low if spec.above is None else spec.above + 1e-12
                high = spec.high if spec.below is None else spec.below - 1e-12
                extra = ",update=unbiased" if key == "alpha" and "update" in agent.params else ""
                yield from (f"{name}:{key}={value}{extra}" for value in (low, high))


@pytest.mark.parametrize("agent", list(_limits()))
def test_every_agent_is_finite_at_its_limits(agent, cli):
    problems = ["bernoulli:arms=1", "bernoulli:means=[0,1,1]", "gaussian:noise=0,spread=0"]
    for problem in [*problems, "gaussian:mean=1e12,noise=1e12,drift=1e12"]:
        status, out, errors = cli(f"run --json --runs 3 --steps 40 -a {agent} -p {problem}")
        refused = (problem.startswith("gaussian") or "prior_" in agent) and "needs" in errors
        assert refused or (status == 0 and '"mean": null' not in out), errors


def test_exp3_mixes_and_weighs():
    agent = Exp3(gamma=0.3)
    m = taught(agent, [], arms=3)
    m.log_weight[:, 0] = np.log([8, 1, 1])
    agent.choose(m)
    assert m.chances[:, 0] == pytest.approx([0.66, 0.17, 0.17])
    agent.learn(m, np.array([0.5]))
    assert np.exp(m.log_weight[0]) == pytest.approx(8 * math.exp(0.3 * 0.5 / 0.66 / 3))


def test_softmax_agent():
    agent = Softmax(temperature=0.5)
    m = taught(agent, [(0, 500), (1, 499.5)], arms=2, runs=9000)
    assert np.bincount(agent.choose(m)) / 9000 == pytest.approx([0.7311, 0.2689], abs=0.02)


def test_decaying_epsilon():
    agent = DecayingEpsilon(scale=3)
    m = taught(agent, [(0, 1)] * 19, arms=2, runs=9000)
    assert agent.choose(m).mean() == pytest.approx(3 * 2 / 20 / 2, abs=0.015)


def test_explore_then_commit_never_changes_its_mind():
    problem = "gaussian:means=[0,1,0],noise=0,changes=[{after=12,means=[0,-5,1]}]"
    (found,) = agents(f"-a explore-then-commit:pulls=4 -p {problem} --runs 9 --steps 20")
    assert found["regret"] == {"mean": 8 + 8 * 6, "se": 0}


def test_moss_index():
    m = taught(Moss(), [(0, 0.5)] * 5 + [(1, 0.2)] * 600, arms=2)
    assert Moss().index(m)[:, 0] == pytest.approx([0.5 + math.sqrt(math.log(100) / 5), 0.2])


def test_imed_index():
    m = taught(Imed(), [(0, 0.5)] * 20 + [(1, 0.25)] * 4, arms=2)
    assert -Imed().index(m)[:, 0] == pytest.approx([math.log(20), 4 * 0.130812 + math.log(4)])


def test_the_window_forgets():
    agent = SlidingWindowUcb(window=3, xi=0.5)
    m = taught(agent, [(2, 1), (0, 1), (0, 0.4), (1, 0), (0, 0.2)], arms=3)
    bonus = math.sqrt(0.5 * math.log(3))
    assert agent.index(m)[:, 0] == pytest.approx([0.3 + bonus / 2**0.5, bonus, math.inf])


def test_discounting_touches_every_arm():
    agent = DiscountedUcb(discount=0.5, xi=0.5)
    m = taught(agent, [(0, 1), (1, 0), (1, 1), (1, 0)], arms=2)
    assert m.count[:, 0].tolist() == [0.125, 1.75]
    expected = np.array([1, 0.5 / 1.75]) + 2 * np.sqrt(
        0.5 * math.log(1.875) / np.array([0.125, 1.75])
    )
    assert agent.index(m)[:, 0] == pytest.approx(expected)


def test_published_gittins_indices():
    found = gittins_index(0.9, np.array([0.0, 1]), np.zeros(2))
    assert found == pytest.approx([0.7029, 0.5001], abs=5e-5)
    assert gittins_index(0, np.array([3.0, 400]), np.array([1.0, 100])) == pytest.approx(
        [0.4, 101 / 402]
    )


@pytest.mark.parametrize(("pulls", "successes"), [(7, 7), (40, 3), (131, 0), (150, 90), (300, 180)])
def test_gittins_indices_match_bisection(pulls, successes):
    def edge(sure, depth=150):
        worth = np.zeros(depth + 1)
        for more in range(depth - 1, -1, -1):
            mean = (successes + 1 + np.arange(more + 1)) / (pulls + 2 + more)
            going_on = mean - sure + 0.9 * (mean * worth[1:] + (1 - mean) * worth[:-1])
            worth = np.maximum(going_on, 0)
        return going_on[0]

    found = gittins_index(0.9, np.array([float(pulls)]), np.array([float(successes)]))
    assert found == pytest.approx(optimize.brentq(edge, 0, 1), abs=1e-4)


def test_the_lai_robbins_rate():
    assert lai_robbins(Gaussian(means=[0, 1, 1, 0.5], noise=2), 0) == pytest.approx(8 / 1 + 8 / 0.5)
    assert lai_robbins(Bernoulli(means=[0.25, 0.5]), 0) == pytest.approx(0.25 / 0.130812)
    assert math.isnan(lai_robbins(Gaussian(), 0))
    assert "Lai-Robbins" in User("-p bernoulli:means=[0.2,0.5] --runs 5").press("m").text
