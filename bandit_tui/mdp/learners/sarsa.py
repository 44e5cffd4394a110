from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.learners.q_learning import QLearning, QMemory
from bandit_tui.mdp.memory import Step


def sarsa_update(q: Floats, step: Step, next_q: Floats, alpha: float, gamma: float) -> Floats:
    """The new Q(s, a) after one transition. `q` is Q(s, a), and `next_q` is Q(s', a')."""
    target = step.reward + gamma * np.where(step.done, 0.0, next_q)
    return q + alpha * (target - q)


class Sarsa(QLearning, name="sarsa"):
    """Like Q-learning, but learns the value of the action that it really takes next.

    Q(s, a) += alpha (r + discount Q(s', a') - Q(s, a)). Its own exploration is part of what it
    values, so it keeps away from cliffs. Rummery and Niranjan (1994); Sutton and Barto (2018),
    section 6.4.
    """

    short: ClassVar[str] = "SARSA"

    def start(self, m: QMemory) -> None:
        super().start(m)
        m.next_action = m.action

    def act(self, m: QMemory) -> Ints:
        if not m.fresh.any():
            return m.next_action
        return np.where(m.fresh, super().act(m), m.next_action)

    def learn(self, m: QMemory, step: Step) -> None:
        # The next action a' is drawn now, with luck of its own, and `act` then takes it.
        m.coin, m.dice = m.rng.random((2, m.runs))
        choices = m.options(m.q, step.next_state)
        m.next_action = m.explore(m.best(choices), self.epsilon)
        q, next_q = m.taken(m.q), choices[m.next_action, m.run]
        m.store(m.q, sarsa_update(q, step, next_q, self.alpha, m.discount))
