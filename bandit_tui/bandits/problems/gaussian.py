import numpy as np

from bandit_tui.arrays import Floats, Ints, Rng
from bandit_tui.bandits.rewards import Normal
from bandit_tui.bandits.testbed import NoisyTestbed


class Gaussian(NoisyTestbed, name="gaussian"):
    """Each reward is the arm's mean plus Gaussian noise.

    The defaults are the ten-armed testbed of Sutton and Barto (2018), section 2.3.
    """

    @property
    def rewards(self) -> Normal:
        equal = self.noises is None or len(set(self.noises)) == 1
        return Normal(self.largest_noise, self.prior, equal)

    def standard_noise(self, rng: Rng, shape: tuple[int, ...]) -> Floats:
        return rng.standard_normal(shape)

    def sums(self, rng: Rng, arm: Ints, mean: Floats, pulls: Ints) -> Floats:
        noise = self._noise_on(arm, self.luck(rng, mean.shape))
        return pulls * self.centred(mean) + np.sqrt(pulls) * noise
