from typing import Self

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.pac.evidence import Likelihood
from bandit_tui.pac.search import Search
from bandit_tui.pac.why import Why, capital

# A quota for every pair would take gigabytes; past this many arms, leaders share theirs.
_LEADERS = 16


class EbTcSearch(Search):
    def __post_init__(self) -> None:
        super().__post_init__()
        # The pulls that each challenger is owed, shaped (leaders, arms, runs).
        self.owed: Floats = np.zeros((min(self.arms, _LEADERS), self.arms, self.runs))
        self.challenger: Ints = np.zeros(self.runs, np.intp)

    def snapshot(self) -> Self:
        part = super().snapshot()
        # It is by far the largest table, and is never shown.
        part.owed = np.empty((0, self.arms, 1))
        return part


class EbTc(Likelihood[EbTcSearch], name="eb-tc"):
    """Pulls the leader or its nearest challenger. The recommended default.

    The challenger c minimises (m_b - m_c + epsilon) / sqrt(1/N_b + 1/N_c), with 0.02 of the range
    in place of an epsilon of 0, and gets the share N_b / (N_b + N_c) of that pair's pulls. It stops
    on a mixture of likelihood ratios. Jourdan, Degenne and Kaufmann (2023).
    """

    search_type = EbTcSearch

    def request(self, s: EbTcSearch) -> Floats:
        epsilon = s.goal.epsilon or 0.02 * s.rewards.span
        m_b, n_b = s.at(s.mean, s.leader), s.at(s.count, s.leader)
        cost = (m_b - s.mean + epsilon) / np.sqrt(1 / n_b + 1 / s.count)
        s.challenger = s.best(s.rivals(-cost, -np.inf))
        n_c = s.at(s.count, s.challenger)
        # The challenger is owed its share of each of the pair's pulls, and is pulled when due.
        pair = s.leader % _LEADERS, s.challenger, np.arange(s.runs)
        owed = s.owed[pair] + s.batch * n_b / (n_b + n_c)
        due = owed >= 0
        s.owed[pair] = np.where(due, owed - s.batch, owed)
        return s.ask(np.where(due, s.challenger, s.leader))

    # For the screen.

    def why(self, s: EbTcSearch, names: list[str], halted: bool) -> Why:
        leader, challenger = names[s.shown_leader[0]], names[s.challenger[0]]
        pair = f"{capital(leader)} led and {challenger} was its nearest challenger"
        if s.shown_pulls[s.challenger[0], 0]:
            move = f"{pair}, so it pulled {challenger}."
        else:
            move = f"{pair}; it was the leader's turn."
        return Why(move, super().why(s, names, halted).stop)
