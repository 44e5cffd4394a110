import math

from bandit_tui.pac.schedule import FixedBudget, Round
from bandit_tui.pac.search import Goal


class SuccessiveRejects(FixedBudget, name="successive-rejects"):
    """Spends a fixed budget in lengthening phases, and drops the worst arm after each.

    With g = 1/2 + 1/2 + 1/3 + ... + 1/n, k survivors are brought to ceil((budget - n) / (g k))
    pulls each. Audibert, Bubeck and Munos (2010).
    """

    fresh = False

    def rounds(self, arms: int, goal: Goal, span: float) -> list[Round]:
        g = 1 / 2 + sum(1 / i for i in range(2, arms + 1))
        rounds: list[Round] = []
        reached = 0
        for k in range(arms, 1, -1):
            target = math.ceil((goal.budget - arms) / (g * k))
            if target > reached:
                rounds.append(Round(k, target - reached, k - 1))
            else:
                # A phase that adds no pulls only lengthens the one before.
                rounds[-1] = rounds[-1]._replace(keep=k - 1)
            reached = target
        return rounds

    def least_budget(self, arms: int) -> int:
        return arms + 1
