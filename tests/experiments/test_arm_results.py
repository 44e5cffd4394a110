"""Each arm's pulls and bias, and each run's regret."""

import math

import numpy as np
import pytest

import bandit_tui
from bandit_tui.bandits.agents.greedy import Greedy
from tests.helpers import User


def arms(agent, problem, **settings):
    return bandit_tui.run(agents=[agent], problem=problem, **settings)[0].arms


def test_the_even_split_has_no_bias():
    found = arms("uniform", "gaussian:means=[0,5]", runs=5000, steps=8)
    assert found["order"] == "arm" and found["pulls"].tolist() == [4, 4]
    assert found["bias_se"] == pytest.approx([0.5 / math.sqrt(5000)] * 2, rel=0.05)
    assert (abs(found["bias"]) < 4 * found["bias_se"]).all()


def test_greedys_bias_is_negative():
    # The higher of two first rewards is averaged with a fresh one, which halves its luck.
    found = arms("greedy:try_each=true", "gaussian:means=[0,0]", runs=20_000, steps=3)
    assert (abs(found["bias"] + 1 / (4 * math.sqrt(math.pi))) < 4 * found["bias_se"]).all()


def test_drawn_arms_are_ranked_and_bias_is_over_the_runs_that_pulled_them():
    found = arms("greedy:try_each=true", "gaussian:arms=3,noise=0", runs=50, steps=10)
    assert found["order"] == "rank" and found["pulls"].tolist() == [8, 1, 1]
    found = arms("greedy", "bernoulli:means=[0,0.5]", runs=50, steps=1)
    assert found["runs_pulled"].sum() == 50 and found["bias"][0] == 0


def test_moving_means_have_no_bias():
    assert np.isnan(arms("ucb", "gaussian:drift=0.1", runs=5, steps=20)["bias"]).all()


@pytest.mark.parametrize("agent", ["epsilon-greedy:initial=3", "ucb", "moss", "thompson"])
def test_an_agents_own_means_agree_with_counting_every_pull(agent, monkeypatch):
    own = arms(agent, "gaussian", runs=20, steps=300)
    kind = type(
        bandit_tui.run(agents=[agent], runs=1, steps=1)._results.experiment.entries[0].agent
    )
    monkeypatch.setattr(kind, "keeps_sample_means", lambda self: False)
    counted = arms(agent, "gaussian", runs=20, steps=300)
    assert own["bias"] == pytest.approx(counted["bias"], nan_ok=True)
    assert own["pulls"] == pytest.approx(counted["pulls"])


def test_regrets_are_listed_in_run_order():
    result = bandit_tui.run(agents=[Greedy()], runs=4500, steps=5)
    endings = result._results.records[0].endings
    assert (endings.regrets[endings.spread.run] == endings.spread.regret).all()
    assert endings.regrets.mean() == pytest.approx(result[0].regret.mean)


def test_they_are_printed_drawn_and_on_screen(cli, tmp_path):
    options = "-p gaussian:means=[0,1],noise=0 -a uniform --runs 5 --steps 246"
    assert "123" in cli(f"run {options}")[1].partition("Pulls and bias")[2]
    assert "123" in User(options).press("m", "m", "m").text.partition("Pulls and bias")[2]
    table = {"agents": ["uniform"], "runs": 3, "steps": 20, "view": {"chart": "pulls"}}
    bandit_tui.run(table).save(tmp_path / "arms.svg")
    assert "Mean pulls" in (tmp_path / "arms.svg").read_text()
