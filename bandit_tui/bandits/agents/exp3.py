from bandit_tui.arrays import Floats, Ints, softmax
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.rewards import Bounded, Rewards
from bandit_tui.errors import InputError
from bandit_tui.params import param


class Exp3Memory(Memory):
    # Another name for `estimate`, which is the table that Inspect shows.
    log_weight: Floats


class Exp3(Agent[Exp3Memory], name="exp3"):
    """Exponential weights, made for rewards chosen by an adversary.

    With K arms, p = (1 - gamma) w / sum(w) + gamma / K, and the pulled arm's weight is multiplied
    by exp(gamma r / (K p)). Auer, Cesa-Bianchi, Freund and Schapire (2002).
    """

    memory_type = Exp3Memory
    short = "Exp3"
    headline = "gamma"
    score = "chance"
    state = "ln weight"

    gamma: float = param(
        0.1, above=0, high=1, help="The share of pulls spread evenly over the arms"
    )

    def choose(self, m: Exp3Memory) -> Ints:
        m.chances = (1 - self.gamma) * softmax(m.log_weight) + self.gamma / m.arms
        return m.sample(m.chances)

    def learn(self, m: Exp3Memory, reward: Floats) -> None:
        assert isinstance(m.rewards, Bounded)
        chance = m.pulled(m.chances)
        m.add(m.log_weight, self.gamma * m.rewards.unit(reward) / (m.arms * chance))

    def start(self, m: Exp3Memory) -> None:
        m.log_weight = m.estimate

    def tries_each(self, m: Exp3Memory) -> int:
        return 0

    def check(self, rewards: Rewards) -> None:
        if not isinstance(rewards, Bounded):
            raise InputError("it needs bounded rewards; use a bernoulli or table problem")
