"""What the engine hands to an agent: its own memory, rewards that come late, and contexts."""

import math
import pickle
from collections import deque

import numpy as np
import pytest

import bandit_tui
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.agents.exp3 import Exp3
from bandit_tui.bandits.agents.explore_then_commit import ExploreThenCommit
from bandit_tui.bandits.agents.gradient import Gradient
from bandit_tui.bandits.agents.greedy import Greedy
from bandit_tui.bandits.agents.kl_ucb import KlUcb
from bandit_tui.bandits.agents.sliding_window_ucb import SlidingWindowUcb
from bandit_tui.bandits.agents.thompson import Thompson
from bandit_tui.bandits.agents.ucb import Ucb, UcbMemory
from bandit_tui.bandits.engine import Player
from bandit_tui.bandits.problem import ContextualBandit
from bandit_tui.bandits.problems.bernoulli import Bernoulli
from bandit_tui.bandits.random_numbers import CommonRandomNumbers
from bandit_tui.experiments import catalog


def player_for(agent, arms=2):
    return Player(
        agent, CommonRandomNumbers(Bernoulli(arms=arms), seed=0, group=0, runs=1, steps=100)
    )


def choose(player, t, coin=0.0, dice=0.0):
    return player.choose(t, np.array([coin]), np.array([dice]))


def learn(player, choice, reward):
    player.learn(choice, np.array([float(reward)]))


def play_late(agent, delay, runs=60, steps=600):
    """The arms pulled, shaped (steps, runs), when each reward waits for `delay` more steps."""
    luck = CommonRandomNumbers(
        Bernoulli(means=[0.1, 0.9, 0.2]), seed=0, group=0, runs=runs, steps=steps
    )
    player, waiting, arms = Player(agent, luck), deque(), []
    while luck.t < steps:
        block = luck.next()
        for row, means in enumerate(block.means):
            choice = player.choose(block.first + row, block.coins[row], block.dice[row])
            arms.append(choice.arm)
            reward = luck.problem.pay(choice.arm, means.take(choice.cell), block.noise[row])
            waiting.append((choice, reward))
            if len(waiting) > delay:
                player.learn(*waiting.popleft())
    return np.array(arms)


@pytest.mark.parametrize("name", [name for name in catalog.members(Agent) if name != "uniform"])
def test_every_agent_learns_from_late_rewards(name):
    agent = Greedy(try_each=True) if name == "greedy" else catalog.members(Agent)[name]()
    with np.errstate(divide="raise", invalid="raise"):
        arms = play_late(agent, delay=7)
    assert (arms[-100:] == 1).mean() > 0.7


def test_a_late_reward_goes_to_its_own_arm_and_leaves_the_present_alone():
    player = player_for(Greedy(try_each=True, update="constant", initial=9))
    first, second, third = (choose(player, t) for t in (1, 2, 3))
    assert [choice.arm[0] for choice in (first, second, third)] == [0, 1, 0]
    learn(player, second, 0.25)
    assert (player.memory.t, player.memory.arm[0]) == (3, 0)
    learn(player, first, 1)
    assert player.memory.estimate[:, 0].tolist() == [1, 0.25]


def test_exp3_divides_by_the_chance_at_the_time_of_the_choice():
    player = player_for(Exp3(gamma=0.5))
    first, second = choose(player, 1), choose(player, 2)
    learn(player, first, 1)
    assert choose(player, 3).chances[0] > 0.55
    learn(player, second, 1)
    assert player.memory.log_weight[:, 0].tolist() == [1, 0]


def test_gradient_keeps_its_chances_and_counts_the_rewards_received():
    player = player_for(Gradient(alpha=1))
    first, second, third = (choose(player, t) for t in (1, 2, 3))
    learn(player, third, 1)
    learn(player, first, 3)
    choose(player, 4)
    learn(player, second, 5)
    assert player.memory.baseline.tolist() == [3]
    assert player.memory.preference[:, 0].tolist() == [1.5, -1.5]


