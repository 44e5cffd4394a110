"""Normal and Beta draws on whole arrays, in under half the time that numpy takes one by one."""

import math

import numpy as np
from numpy.typing import NDArray

from bandit_tui.arrays import Floats, Rng

Singles = NDArray[np.float32]
# For a smaller table of Betas, numpy's one call is quicker than the many calls here.
FEW_DRAWS = 3000


def uniforms(rng: Rng, count: int) -> Singles:
    """An even number of draws from (0, 1], two from each 64 random bits."""
    draws = rng.bit_generator.random_raw(count // 2).view(np.uint32).astype(np.float32)
    draws += 0.5
    draws *= 2.0**-32
    return draws


def normals(rng: Rng, steps: int, *shape: int) -> Singles:
    """Standard normal draws shaped (steps, *shape), by the method of Box and Muller (1958).

    A step's draws are the same however many steps are drawn at once.
    """
    count = math.prod(shape)
    pairs = (count + 1) // 2
    draws = uniforms(rng, steps * 2 * pairs).reshape(steps, 2, pairs)
    radius = np.log(draws[:, 0])
    radius *= -2
    np.sqrt(radius, out=radius)
    angle = draws[:, 1] * (2 * np.pi)
    np.cos(angle, out=draws[:, 0])
    np.sin(angle, out=draws[:, 1])
    draws *= radius[:, None]
    return draws.reshape(steps, -1)[:, :count].reshape(steps, *shape)


def beta(rng: Rng, a: Floats, b: Floats, shape: tuple[int, ...]) -> Floats:
    """Draws from Beta(a, b), for tables `a` and `b` that broadcast to `shape`."""
    if a.size < FEW_DRAWS:
        return rng.beta(a, b, shape)
    sizes = np.empty((2, *shape))
    sizes[0], sizes[1] = a, b
    # The gamma method needs sizes of at least 1, so numpy draws for any that are smaller.
    small = np.flatnonzero((sizes[0] < 1) | (sizes[1] < 1))
    if len(small) > sizes[0].size / 2:
        return rng.beta(a, b, shape)
    sizes = sizes.reshape(2, -1)
    small_draws = rng.beta(*sizes[:, small])
    sizes[:, small] = 1
    wins, losses = _gamma(rng, sizes.ravel()).reshape(2, -1)
    losses += wins
    wins /= losses
    wins[small] = small_draws
    return np.asarray(wins.reshape(shape))


def _gamma(rng: Rng, sizes: Floats) -> Floats:
    """A draw from Gamma(size) for an even number of sizes, each at least 1.

    Marsaglia and Tsang (2000): with d = size - 1/3, a normal x and y = x / sqrt(9d), the
    proposal d (1 + y)^3 is kept with probability exp(3d (ln(1 + y) - y + y^2/2 - y^3/3)).
    """
    d = sizes - 1 / 3
    (x,) = normals(rng, 1, len(d))
    with np.errstate(over="ignore"):
        y = d.astype(np.float32)
        y *= 9
    np.divide(x, np.sqrt(y, out=y), out=y)
    # In double precision, which a narrow posterior needs.
    root = y.astype(float)
    root += 1
    draws: Floats = root * root
    draws *= root
    draws *= d

    # The chance of rejection is at most (xy)^2 / (12 min(1, 1 + y)), which settles nearly all.
    u = uniforms(rng, len(d))
    x *= y
    x *= x
    room = np.minimum(y, 0)
    room += 1
    room *= u
    room *= 12
    unsure = np.flatnonzero(room <= x)
    z = np.maximum(y[unsure].astype(float), np.nextafter(-1, 0))
    log_chance = 3 * d[unsure] * (np.log1p(z) - z * (1 - z * (1 / 2 - z / 3)))
    rejected = unsure[u[unsure] <= -np.expm1(log_chance)]
    draws[rejected] = rng.standard_gamma(sizes[rejected])
    return draws
