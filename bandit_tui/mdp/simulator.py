"""A generative model: it samples any state and action on demand, and counts every call."""

import numpy as np

from bandit_tui.arrays import Floats, Ints, Rng
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import World


class Sampler:
    """A learner's only access to a world."""

    def __init__(self, world: World, rng: Rng) -> None:
        self._world, self._rng = world, rng
        self.states, self.actions, self.outcomes = self._model.chain.chance.shape
        self.start = self.state = int(rng.choice(self.states, p=self._model.start))
        self.samples = 0

    @property
    def _model(self) -> Mdp:
        return self._world.model

    def locate(self, state: int) -> int:
        """The world's own state for the one that the learner sees."""
        return state

    def shrink(self, values: Floats) -> Floats:
        """Values of the world's own states, for the states that the learner sees."""
        return values

    def lift(self, policy: Ints) -> Ints:
        """A learner's policy, on the world's own states."""
        return policy


class Simulator(Sampler):
    def sample(self, state: Ints, action: Ints, times: Ints | int) -> tuple[Floats, Ints, Ints]:
        """Sample each (state, action) `times` times, in one draw however large that is.

        Gives each row's total reward, its possible next states, and how often each came.
        """
        model = self._model
        counts = self._rng.multinomial(times, model.chain.chance[state, action])
        self.samples += int(counts.sum())
        table = model.chain.successor
        following = np.arange(self.states) if table is None else table[state, action]
        earned = (counts * model.paid[state, action]).sum(axis=1)
        return earned, np.broadcast_to(following, counts.shape), counts
