"""Thompson's priors, and its posterior on rewards other than 0 and 1."""

import numpy as np
import pytest
from scipy import stats

import bandit_tui
from bandit_tui.bandits.agents.thompson import Thompson
from bandit_tui.bandits.beliefs import BetaPosterior
from bandit_tui.bandits.rewards import Bounded, Normal
from bandit_tui.errors import InputError
from tests.helpers import taught


def belief(agent, rewards_paid, rewards):
    m = taught(agent, [(0, reward) for reward in rewards_paid], arms=2, rewards=rewards)
    return agent.shown_belief(m, 0, np.zeros(2))


def test_a_prior_of_successes_and_failures():
    found = belief(Thompson(successes=2, failures=98), [1, 0, 0], Bounded(binary=True))
    assert (found.wins.tolist(), found.losses.tolist()) == ([3, 2], [100, 98])


def test_a_gaussian_prior():
    found = belief(Thompson(prior_mean=10, prior_spread=2), [15], Normal(1))
    assert found.estimates == pytest.approx([14, 10]) and found.sds == pytest.approx([0.8**0.5, 2])


@pytest.mark.parametrize(
    ("prior", "problem"), [("successes", "gaussian"), ("prior_mean", "bernoulli")]
)
def test_a_prior_of_the_wrong_sort_is_refused(prior, problem):
    with pytest.raises(InputError, match="give this prior as"):
        bandit_tui.run(agents=[f"thompson:{prior}=2"], problem=problem)


def test_the_posterior_is_as_wide_as_the_standard_error():
    paid = np.random.default_rng(0).lognormal(3, 1, 2000)
    found = belief(Thompson(), paid, Bounded(0, paid.max()))
    assert found.estimates[0] == pytest.approx(paid.mean(), rel=0.01)
    assert found.sds[0] == pytest.approx(stats.sem(paid), rel=0.05)


@pytest.mark.parametrize("low", [0, -50])
def test_an_arm_that_has_paid_only_zeros_may_still_be_good(low):
    # An arm that pays 100 once in fifty pulls has a mean of 2, and often starts like this.
    found = belief(Thompson(), [0] * 50, Bounded(low, 100))
    assert found.cdf(np.array([2.0]), [0]).item() < 0.8


def test_skewed_revenue_is_not_turned_into_coin_flips(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "revenue.csv"
    rows = rng.lognormal([3, 3.5], 1, (3000, 2))
    np.savetxt(path, rows, "%.2f", ",", header="A,B", comments="")
    both, problem = ["thompson", "thompson:model=coins"], {"type": "table", "path": str(path)}
    auto, coins = bandit_tui.run(agents=both, problem=problem, runs=60, steps=1000).agents
    assert 1.5 * auto.regret.mean < coins.regret.mean


@pytest.mark.parametrize(("wins", "losses"), [(0.5, 0.5), (0.2, 9.8)])
def test_a_prior_with_a_pole_is_drawn_right(wins, losses):
    points = np.array([0.01, 0.1, 0.4])
    found = BetaPosterior.of(np.array([wins]), np.array([losses]), np.zeros(1)).cdf(points, [0])
    assert found[0] == pytest.approx(stats.beta.cdf(points, wins, losses), abs=0.003)


def test_the_posterior_has_the_moments_of_the_bayesian_bootstrap():
    paid = [3, 4, 4, 9, 1]
    found = belief(Thompson(), paid, Bounded(-2, 20))
    means = np.random.default_rng(0).dirichlet(np.ones(7), 200_000) @ [*paid, -2, 20]
    assert (found.estimates[0], found.sds[0]) == pytest.approx((means.mean(), means.std()), 0.01)


def test_rewards_of_two_values_have_the_exact_posterior():
    found = belief(Thompson(), [50, 0, 0, 0], Bounded(0, 50))
    assert (found.wins[0], found.losses[0]) == pytest.approx((2, 4))
