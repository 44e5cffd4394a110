"""What a learner has seen."""

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.model import Chain


class Experience:
    """How often each outcome came, and what it earned in all, shaped like a Chain's table."""

    def __init__(self, shape: tuple[int, ...], successor: Ints | None = None) -> None:
        self.counts, self.earned = np.zeros(shape), np.zeros(shape)
        # The samples of each (state, action).
        self.tries = np.zeros(shape[:2])
        self.successor = successor

    def estimate(self) -> tuple[Chain, Floats]:
        """The plain model: frequencies and mean rewards. What is untried pays 0 and ends."""
        tries = np.maximum(self.tries, 1)
        return Chain(self.counts / tries[:, :, None], self.successor), self.earned.sum(
            axis=2
        ) / tries
