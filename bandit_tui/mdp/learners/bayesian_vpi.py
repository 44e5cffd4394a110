import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.posterior import Bayesian
from bandit_tui.params import param


def information_value(values: Floats) -> Floats:
    """For samples of Q shaped (..., model, state, action), what learning each Q would gain."""
    mean = values.mean(axis=-3, keepdims=True)
    ranked = np.sort(mean, axis=-1)
    first, second = ranked[..., -1:], ranked[..., -2:][..., :1]
    leads = np.arange(values.shape[-1]) == mean.argmax(axis=-1, keepdims=True)
    return np.asarray(np.maximum(np.where(leads, second - values, values - first), 0).mean(axis=-3))


class BayesianVpi(Bayesian, name="bayesian-vpi"):
    """Adds to each action's mean value what learning its true value would gain.

    Every T steps it solves some models drawn from its posterior. With q1 >= q2 the two best mean
    values, the leader's gain is the mean of max(q2 - Q, 0), and another's of max(Q - q1, 0). It
    never halts. Dearden, Friedman and Andre (1999).
    """

    samples: int = param(20, low=2, high=1000, help="Models drawn from the posterior for each plan")

    @property
    def models(self) -> int:
        return self.samples

    def decide(self, values: Floats) -> Ints:
        policy: Ints = (values.mean(axis=1) + information_value(values)).argmax(axis=2)
        return policy
