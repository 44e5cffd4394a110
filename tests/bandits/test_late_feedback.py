"""Rewards that come in batches, or late."""

import numpy as np
import pytest

import bandit_tui
from bandit_tui.bandits import posteriors
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.engine import Feedback, Player
from bandit_tui.bandits.problems.gaussian import Gaussian
from bandit_tui.bandits.random_numbers import CommonRandomNumbers
from bandit_tui.errors import InputError
from bandit_tui.experiments import catalog
from tests.helpers import User, agents, agrees


class Diarist(Agent):
    """Notes what it has heard before each choice, and reuses its table of chances."""

    def start(self, m):
        m.heard, m.seen, m.coins, m.chances = [], [], {}, m.table()

    def tries_each(self, m):
        return 0

    def choose(self, m):
        m.seen.append(list(m.heard))
        m.chances[:] = m.t
        m.coins[m.t] = m.coin.tolist(), m.dice.tolist()
        return np.full(m.runs, m.t % 3)

    def learn(self, m, reward):
        assert (reward == m.t % 3).all() and (m.arm == m.t % 3).all() and (m.chances == m.t).all()
        assert m.coins[m.t] == (m.coin.tolist(), m.dice.tolist())
        m.heard.append(m.t)


@pytest.mark.parametrize(("batch", "delay"), [(1, 0), (7, 0), (1, 40), (5, 3), (33, 70), (999, 0)])
def test_a_reward_is_known_exactly_when_the_rule_says(batch, delay):
    luck = CommonRandomNumbers(Gaussian(means=[0, 1, 2], noise=0), 0, 0, runs=2, steps=300)
    player = Player(Diarist(), luck, Feedback(batch, delay))
    while luck.t < 300:
        player.play(luck.next())
    for u, seen in enumerate(player.memory.seen, 1):
        assert seen == [t for t in range(1, u) if t <= batch * ((u - 1 - delay) // batch)]


@pytest.mark.parametrize(
    ("options", "mean", "se"),
    [("", 14.36, 0.15), ("--batch 100", 21.33, 0.11), ("--delay 100", 24.52, 0.12)],
)
def test_thompsons_reference_regret(options, mean, se):
    problem = "bernoulli:means=[0.3,0.5,0.6]"
    (found,) = agents(f"-p {problem} -a thompson --steps 500 --runs 800 {options}")
    assert agrees(found["regret"], mean, se)


def test_every_agent_copes_with_arms_that_it_has_not_heard_from():
    names = list(catalog.members(Agent))
    with np.errstate(divide="raise", invalid="raise"):
        result = bandit_tui.run(
            agents=names, problem="bernoulli", runs=4, steps=40, batch=7, delay=9
        )
    assert [agent.arms["pulls"].sum() for agent in result.agents] == pytest.approx(
        [40] * len(names)
    )


@pytest.mark.parametrize(("late", "regret"), [("--delay 6", 10), ("--batch 30", 15)])
def test_explore_then_commit_commits_on_what_it_knows(late, regret):
    options = "-p gaussian:means=[0,1],noise=0 -a explore-then-commit:pulls=10 --runs 5 --steps 50"
    assert agents(f"{options} {late}")[0]["regret"] == {"mean": regret, "se": 0}


def test_a_late_reward_comes_with_its_own_coin():
    options = "-p bernoulli --runs 20 --steps 90 --batch 11"
    auto, coins = agents(f"{options} -a thompson -a thompson:model=coins")
    assert auto["regret"] == coins["regret"]


@pytest.mark.parametrize("runs", [20, 300])
def test_drawing_ahead_changes_no_number(monkeypatch, runs):
    options = f"-p bernoulli -a thompson --runs {runs} --steps 90 --batch 11 --delay 4"
    ahead = agents(options)
    monkeypatch.setattr(posteriors, "_MOST_DRAWS", 0)
    assert agents(options) == ahead


def test_a_swept_batch_gives_each_batchs_own_numbers():
    settings = {"agents": ["ucb"], "runs": 10, "steps": 60}
    swept = bandit_tui.run(batch=[1, 20], **settings)
    alone = [bandit_tui.run(batch=batch, **settings)[0].regret for batch in (1, 20)]
    assert [point.regret for point in swept.agents] == alone and alone[0] != alone[1]


def test_too_long_a_queue_is_refused():
    with pytest.raises(InputError, match="batch or delay"):
        bandit_tui.run(agents=["ucb"], steps=10**7, delay=10**6)


def test_inspect_and_the_game_say_what_is_awaited():
    user = User("-a ucb --runs 5 --steps 100 --batch 30")
    assert "Awaiting 9 rewards; no more arrive in time" in user.press("i", "G").text
    user.press("escape", "p", "1", "1")
    assert "awaiting 2 rewards; more after pull 30" in user.text
