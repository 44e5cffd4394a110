import numpy as np
import pytest
from scipy import optimize, special

from bandit_tui.pac.stopping import ArmSample, evidence, evidence_at_most, grid_for, threshold
from tests.helpers import agents


def least_by_scipy(grid, counts, means, epsilon, gaussian):
    tilts = grid.tilts[:, 0]

    def factor(n, mean, x, tilts):
        cumulant = tilts * x + tilts**2 / 8 if gaussian else np.log(1 - x + x * np.exp(tilts))
        return special.logsumexp(n * (tilts * mean - cumulant) + grid.log_weights[:, 0])

    def product(x):
        above = factor(counts[0], means[0], x, tilts)
        return above + factor(counts[1], means[1], x + epsilon, -tilts)

    ends = (-500, 500) if gaussian else (0, 1 - epsilon)
    found = optimize.minimize_scalar(product, bounds=ends, options={"xatol": 1e-12})
    return min(found.fun, *map(product, ends))


@pytest.mark.parametrize("gaussian", [False, True])
@pytest.mark.parametrize("epsilon", [0, 0.1])
def test_the_evidence_is_just_below_the_true_minimum(gaussian, epsilon):
    rng, grid = np.random.default_rng(0), grid_for(epsilon)
    counts = np.round(10 ** rng.uniform(0, 6, (2, 15)))
    means = np.sort(rng.choice([0, 0.02, 0.03, 0.5, 0.51, 1], (2, 15)), axis=0)[::-1]
    span = np.ones(15) if gaussian else None
    pair = [ArmSample(n, mean, span) for n, mean in zip(counts, means, strict=True)]
    cases = zip(counts.T, means.T, strict=True)
    least = np.array([least_by_scipy(grid, *case, epsilon, gaussian) for case in cases])
    found = evidence(grid, *pair, epsilon)
    assert np.exp(grid.log_weights).sum() == pytest.approx(1)
    assert (found <= least + 1e-7).all() and found == pytest.approx(least, rel=2e-3, abs=2e-3)
    assert (evidence_at_most(grid, *pair, epsilon) >= found).all()


@pytest.mark.parametrize("epsilon", [0, 0.1])
def test_a_much_pulled_gaussian_leader_can_win(epsilon):
    leader, rival = (ArmSample(*np.array([[n], [mean], [1.0]])) for n, mean in ((1e9, 1), (20, 0)))
    assert evidence(grid_for(epsilon), leader, rival, epsilon) > threshold(2, 0.05)


@pytest.mark.parametrize("ratio", [1, 1000, 0.001])
def test_lopsided_gaussian_counts_keep_the_promise(ratio):
    # The rival is better by epsilon, and the rule is tried 25 times in each of 200 runs.
    rng = np.random.default_rng(1)
    pair = []
    for mean, share in ((0, max(ratio, 1)), (0.1, max(1 / ratio, 1))):
        pulls = np.ceil(1.3 ** np.arange(25))[:, None] * np.full(200, share)
        totals = rng.normal(mean * pulls, np.sqrt(pulls) / 2).cumsum(axis=0).ravel()
        n = pulls.cumsum(axis=0).ravel()
        pair.append(ArmSample(n, totals / n, np.ones_like(n)))
    wrong = evidence(grid_for(0.1), *pair, 0.1) > threshold(2, 0.3)
    assert wrong.reshape(25, 200).any(axis=0).mean() <= 0.3


def test_track_and_stop_aims_at_its_own_epsilon():
    (found,) = agents(
        "-a track-and-stop -p bernoulli:means=[0.5,0.5,0.45,0.45,0.4] --runs 20 --epsilon 0.1"
    )
    assert found["samples"]["mean"] < 3500


@pytest.mark.slow
@pytest.mark.parametrize("method", ["eb-tc", "track-and-stop"])
@pytest.mark.parametrize(
    "problem", ["bernoulli:means=[0.5,0.399]", "gaussian:means=[0,0.101,-5],noise=0.5"]
)
def test_failures_stay_within_a_large_delta(method, problem):
    (found,) = agents(f"-a {method} -p {problem} --delta 0.3 --runs 2000")
    assert all(run["halted"] for run in found["runs"])
    assert 0 < found["failures"]["failed"] <= 0.3 * 2000
