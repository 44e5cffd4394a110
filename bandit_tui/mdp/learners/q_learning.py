from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.learner import Learner
from bandit_tui.mdp.memory import Step, WalkMemory
from bandit_tui.mdp.method import Situation
from bandit_tui.pac.why import Why
from bandit_tui.params import param


def q_learning_update(q: Floats, step: Step, next_q: Floats, alpha: float, gamma: float) -> Floats:
    """The new Q(s, a) after one transition. `q` is Q(s, a), and `next_q` is Q(s', .) by action."""
    target = step.reward + gamma * np.where(step.done, 0.0, next_q.max(axis=0))
    return q + alpha * (target - q)


class QMemory(WalkMemory):
    q: Floats
    discount: float
    # By (state, action, run): which of several equally good actions its policy names.
    tie_breaks: Floats
    # For SARSA: the action that each run has drawn for its next step.
    next_action: Ints


class QLearning(Learner[QMemory], name="q-learning"):
    """Moves Q towards the reward plus the best next Q, and explores by epsilon-greedy.

    Q(s, a) += alpha (r + discount max Q(s', .) - Q(s, a)), with Q = 0 at a terminal state. It keeps
    no model and never halts. Watkins (1989); Sutton and Barto (2018), section 6.5.
    """

    short: ClassVar[str] = "Q-learning"
    memory_type: ClassVar[type[WalkMemory]] = QMemory

    epsilon: float = param(0.1, low=0, high=1, help="The chance of taking an action at random")
    alpha: float = param(0.1, above=0, high=1, help="The step size")
    initial: float = param(0.0, step=1, help="Every Q at the start, in the world's units")
    discount: float | None = param(
        None, low=0, high=1, step=0.01, start=0.95, help="Left out: gamma, or 1 - 1 / horizon"
    )

    def start(self, m: QMemory) -> None:
        m.q, m.tie_breaks = m.table(self.initial), m.rng.random(m.seen.tries.shape)
        m.q[~m.allowed] = -np.inf
        m.discount = (
            1 - 1 / m.setting.objective.effective_horizon
            if self.discount is None
            else self.discount
        )

    def act(self, m: QMemory) -> Ints:
        greedy = m.best(m.options(m.q, m.state))
        return m.explore(greedy, self.epsilon)

    def learn(self, m: QMemory, step: Step) -> None:
        q, next_q = m.taken(m.q), m.options(m.q, step.next_state)
        m.store(m.q, q_learning_update(q, step, next_q, self.alpha, m.discount))

    def policy(self, m: QMemory) -> Ints:
        return np.broadcast_to(
            _greedy(m.q, m.tie_breaks), (m.setting.objective.phases, *m.gap.shape)
        )

    def first_actions(self, m: QMemory, run: int) -> Ints:
        return _greedy(m.q[:, :, run], m.tie_breaks[:, :, run])

    def why(self, at: Situation) -> Why:
        move = "It takes the action with the highest Q-value"
        if self.epsilon:
            move += f", or {100 * self.epsilon:.3g}% of the time a random one"
        return Why(f"{move}.", super().why(at).stop)

    def estimate(self, m: QMemory, run: int) -> Floats:
        per_step = m.q[:, :, run].max(axis=1) / m.setting.objective.effective_horizon
        return np.asarray((per_step - m.low) / (m.high - m.low))


def _greedy(q: Floats, tie_breaks: Floats) -> Ints:
    return np.asarray(np.where(q == q.max(axis=1, keepdims=True), tie_breaks, -1).argmax(axis=1))
