from bandit_tui.arrays import Floats, Rng
from bandit_tui.bandits.rewards import HeavyTailed
from bandit_tui.bandits.testbed import NoisyTestbed
from bandit_tui.params import param


class Student(NoisyTestbed, name="student"):
    """Each reward is the arm's mean plus heavy-tailed noise, from Student's t.

    The noise has a mean only for df above 1, and a variance only for df above 2. Agents made for
    Gaussian arms take its scale for their standard deviation. Best-arm methods refuse it.
    """

    df: float = param(
        3.0,
        above=1,
        step=0.5,
        sweep=(1.2, 1.5, 2, 3, 5, 10, 30),
        help="Degrees of freedom: the fewer, the heavier the tails",
    )

    @property
    def rewards(self) -> HeavyTailed:
        return HeavyTailed(self.largest_noise, self.prior)

    def standard_noise(self, rng: Rng, shape: tuple[int, ...]) -> Floats:
        return rng.standard_t(self.df, shape)
