import math

from bandit_tui.pac.schedule import Round, Schedule, halvings, whole
from bandit_tui.pac.search import Goal


class MedianElimination(Schedule, name="median-elimination"):
    """Drops the worse half of the arms in each round.

    From e = epsilon / 4 and d = delta / 2, each survivor gets (4 / e^2) ln(3 / d) fresh pulls;
    then e shrinks by a quarter and d by half. Exactly the larger half stays, since dropping only
    arms below the median never ends on ties. Even-Dar, Mannor and Mansour (2002), with the
    constants of Wiewiora (2004), section 6.
    """

    def rounds(self, arms: int, goal: Goal, span: float) -> list[Round]:
        rounds, e, d = [], goal.epsilon / 4, goal.delta / 2
        for k in halvings(arms):
            rounds.append(
                Round(k, whole(4 * (span / e) ** 2 * math.log(3 / d)), (k + 1) // 2, e, d)
            )
            e, d = 3 * e / 4, d / 2
        return rounds
