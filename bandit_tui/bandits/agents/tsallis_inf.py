import math

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Belief, Chances
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.rewards import Bounded, Rewards
from bandit_tui.errors import InputError

# Enough for five digits, even among 10,000 arms.
_NEWTON_STEPS = 6


class TsallisInfMemory(Memory):
    # Each arm's estimated total loss, had it been pulled at every step.
    loss: Floats
    received: int = 0


class TsallisInf(Agent[TsallisInfMemory], name="tsallis-inf"):
    """Draws arms by their losses, and does well against both chance and an adversary.

    With rewards rescaled to 0 to 1, a pull with chance p adds (1 - r) / p to the arm's loss L. Each
    arm's chance is 4 / (eta (L - x))^2, where eta = 2 / sqrt t and x makes the chances sum to 1.
    Zimmert and Seldin (2021), with importance-weighted losses.
    """

    memory_type = TsallisInfMemory
    short = "Tsallis-INF"
    score = "chance"

    def choose(self, m: TsallisInfMemory) -> Ints:
        m.chances = tsallis_chances(m.loss, m.t)
        return m.sample(m.chances)

    def learn(self, m: TsallisInfMemory, reward: Floats) -> None:
        assert isinstance(m.rewards, Bounded)
        m.add(m.loss, (1 - m.rewards.unit(reward)) / m.pulled(m.chances))
        m.received += 1

    def start(self, m: TsallisInfMemory) -> None:
        m.loss = m.table()

    def tries_each(self, m: TsallisInfMemory) -> int:
        return 0

    def check(self, rewards: Rewards) -> None:
        if not isinstance(rewards, Bounded):
            raise InputError("it needs bounded rewards; use bernoulli, adversary or a table")

    def shown_belief(self, m: TsallisInfMemory, run: int, scores: Floats) -> Belief:
        assert isinstance(m.rewards, Bounded)
        # The losses, as the reward per step that they stand for.
        estimates = m.rewards.high - m.rewards.span * m.loss[:, run] / max(m.received, 1)
        return Chances(estimates, scores)


def tsallis_chances(losses: Floats, t: int) -> Floats:
    """t / (L - x)^2 for each arm's loss L, with the x at which each run's chances sum to 1."""
    # Each chance is 1 / distance^2. Starting the leader's at 1 keeps Newton's method on one side.
    distance = (losses - losses.min(axis=0)) / math.sqrt(t) + 1
    for _ in range(_NEWTON_STEPS):
        # It solves total^(-1/2) = 1, which is nearly straight in x.
        inverse = 1 / distance
        chances = inverse * inverse
        total = chances.sum(axis=0)
        distance += total * (np.sqrt(total) - 1) / (chances * inverse).sum(axis=0)
    chances = 1 / (distance * distance)
    return np.asarray(chances / chances.sum(axis=0))
