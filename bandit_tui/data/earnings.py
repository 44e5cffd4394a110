"""What a bandit would have earned over a test of a file's size, however large that is."""

import numpy as np

from bandit_tui.arrays import Floats, stream, sum_by

MOST_ARMS = 50
_RUNS, _DRAWS = 200, 10
# It looks at its rewards whenever they have grown by this share.
_GROWTH = 0.1


def bandit_regret(means: Floats, deviation: float, samples: float) -> float:
    """The mean regret of Thompson sampling on normal rewards of a known standard deviation.

    A batch's rewards are drawn as one sum, so the time grows with the logarithm of the samples.
    """
    rng, shape = stream(0), (len(means), _RUNS)
    pulls, taken = np.ones(shape), float(len(means))
    totals = rng.normal(means[:, None], deviation, shape)
    while taken < samples:
        batch = min(max(taken * _GROWTH, _DRAWS), samples - taken)
        draws = rng.normal(totals / pulls, deviation / np.sqrt(pulls), (_DRAWS, *shape))
        chosen = draws.argmax(axis=1) * _RUNS + np.arange(_RUNS)
        more = sum_by(chosen, np.full(chosen.shape, batch / _DRAWS), shape)
        totals += rng.normal(more * means[:, None], deviation * np.sqrt(more))
        pulls, taken = pulls + more, taken + batch
    return float((means.max() - means) @ pulls.mean(axis=1))
