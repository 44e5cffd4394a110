import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Belief, Evidence, learned
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.rewards import Bounded


class Imed(Agent, name="imed"):
    """Pulls the arm with the least evidence against its being the best.

    The lowest N KL(Q, best Q) + ln N, with KL as in kl-ucb. Honda and Takemura (2015).
    """

    short = "IMED"
    score = "evidence"

    def index(self, m: Memory) -> Floats:
        kl = m.rewards.divergence(m.estimate, m.estimate.max(axis=0))
        # Negated, since the highest index is pulled.
        return -(m.count * kl + np.log(m.count))

    def shown_belief(self, m: Memory, run: int, scores: Floats) -> Belief:
        estimates, evidence = learned(m, run), -scores
        if isinstance(m.rewards, Bounded) and estimates.max() >= m.rewards.high:
            # Any lower reward rules out a mean at the very top, where `divergence` is only large.
            evidence[estimates < estimates.max()] = np.inf
        return Evidence(estimates, evidence)
