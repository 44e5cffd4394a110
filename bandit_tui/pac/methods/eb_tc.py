import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.pac.evidence import Likelihood
from bandit_tui.pac.search import Search

# A quota for every pair would take gigabytes; past this many arms, leaders share theirs.
_LEADERS = 16


class EbTc(Likelihood, name="eb-tc"):
    """Pulls the leader or its nearest challenger. The recommended default.

    The challenger c minimises (m_b - m_c + epsilon) / sqrt(1/N_b + 1/N_c), with 0.02 of the range
    in place of an epsilon of 0, and gets the share N_b / (N_b + N_c) of that pair's pulls. It stops
    on a likelihood ratio. Jourdan, Degenne and Kaufmann (2023).
    """

    def start(self, s: Search) -> None:
        s.owed = np.zeros((min(s.arms, _LEADERS), *s.count.shape))

    def request(self, s: Search) -> Floats:
        slack = s.goal.epsilon or 0.02 * s.rewards.span
        lead, pulls = s.at(s.mean, s.leader), s.at(s.count, s.leader)
        cost = (lead - s.mean + slack) / np.sqrt(1 / pulls + 1 / s.count)
        challenger = s.best(s.rivals(-cost, -np.inf))
        pair = s.leader % _LEADERS, challenger, np.arange(len(pulls))
        owed = s.owed[pair] + s.batch * pulls / (pulls + s.at(s.count, challenger))
        s.owed[pair] = owed - s.batch * (owed >= 0)
        return s.ask(np.where(owed >= 0, challenger, s.leader))
