from pathlib import Path

import numpy as np
import pytest

from bandit_tui.experiments.studies import shares
from bandit_tui.files import experiments
from tests.helpers import User, agents, experiment

GRID = "-a epsilon-greedy:initial=[3,-3],epsilon=[0,0.1,0.5] --runs 60 --steps 80"


@pytest.mark.parametrize("steps", [1, 77, 1234])
def test_a_point_equals_the_same_agent_in_compare(steps):
    size = f"--runs 2050 --steps {steps}" if steps < 100 else f"--runs 40 --steps {steps}"
    swept = agents(f"-a gradient:alpha=[0.1,0.4] -a thompson {size}")[1]
    (alone,) = agents(f"-a gradient:alpha=0.4 {size}")
    assert all(swept[key] == alone[key] for key in ("params", "reward", "optimal", "regret"))
    assert len(swept["curves"]["step"]) == min(steps, 200)
    later = alone["curves"]["reward"][
        max(0, *(s for s in [0, *swept["curves"]["step"]] if s <= steps // 2)) :
    ]
    assert swept["latest"]["reward"] == pytest.approx(np.mean(later))


def test_two_lists_make_a_grid_whose_order_survives_saving():
    found = [(a["params"]["initial"], a["params"]["epsilon"]) for a in agents(GRID)]
    assert found == [(i, e) for i in (3, -3) for e in (0, 0.1, 0.5)]
    experiments.save(experiment(GRID), Path("x.toml"))
    assert experiment("x.toml") == experiment(GRID)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-a ucb:c=[]", "must list 1 to 1000"),
        ("-a ucb:c=[1,-2]", "c must be"),
        ("-a greedy:initial=[1,2],alpha=[0.1,1],try_each=[true,false]", "at most two"),
        (f"-a greedy:initial={list(range(501))},alpha=[0.1,1]".replace(", ", ","), "1,002 points"),
    ],
)
def test_refusals(cli, options, message):
    assert message in cli(f"run {options}")[2]


def test_shares_of_the_variation():
    assert shares(np.array([[0.0, 1], [2, 3]])) == pytest.approx((0.8, 0.2, 0))
    assert shares(np.array([[0.0, 1], [1, 0]])) == pytest.approx((0, 0, 1))


def test_the_heat_map_shows_each_score_and_the_shares():
    text = User(GRID).press("G").text
    scores = [agent["reward"]["mean"] for agent in agents(GRID)]
    assert all(f"{score:z.2f}" in text for score in scores) and f"[{max(scores):.2f}*]" in text
    assert f"initial {shares(np.reshape(scores, (2, 3))).rows:.0%}" in text


def test_scoring_by_the_latest_stretch_recomputes_nothing():
    user = User(GRID).press("G")
    user.field("score", "more")
    assert not user.state.session.busy
    assert (
        f"{agents(GRID)[0]['latest']['reward']:.2f}" in user.text and "steps 41 to 80" in user.text
    )


def test_from_compare_to_a_sweep_and_back():
    user = User("-a ucb --runs 50 --steps 100").press("s", "G")
    assert user.experiment.axes == ((0, "c", (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4)),)
    user.press(*["left"] * 9, "right", "c")
    assert (user.experiment.labels, user.state.tab.selected) == (["UCB 2", "UCB 0.125"], 1)


def test_typing_a_list_adds_an_axis():
    user = User("-a greedy:initial=[0,1] --runs 9 --steps 20").set("update", "average, constant")
    assert len(user.experiment.points) == 4 and "interaction" in user.press("G").text
    assert "decimal with a point" in user.set("alpha", "0,5").text
