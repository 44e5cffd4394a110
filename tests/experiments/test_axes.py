"""Lists for the problem's parameters and the settings, on every kind."""

import math
import shlex

import numpy as np
import pytest

from bandit_tui.cli import arguments
from bandit_tui.errors import InputError
from bandit_tui.experiments.results import strict
from bandit_tui.experiments.serialize import from_table, to_table
from bandit_tui.experiments.shorthand import command_line
from bandit_tui.experiments.studies import finding, measures_of
from bandit_tui.work.pools import Pool
from bandit_tui.work.runner import finish
from bandit_tui.work.session import Session
from bandit_tui.work.tasks import divide


def made(problem, *agents, **settings):
    return from_table({"problem": problem, "agents": agents, **settings})


def run(problem, *agents, **settings):
    return finish(made(problem, *agents, **settings), Pool()).results


def jobs(experiment):
    return [point.job for point in experiment.points]


def along(results, key):
    (measure,) = [each for each in measures_of(results.experiment) if each.key == key]
    for point, record in zip(results.experiment.points, results.records, strict=True):
        reading, known = finding(measure, point.job, record, None)
        yield reading, {theory.label: theory for theory in known}


@pytest.mark.parametrize(
    ("problem", "agent", "settings", "kind"),
    [
        ("gaussian:gap=[0.1,0.5]", "ucb:c=[1,2]", {}, "sweep"),
        ("bernoulli", "ucb", {"steps": range(10, 30, 10)}, "sweep"),
        ("bernoulli:arms=[2,3]", "ucb", {"kind": "compare", "seed": np.arange(2)}, "compare"),
        ("bernoulli:gap=0.2", "naive", {"delta": "[0.1,0.01]"}, "pac"),
        ("deep-sea:size=[3,6]", "q-learning:epsilon=[0.1,0.2]", {}, "mdp"),
        ("deep-sea:size=[3,6]", "psrl", {"horizon": 3, "epsilon": 0.1}, "mdp"),
        ("riverswim", "r-max:m=5", {"gamma": [0.5, 0.9]}, "mdp"),
    ],
)
def test_lists_survive_saving_and_the_command_line(problem, agent, settings, kind):
    experiment = made(problem, agent, **settings)
    assert experiment.kind.name == kind
    assert len(set(jobs(experiment))) == 2 ** len(experiment.axes) > 1
    assert jobs(from_table(to_table(experiment))) == jobs(experiment)
    options = arguments.parse(shlex.split(command_line(experiment))[2:], "run")
    assert jobs(arguments.experiment(options)) == jobs(experiment)


def test_defaults_follow_the_world_at_each_point():
    swept = made("deep-sea:size=[3,6]", "psrl")
    assert jobs(swept) == [jobs(made(f"deep-sea:size={size}", "psrl"))[0] for size in (3, 6)]
    assert "horizon" in swept.following


def test_a_parameter_that_displaces_another_takes_its_axis_away():
    swept = made("riverswim", "r-max").with_parameter("settings", "horizon", [5, 10])
    assert [job.kind.horizon for job in jobs(swept)] == [5, 10]
    assert not swept.with_parameter("settings", "gamma", 0.9).axes
    gaps = made("bernoulli:means=[0.1,0.2]", "ucb").with_parameter("problem", "gap", [0.25, 0.5])
    assert [job.problem.fixed_means for job in jobs(gaps)] == [(0.5, 0.25), (0.5, 0)]
    assert not gaps.with_parameter("problem", "means", [0.1, 0.2]).axes


@pytest.mark.parametrize(
    ("problem", "agent", "settings", "message"),
    [
        ("gaussian:gap=[1,2]", "ucb:c=[1,2]", {"steps": [1, 2]}, "at most two"),
        ("gaussian:gap=1,means=[0,1]", "ucb", {}, "give one"),
        ("bernoulli:gap=[0.1,0.6]", "ucb", {}, "from 0 to 0.5"),
        ("table:path=x.csv,header=[1,2]", "ucb", {}, "how the file is read"),
        ("riverswim", "r-max", {"epsilon": [0.1, 0]}, "at epsilon=0: r-max"),
        ("gaussian", "ucb", {"steps": range(1, 100), "seed": range(20)}, "1,980 points"),
    ],
)
def test_bad_lists_are_refused(problem, agent, settings, message):
    with pytest.raises(InputError, match=message):
        made(problem, agent, **settings)


@pytest.mark.parametrize("kind", ["compare", "sweep"])
def test_a_list_of_steps_gives_the_numbers_of_separate_runs(kind):
    agents = ("thompson", "moss", "sliding-window-ucb:window=20", "explore-then-commit")
    problem, steps = "gaussian:arms=3,drift=0.05", [2, 300, 256, 37]
    together = run(problem, *agents, kind=kind, runs=8, steps=steps)
    for place, count in enumerate(steps):
        apart = run(problem, *agents, kind=kind, runs=8, steps=count).reports
        for shared, alone in zip(together.reports[place::4], apart, strict=True):
            assert strict(shared.fields()) == strict(alone.fields())
    # Three agents share one run, and MOSS needs one for each length.
    assert sorted(map(len, divide(jobs(together.experiment), 1))) == [1, 1, 1, 1, 12]


