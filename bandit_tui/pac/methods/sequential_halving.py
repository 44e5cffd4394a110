from bandit_tui.pac.schedule import FixedBudget, Round, halvings
from bandit_tui.pac.search import Goal


class SequentialHalving(FixedBudget, name="sequential-halving"):
    """Splits a fixed budget evenly over rounds, and drops the worse half after each.

    Over R = ceil(log2 n) rounds, each of k survivors gets floor(budget / (k R)) fresh pulls.
    Karnin, Koren and Somekh (2013).
    """

    def rounds(self, arms: int, goal: Goal, span: float) -> list[Round]:
        sizes = halvings(arms)
        return [Round(k, goal.budget // (k * len(sizes)), (k + 1) // 2) for k in sizes]

    def least_budget(self, arms: int) -> int:
        return arms * len(halvings(arms))
