import math

from bandit_tui.pac.schedule import Round, Schedule, whole
from bandit_tui.pac.search import Goal


class Naive(Schedule, name="naive"):
    """Pulls every arm equally often, and names the best.

    Each of n arms is pulled (2 / epsilon^2) ln(n / delta) times. Even-Dar, Mannor and Mansour
    (2002), with the constants of Wiewiora (2004), section 6.
    """

    def rounds(self, arms: int, goal: Goal, span: float) -> list[Round]:
        pulls = 2 * (span / goal.epsilon) ** 2 * math.log(arms / goal.delta)
        return [Round(arms, whole(pulls), 1, goal.epsilon, goal.delta)]