def test_a_shared_run_stops_when_its_longest_job_is_dropped():
    short, endless = jobs(made("gaussian", "ucb", runs=5, steps=[10, 1e8]))
    session = Session(Pool(), 0.001)
    session.want([short, endless])
    session.want([short])
    while session.busy:
        session.pump(0.1)
    assert session.outcomes[short].done
    assert session.outcomes[short].record.reached == 10


def test_verdicts_and_claims_go_by_each_value_of_the_problem():
    agents = ("explore-then-commit:pulls=1", "explore-then-commit:pulls=20")
    claim = {
        "text": "less is more",
        "agent": 1,
        "than": [2],
        "measure": "regret",
        "direction": "below",
    }
    settings = {"kind": "compare", "runs": 500, "steps": 300, "claims": [claim]}
    result = run("gaussian:arms=2,gap=[1,8]", *agents, **settings).to_json()
    verdicts = [(agent["at"]["gap"], agent["verdict"]) for agent in result["agents"]]
    assert verdicts == [(1, "behind"), (8, "ahead"), (1, "ahead"), (8, "behind")]
    assert (result["claims"][0]["verdict"], result["claims"][0]["where"]) == (
        "does not hold",
        "gap=1",
    )
    assert run("gaussian:arms=2,gap=[6,8]", *agents, **settings).judgements[0].verdict == "holds"


def test_csv_columns_keep_an_agents_epsilon_apart_from_the_settings():
    results = run("chain", "q-learning:epsilon=[0,1]", epsilon=[0.2, 0.3], runs=1, budget=20)
    pairs = [(row["epsilon"], row["at_epsilon"]) for row in results.csv_rows()]
    assert pairs == [(0, 0.2), (0, 0.3), (1, 0.2), (1, 0.3)]


def test_explore_then_commit_matches_its_closed_form_against_the_gap():
    problem = "gaussian:arms=2,noise=2,gap=[0,0.1,0.4,1,2,4]"
    results = run(problem, "explore-then-commit:pulls=8", runs=4000, steps=[11, 100])
    for measure in ("regret", "optimal", "reward"):
        for reading, known in along(results, measure):
            exact = known["closed form"].value
            # At a wide gap, wrong commitments are too rare to show in the standard error.
            assert reading.mean == pytest.approx(exact, abs=reading.high - reading.low, rel=1e-3)
    # At a gap of 1 the sample means differ by N(1, 1), which is negative with chance 0.158655.
    reading, known = list(along(results, "regret"))[7]
    assert known["closed form"].value == pytest.approx(8 + 84 * 0.158655, rel=1e-5)
    assert reading.high - reading.low < 2.5


def test_ucb1s_bound_is_given_only_where_it_is_proven():
    results = run("bernoulli:arms=3,gap=0.25", f"ucb:c=[1,{2**0.5}]", runs=20, steps=100)
    (_, timid), (_, ucb1) = along(results, "regret")
    assert list(timid) == ["Lai-Robbins rate"]
    theorem = 2 * (8 * math.log(100) / 0.25 + (1 + math.pi**2 / 3) * 0.25)
    assert ucb1["UCB1's bound"].value == pytest.approx(theorem)


def test_samples_lie_between_the_bounds_and_say_when_the_budget_cut_them():
    problem = "bernoulli:arms=3,gap=0.4"
    results = run(problem, "successive-elimination", epsilon=0, runs=20, budget=[50, 1e6])
    (cut, _), (whole, known) = along(results, "samples")
    assert cut.cut_short
    assert not whole.cut_short
    least, most = known["Garivier and Kaufmann's lower bound"], known["its own bound"]
    assert least.value < whole.mean < most.value


def test_r_max_certifies_less_loss_as_m_grows():
    results = run("riverswim:states=3", "r-max:m=[4,16]", horizon=3, runs=3)
    few, many = (
        known["the loss that halting certifies"].value for _, known in along(results, "loss")
    )
    half = results.experiment.kind.epsilon / 2
    assert few - half == pytest.approx(2 * (many - half))


def test_the_surveys_bounds_are_slopes():
    results = run("riverswim:states=[2,4]", "r-max", horizon=2, epsilon=0.1, runs=1, budget=10)
    (_, small), (_, large) = along(results, "samples")
    upper, lower = (label for label in small if "survey" in label)
    assert {small[upper].role, small[lower].role} == {"slope"}
    assert large[lower].value / small[lower].value == pytest.approx(2)
    assert large[upper].value / small[upper].value > 4
