"""The plain-numpy simulation that speeds are stated against."""

import numpy as np


def plain_numpy(epsilons=(0, 0.01, 0.1), runs=2000, steps=1000, arms=10):
    """Epsilon-greedy as most people would vectorise it. Returns the number of pulls."""
    rng = np.random.default_rng(0)
    means = rng.normal(size=(runs, arms))
    best, rows = means.argmax(1), np.arange(runs)
    for epsilon in epsilons:
        q, n = np.zeros((runs, arms)), np.zeros((runs, arms))
        curves = np.empty((steps, 2))
        for t in range(steps):
            arm = np.argmax((q == q.max(1, keepdims=True)) * rng.random((runs, arms)), 1)
            arm = np.where(rng.random(runs) < epsilon, rng.integers(arms, size=runs), arm)
            reward = means[rows, arm] + rng.normal(size=runs)
            n[rows, arm] += 1
            q[rows, arm] += (reward - q[rows, arm]) / n[rows, arm]
            curves[t] = reward.mean(), (arm == best).mean()
    return len(epsilons) * runs * steps
