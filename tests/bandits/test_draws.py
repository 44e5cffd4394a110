"""The Beta sampler, against scipy's distribution."""

import numpy as np
import pytest
from scipy import stats

from bandit_tui.arrays import stream
from bandit_tui.bandits.draws import FEW_DRAWS, beta

PAIRS = [
    (1, 1),
    (1, 2),
    (1.01, 3.7),
    (2, 98),
    (30.5, 12.25),
    (0.5, 0.5),
    (0.01, 40),
    (7, 0.7),
    (1, 1e7),
    (1e7, 1),
    (1e7, 1e7),
    (3e15, 1e15),
]


@pytest.mark.parametrize("runs", [50_010, pytest.param(2_000_000, marks=pytest.mark.slow)])
def test_each_arm_follows_its_own_beta_distribution_into_both_tails(runs):
    a, b = np.array(PAIRS).T[:, :, None].repeat(runs // 10, axis=2)
    rng = stream(0)
    draws = np.hstack([beta(rng, a, b, a.shape) for _ in range(10)])
    tails = np.array([1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4])
    levels = np.concatenate([tails, [0.5], 1 - tails[::-1]])
    for pair, row in zip(PAIRS, draws, strict=True):
        exact = stats.beta(*pair)
        if min(pair) > 1e12:
            exact = stats.norm(exact.mean(), exact.std())
        edges = exact.ppf(levels)
        # Where the quantile is too small for a float, there is nothing to count.
        kept = edges > 1e-300
        below = np.sort(row).searchsorted(edges[kept])
        low, high = stats.binom.interval(1 - 1e-5, len(row), levels[kept])
        assert ((low <= below) & (below <= high)).all(), pair


def test_draws_are_independent_across_steps_arms_and_runs():
    sizes = np.full((2, 20_000), 3.0)
    draws = beta(stream(1), sizes, sizes, (2, *sizes.shape)).reshape(8, -1)
    for values in (draws, (draws - 0.5) ** 2):
        assert np.corrcoef(values) == pytest.approx(np.eye(8), abs=0.04)


@pytest.mark.parametrize("size", [0.01, 1.0, 1e300])
def test_extreme_priors_give_draws_from_0_to_1(size):
    sizes = np.full(FEW_DRAWS + 1, size)
    draws = beta(stream(2), sizes, sizes, sizes.shape)
    assert ((draws >= 0) & (draws <= 1)).all()
    assert draws.mean() == pytest.approx(0.5, abs=0.05)
