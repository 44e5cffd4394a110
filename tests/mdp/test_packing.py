"""Plans in a packed model are those of the dense one."""

import numpy as np
import pytest

from bandit_tui.arrays import stream
from bandit_tui.mdp.confidence import Sets, optimistic_plan
from bandit_tui.mdp.memory import Experience
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.planning import solve

STATES, RUNS = 200, 2
OBJECTIVES = [Objective(4), Objective(None, 0.9)]


def sampled(most):
    """Counts of up to `most` samples of each pair, and none of some."""
    rng = stream(0)
    tries = (rng.random((STATES, 2, RUNS)) ** 6 * most).astype(int)
    counts = np.moveaxis(rng.multinomial(tries, np.full(STATES, 1 / STATES)), 3, 2)
    return Experience(counts.astype(float), tries * 1.0, tries * rng.random(tries.shape), None)


@pytest.mark.parametrize("most", [0, 5, 300])
def test_packing_keeps_every_count(most):
    seen = sampled(most)
    packed = seen.packed()
    assert packed.counts.shape[2] == max(1, seen.counts.any(axis=3).sum(axis=2).max())
    assert np.array_equal(packed.dense_counts(), seen.counts)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_best_values_are_the_same(objective):
    models, reward = sampled(8).estimate()
    assert models.packed().probability.shape[2] < 20
    dense = solve(models, reward, objective).values
    assert solve(models.packed(), reward, objective).values == pytest.approx(dense, abs=1e-10)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_optimistic_values_are_the_same(objective):
    seen = sampled(300)
    radius, guess = 0.5 / np.sqrt(seen.tries + 1), np.zeros((STATES, RUNS))
    dense, packed = (
        optimistic_plan(*counts.estimate(), radius, objective, guess).values
        for counts in (seen, seen.packed())
    )
    assert packed == pytest.approx(dense, abs=1e-8)


def test_confidence_limits_are_the_same():
    seen, values = sampled(3000), stream(1).random((3, STATES, RUNS))
    assert len(seen.packed().estimate()[0].bands()) > 3
    dense = Sets(seen, 0.05).highest(values)
    assert Sets(seen.packed(), 0.05).highest(values) == pytest.approx(dense, abs=1e-10)