def test_thompson_rounds_a_reward_with_the_coin_of_its_own_step():
    player = player_for(Thompson(model="coins"), arms=1)
    first = choose(player, 1, coin=0.1)
    choose(player, 2, coin=0.9)
    learn(player, first, 0.5)
    assert (player.memory.posterior.a.item(), player.memory.posterior.b.item()) == (2, 1)


def test_the_window_holds_the_latest_rewards_received():
    player = player_for(SlidingWindowUcb(window=2), arms=1)
    choices = [choose(player, t) for t in (1, 2, 3)]
    for choice, reward in zip(reversed(choices), [1, 0.5, 0], strict=True):
        learn(player, choice, reward)
    assert (player.memory.count.item(), player.memory.estimate.item()) == (2, 0.25)


def test_explore_then_commit_waits_for_its_evidence():
    player = player_for(ExploreThenCommit(pulls=1))
    first, second, third = (choose(player, t) for t in (1, 2, 3))
    learn(player, first, 0.25)
    assert choose(player, 4).arm == second.arm
    learn(player, second, 0.5)
    committed = choose(player, 5)
    learn(player, third, 1)
    assert player.memory.estimate[:, 0].tolist() == [0.25, 0.5]
    assert committed.arm == choose(player, 6).arm == second.arm


def test_kl_ucb_screening_changes_no_choice_when_rewards_are_late(monkeypatch):
    screened = play_late(KlUcb(), delay=5, runs=200, steps=100)
    monkeypatch.setattr(KlUcb, "choose", Agent.choose)
    assert (play_late(KlUcb(), delay=5, runs=200, steps=100) == screened).all()


class Contrary(KlUcb):
    def index(self, m):
        return -super().index(m)


@pytest.mark.parametrize("runs", [159, 160])
def test_a_subclass_of_kl_ucb_chooses_by_its_own_index(runs):
    assert (play_late(Contrary(), delay=0, runs=runs, steps=30)[-1] == 1).mean() < 0.2


class Hinted(ContextualBandit):
    """Two arms that pay nothing, and a context that names one of them."""

    def draw_steps(self, rng, weights, steps, runs):
        return rng.integers(0, 2, (steps, 1, runs)), np.zeros((steps, 2, runs))

    def pay(self, arm, mean, luck):
        return arm


class Obedient(Agent):
    def tries_each(self, m):
        return 0

    def choose(self, m):
        return m.context[0].astype(int)

    def learn(self, m, reward):
        m.learnt_in = m.context


def test_an_agent_sees_each_steps_context_from_the_shared_luck():
    luck, same, other = (
        CommonRandomNumbers(Hinted(), seed, 0, runs=5, steps=30) for seed in (0, 0, 1)
    )
    block = luck.next()
    rewards, _ = Player(Obedient(), luck).play(block)
    assert (rewards == block.contexts[:, 0]).all()
    assert (same.next().contexts == block.contexts).all()
    assert (other.next().contexts != block.contexts).any()


def test_a_late_reward_comes_with_its_own_context():
    player, draw = player_for(Obedient()), np.zeros(1)
    first = player.choose(1, draw, draw, context=np.ones((1, 1)))
    player.choose(2, draw, draw, context=np.zeros((1, 1)))
    learn(player, first, 0)
    assert (player.memory.learnt_in.item(), player.memory.context.item()) == (1, 0)


def test_there_is_no_context_by_default():
    luck = CommonRandomNumbers(Bernoulli(), 0, 0, runs=2, steps=5)
    player, block = Player(Ucb(), luck), luck.next()
    player.play(block)
    assert block.contexts is None and player.memory.context is None


class Keeper(Ucb):
    def start(self, m):
        super().start(m)
        m.context = m.mine = math.pi

    def index(self, m):
        assert m.context == m.mine
        return super().index(m)


def test_a_plugin_adds_its_own_names_to_a_built_in_memory():
    both = bandit_tui.run(agents=[Keeper(), "ucb"], runs=5, steps=50)
    assert both[0].regret == both[1].regret
    m = pickle.loads(pickle.dumps(player_for(Keeper()).memory))
    assert isinstance(m, UcbMemory) and m.mine == math.pi
    with pytest.raises(AttributeError, match="belongs to bandit-tui"):
        m.arm = 0
