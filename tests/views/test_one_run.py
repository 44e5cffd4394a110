"""Inspecting a run, and playing one."""

import numpy as np
import pytest

from bandit_tui.bandits.agent import Agent
from bandit_tui.experiments import catalog
from tests.helpers import User, agents


def diary(user):
    return user.state.session.outcomes[user.state.tab.jobs()[-1]].record.pulls


@pytest.mark.parametrize("name", catalog.members(Agent))
def test_the_inspected_runs_are_those_behind_the_chart(name):
    options = f"-a {name} -p bernoulli:arms=3 --runs 3 --steps 40"
    user, rewards = User(options, (80, 24)).press("i"), []
    for _ in range(3):
        rewards.append([pull.reward for pull in diary(user)])
        assert "Pull 40: arm" in user.press("G").text and "rule of its own" not in user.text
        user.press("m")
    assert np.mean(rewards, axis=0) == pytest.approx(agents(options)[0]["curves"]["reward"])


def test_a_pessimist_locks_onto_its_first_arm():
    user = User("-a greedy:initial=-3 --steps 50").press("i", "g")
    assert "10 arms tied on estimate -3" in user.text
    assert "beat the initial -3 of the arms never pulled" in user.press(".").text
    assert len({pull.arm for pull in diary(user)}) == 1


def test_an_initial_estimate_wins_a_comparison():
    user = User("-a greedy:initial=9,update=unbiased --runs 5 --steps 50").press("i", "g", ".")
    assert "Never pulled, it won on its initial estimate: 9 against" in user.text
    assert "Optimal pulls" in user.press("escape").text


def test_a_person_who_copies_an_agent_gets_its_score():
    user = User("-a ucb -p gaussian:drift=0.1 --runs 5").press("p")
    pulls = diary(user)
    user.press(*(str(pull.arm) for pull in pulls[:-1]))
    assert "1 pull left" in user.text and f"{pulls[-1].means.max():.2f} ★" not in user.text
    user.press(str(pulls[-1].arm))
    assert f"{pulls[-1].means.max():.2f} ★" in user.text
    you, agent = (
        next(r for r in user.text.splitlines() if name in r) for name in ("○ you", "UCB 2")
    )
    assert you.split()[-3:] == agent.split()[-3:]
    assert you.split()[-3] == f"{sum(pull.reward for pull in pulls):.2f}"
