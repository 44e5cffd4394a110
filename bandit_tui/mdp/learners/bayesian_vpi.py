import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.mdp.method import Situation
from bandit_tui.mdp.planning import Plan, greedy
from bandit_tui.mdp.posterior import Bayesian, draw_models
from bandit_tui.mdp.replanning import ScheduleMemory
from bandit_tui.pac.why import Why
from bandit_tui.params import param


def information_value(q: Floats) -> Floats:
    """From samples of Q shaped (state, action, sample, run), what learning each Q would gain."""
    mean = q.mean(axis=2)
    leader, first = greedy(mean)
    leads = np.arange(q.shape[1])[:, None] == leader[:, None]
    second = np.where(leads, -np.inf, mean).max(axis=1)
    gains = np.where(leads[:, :, None], second[:, None, None] - q, q - first[:, None, None])
    return np.asarray(np.maximum(gains, 0).mean(axis=2))


class BayesianVpi(Bayesian, name="bayesian-vpi"):
    """Adds to each action's mean value what learning its true value would gain.

    For each plan it solves some models drawn from its posterior. With q1 >= q2 the two best mean
    values, the leader's gain is the mean of max(q2 - Q, 0), and another's of max(Q - q1, 0). It
    never halts. Dearden, Friedman and Andre (1999).
    """

    samples: int = param(20, low=2, high=1000, help="Models drawn from the posterior for each plan")

    @property
    def draws(self) -> int:
        return self.samples

    def decide(self, m: ScheduleMemory) -> Plan:
        horizon, runs = len(m.plan), len(m.live)
        # Each sample is solved as if it were a run of its own.
        models, reward = draw_models(m.seen.only(np.tile(m.live, self.samples)), m.rng)
        policy, later = np.empty((horizon, m.states, runs), np.int16), np.zeros_like(reward[:, 0])
        for row in range(horizon):
            options = reward + models.expect(later)
            later = options.max(axis=1)
            q = options.reshape(m.states, m.actions, self.samples, runs)
            policy[row], _ = greedy(q.mean(axis=2) + information_value(q))
        return Plan(policy, q.mean(axis=2).max(axis=1) / horizon)

    def why(self, at: Situation) -> Why:
        move = "It takes the action with the best mean value plus value of information."
        return Why(move, super().why(at).stop)
