"""The screens of an experiment with lists, on every kind."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from bandit_tui.experiments.halting import SAMPLES
from bandit_tui.experiments.measures import Reading, Theory
from bandit_tui.experiments.studies import Finding, Study
from bandit_tui.figures import render
from bandit_tui.present.numbers import compact
from bandit_tui.present.showing import OnScreen, Shown
from bandit_tui.present.studies import Studied, trends_of
from bandit_tui.work.pools import Pool
from bandit_tui.work.runner import finish
from tests.helpers import User, agents, experiment

SMALL = "--runs 20 --steps 60"
GAPS = f"--kind compare -a ucb -a greedy -p gaussian:arms=2,gap=[0.5,0.1,1] {SMALL}"


def test_the_cursor_reads_a_point_and_c_opens_it_until_undo():
    user = User(GAPS).press("G", "left")
    study = user.experiment
    alone = agents(f"-a ucb -a greedy -p gaussian:arms=2,gap=0.5 {SMALL}")
    assert "Total regret against gap" in user.text and "best" not in user.text.split("agent")[-1]
    words = " ".join(user.text.split())
    for agent in alone:
        assert f"{agent['label']} gap=0.5 {compact(agent['regret']['mean'])} " in words
    user.press("c")
    assert user.experiment == experiment(f"-a ucb -a greedy -p gaussian:arms=2,gap=0.5 {SMALL}")
    assert user.press("u").experiment == study and "gap=0.5" in user.text


@pytest.mark.parametrize(
    ("options", "key", "title"),
    [
        (f"-a ucb {SMALL}", "noise", "Total regret against noise"),
        ("-a naive --runs 2", "delta", "Samples against delta"),
        ("-a r-max:m=2 -p riverswim:states=3 --runs 2 --budget 50", "m", "Samples against m"),
    ],
)
def test_s_sweeps_a_field_and_one_value_ends_it(options, key, title):
    user = User(options)
    before, value = user.experiment, {"noise": "1", "delta": "0.05", "m": "2"}[key]
    user.field(key, "to-sweep")
    assert title in user.press("G").text
    assert user.set(key, value).experiment == before and title not in user.text


def test_two_lists_make_a_heat_map_with_no_best_cell():
    user = User(GAPS).set("steps", "20, 60").press("G")
    assert "Total regret of UCB" in user.text and "* best" not in user.text
    for agent in agents(GAPS)[:3]:
        assert compact(agent["regret"]["mean"]) in user.text


@pytest.mark.parametrize("key", "ivIp")
def test_what_needs_one_point_opens_the_cursors(key):
    user = User(GAPS).press("G", "left", "left", key)
    tab = user.state.tab
    assert (user.experiment.problem.gap, user.experiment.axes) == (0.1, ())
    assert tab.parked or tab.display.arms or user.state.dialog


def test_a_point_that_the_budget_stopped_is_marked():
    options = "-a naive --runs 2 --budget 5000 --epsilon [0.01,0.5]"
    user = User(options).press("G")
    assert "× cut short by the budget" in user.text and user.text.count("cut short") == 1
    assert user.press("left").text.count("cut short") == 2
    render.draw(page := Figure(), finish(user.experiment, Pool()).results, OnScreen())
    (crosses,) = [line for line in page.axes[0].lines if line.get_marker() == "x"]
    assert list(crosses.get_xdata()) == [0.01]


def test_theory_that_agents_share_is_one_line_and_a_slope_meets_the_measurement():
    axes = experiment(GAPS).axes

    def study(entry):
        findings = [
            Finding(Reading(x, x, x), [Theory("floor", x, "lower"), Theory("x²", x * x, "slope")])
            for x in axes[0].values
        ]
        findings[2] = findings[2]._replace(reading=Reading(2 + entry, 0, 9))
        return Studied("", [Shown(None, entry, False, None)], Study(SAMPLES, axes, findings))

    theory = [trend for trend in trends_of([study(0), study(1)]) if trend.role]
    assert [trend.slot for trend in theory] == [None, None]
    assert theory[1].y == pytest.approx(2 * np.array([0.1, 0.5, 1]) ** 2)
    assert study(0).study.best is None


def test_a_sweeps_best_regret_is_the_lowest():
    options = f"-a greedy:initial=[-3,0,3],try_each=[true,false] {SMALL}"
    lowest = min(agent["regret"]["mean"] for agent in agents(options))
    assert f"[{compact(lowest)}*]" in User(options).press("G", "m", "m").text


def test_a_study_of_the_problem_is_scored_as_the_sweep_asks():
    options = "-a ucb -p gaussian:arms=[3,10] --steps 60 --runs 5 --score latest"
    latest = agents(options)[-1]["latest"]["optimal"]
    text = User(options).press("G", "m", "m").text
    assert f"{latest:.1%}" in text and "later half of the steps" in text
