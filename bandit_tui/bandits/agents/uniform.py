from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.memory import Memory


class Uniform(Agent, name="uniform"):
    """Shares the pulls evenly among the arms, whatever they pay: an A/B test that never ends.

    Each round pulls every arm once, in a random order, so no arm is ever two pulls ahead.
    """

    short = "even split"
    score = "estimate"

    def tries_each(self, m: Memory) -> int:
        return m.steps
