"""Confidence sets and posteriors, and the limits that come from them."""

import math

import numpy as np
import pytest
from scipy import special, stats

from bandit_tui.arrays import stream
from bandit_tui.mdp.confidence import Sets
from bandit_tui.mdp.learners.bayesian_vpi import information_value
from bandit_tui.mdp.learners.interval_halting import certify
from bandit_tui.mdp.memory import Experience
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.planning import solve
from bandit_tui.mdp.posterior import draw_rewards, draw_transitions
from bandit_tui.mdp.worlds.random_mdp import RandomMdp
from bandit_tui.mdp.worlds.riverswim import RiverSwim
from tests.helpers import agents
from tests.mdp.helpers import certain, near, policy_values, solved


@pytest.mark.parametrize("seed", range(6))
def test_the_kl_limit_is_sound_and_tight(seed):
    rng, seen = stream(seed), Experience.empty((3, 1, 3), 1)
    seen.counts[:, 0, :, 0] = [rng.multinomial(n, rng.dirichlet([0.5] * 3)) for n in (2, 30, 10**4)]
    seen.tries = seen.counts.sum(axis=2)
    sets, values = Sets(seen, 0.05), rng.random(3)
    highest = sets.highest(values[:, None]).ravel()
    # Every point of a set lies between its centre and the simplex's rim.
    along = np.linspace(0, 1, 1500)
    rim = np.vstack([np.roll(np.c_[along, 1 - along, 0 * along], k, axis=1) for k in range(3)])
    for counts, radius, found in zip(
        seen.counts[:, 0, :, 0], sets.radius.ravel(), highest, strict=True
    ):
        p = counts / counts.sum()
        mixture = stats.dirichlet_multinomial.logpmf(counts, [1 / 3] * 3, counts.sum())
        ratio = stats.multinomial.logpmf(counts, counts.sum(), p) - mixture
        assert radius * counts.sum() == pytest.approx(math.log(6 / 0.05) + ratio)
        reach = np.zeros((len(rim), 1))
        for bit in 0.5 ** np.arange(1, 30):
            inside = special.rel_entr(p, p + (reach + bit) * (rim - p)).sum(axis=1) <= radius
            reach[inside] += bit
        best = ((p + reach * (rim - p)) @ values).max()
        assert best - 1e-12 <= found <= best + 2e-4


def test_the_limits_hold_on_many_random_worlds():
    rng, broken, tighter = stream(0), 0, 0
    for draw in range(100):
        states, horizon = 1 + draw % 6, 1 + draw % 7
        model = RandomMdp(states=states, actions=2 + draw % 2, successors=3, draw=draw).model
        tries = rng.integers(0, 10 ** (1 + draw % 5), (*model.reward.shape, 4))
        counts = rng.multinomial(tries, model.chain.probability[:, :, None]).swapaxes(2, 3)
        earned = rng.binomial(tries, model.reward[..., None])
        seen = Experience(1.0 * counts, 1.0 * tries, 1.0 * earned, model.chain.successor)
        bold, careful, loss = certify(Sets(seen, 0.05), horizon)
        best = solved(model, Objective(horizon)).values
        own = np.transpose([policy_values(model, careful.policy[:, :, r]) for r in range(4)])
        excess = np.max([careful.values - own, best - bold.values, best - own - loss], axis=(0, 1))
        broken += (excess > 1e-12).sum()
        assert (loss <= bold.values - careful.values + 1e-12).all()
        tighter += (loss < 0.9 * (bold.values - careful.values)).any()
    # Up to 20 of these 400 may be broken, but the sets have room to spare.
    assert broken == 0 and tighter > 50


def test_robust_values_fall_as_radii_grow_from_value_iteration():
    model = RiverSwim().model
    sets = [Sets(certain(model, samples), 0.05) for samples in (1e12, 1e4, 100)]
    lows = [certify(s, 20).pessimistic.values for s in sets]
    assert lows[0] == pytest.approx(solved(model, Objective(20)).values, abs=1e-4)
    assert (np.diff(lows, axis=0) < 0).all()


def test_the_robust_bound_holds_and_rises_with_the_log():
    means = []
    for budget in (200_000, 1_000_000, 3_000_000):
        (found,) = agents(f"-a robust --budget {budget} --runs 2")
        means.append(np.mean([run["certified"] for run in found["runs"]]))
    assert means == sorted(means) and means[-1] > 0.13
    assert all(run["improves"] for run in found["runs"])
    (found,) = agents("-a robust -p chain --budget 300 --horizon 5 --delta 0.3 --runs 60")
    assert (
        found["failures"]["failed"] == sum(r["value"] < r["certified"] for r in found["runs"]) <= 18
    )
    assert any(run["promised"] > run["value"] for run in found["runs"])


def draw_models(seen, rng):
    return draw_transitions(seen, rng), draw_rewards(seen, rng)


def test_the_posterior_is_the_prior_plus_the_counts():
    seen = certain(RiverSwim().model, 3)
    models, reward = draw_models(seen.only(np.zeros(3000, int)), stream(0))
    assert near(np.moveaxis(models.probability, -1, 0), (seen.dense_counts()[..., 0] + 1 / 6) / 4)
    assert near(np.moveaxis(reward, -1, 0), (seen.earned[..., 0] + 1) / 5)


def test_a_point_mass_posterior_is_value_iteration():
    model = RandomMdp().model
    drawn = solve(*draw_models(certain(model, 1e13), stream(0)), Objective(6))
    plan = solved(model, Objective(6))
    assert drawn.values == pytest.approx(plan.values, abs=1e-5)
    assert np.array_equal(drawn.policy, plan.policy)


def test_the_value_of_information():
    samples = np.array([[4.0, 0], [0, 3], [1, 1]])[None, :, :, None]
    assert information_value(samples).ravel().tolist() == [0.75, 0.5, 0]
    assert not information_value(samples[:, :, [0, 0]]).any()
