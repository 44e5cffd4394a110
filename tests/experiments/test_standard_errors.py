"""Every band and every ± is two standard errors, and a gap that is not called says why."""

import numpy as np
import pytest

import bandit_tui
from bandit_tui.experiments.compare.accumulator import CurveAccumulator
from bandit_tui.experiments.compare.record import Timeline
from bandit_tui.experiments.margins import RunValues
from bandit_tui.experiments.verdicts import standings
from bandit_tui.present.framing import Trace, Window, pooled, smoothed
from bandit_tui.present.numbers import with_error
from bandit_tui.render.terminal.axes import Axis
from bandit_tui.render.terminal.chart import Look, Panel, Series, charts
from bandit_tui.views.leaderboard import standing_cell, verdict_words
from tests.helpers import User


def two_se(values):
    return 2 * np.std(values, axis=-1, ddof=1) / np.sqrt(np.shape(values)[-1])


def last_half_width(axes):
    x, y = axes.collections[0].get_paths()[0].vertices.T
    return np.ptp(y[x == x.max()]) / 2


@pytest.mark.parametrize(
    ("options", "panel"),
    [
        ({"agents": ["ucb"], "steps": 200}, 2),
        ({"agents": ["q-learning"], "problem": "riverswim", "budget": 300}, 1),
        ({"agents": ["ucb"], "steps": [50, 200]}, 0),
    ],
)
def test_a_figure_and_a_printed_result_have_two_standard_errors(options, panel):
    result = bandit_tui.run(**options, runs=20)
    regrets, figure = result[-1].runs["regret"], result.plot()
    assert last_half_width(figure.axes[panel]) == pytest.approx(two_se(regrets))
    words = [text.get_text() for text in figure.findobj(lambda a: hasattr(a, "get_text"))]
    assert "mean of 20 runs ± 2 standard errors" in words
    assert with_error(regrets.mean(), two_se(regrets) / 2) in repr(result)
    assert "± two standard errors" in repr(result)


@pytest.mark.parametrize("lasting", [0, 0.3, 3])
def test_a_binned_curve_has_the_error_of_its_bins(lasting):
    steps, runs, rng = 2000, 300, np.random.default_rng(0)
    rewards = rng.normal(size=(steps, runs)) + lasting * rng.normal(size=runs)
    accumulator, parts = CurveAccumulator(Timeline(steps), runs, 0), []
    for first in range(0, steps, 250):
        block = rewards[first : first + 250]
        accumulator.add(first + 1, np.ones(250), block, np.zeros_like(block))
        parts.append(accumulator.take())
    curves, window = parts[0], Window(0, steps, False, steps)
    for part in parts[1:]:
        curves = curves.append_steps(part)
    band = curves.band("reward", pooled(curves.steps, window, 100))
    drawn = smoothed(Trace(curves.steps, curves.mean("reward"), band), window, 100).band
    exact = two_se(rewards.reshape(100, 20, runs).mean(axis=1))
    assert drawn[-90:] == pytest.approx(exact[-90:], rel=0.25)


def test_the_bands_of_close_agents_leave_the_reward_chart_readable():
    figure = bandit_tui.run(agents=["thompson", "ucb"], problem="bernoulli", runs=200).plot()
    low, high = figure.axes[0].get_ylim()
    assert 2 * last_half_width(figure.axes[0]) < (high - low) / 5


@pytest.mark.parametrize("theme", ["dark", "terminal"])
def test_the_terminal_draws_a_band_only_where_it_is_taller_than_a_cell(theme):
    x = np.linspace(0, 1, 101)

    def drawn(band):
        panel = Panel("", [Series(x, 0.52 + 0 * x, "s0", band=band)], Axis(0, 1), 10)
        lines = charts([panel], Axis(0, 1), 109, Look(theme))
        return [[(char, span.style) for span in line for char in span.text] for line in lines]

    plain, growing = drawn(None), drawn(0.1 * x)
    assert drawn(0.049 + 0 * x) == plain
    assert "band: ± 2 SE" in "".join(char for char, _ in growing[0])
    rows = zip(plain[1:], growing[1:], strict=True)
    changed = [at - 8 for old, new in rows for at in range(109) if old[at] != new[at]]
    assert (min(changed), max(changed)) == (50, 99)


@pytest.mark.parametrize(
    ("mean", "se", "text"),
    [
        (77.000000000001, 2e-14, "77"),
        (77, np.nan, "77"),
        (1e-16, 1e-17, "0"),
        (1200, 0, "1,200"),
        (0.25, 0, "0.25"),
        (119.04, 0.4, "119.04 ± 0.80"),
        (1e9, 0.25, "1,000,000,000.00 ± 0.50"),
    ],
)
def test_a_mean_with_its_error(mean, se, text):
    assert with_error(mean, se) == text


def test_a_result_with_no_variance_has_no_error_anywhere():
    problem = "gaussian:means=[0.1,0.8],noise=0"
    agents = ["explore-then-commit:pulls=110", "explore-then-commit:pulls=1"]
    text = repr(bandit_tui.run(agents=agents, problem=problem, runs=3000, steps=300))
    assert " 77 " in text and "±" not in text and "000000" not in text
    user = User(f"-p {problem} -a {agents[0]} -a {agents[1]} --runs 3000 --steps 300").press("G")
    for _ in range(4):
        assert "±" not in user.text and "000000" not in user.text
        user.press("m")


def ranked(*gaps, limit=1.0):
    agents = [RunValues.of(np.array(gap, float), -limit, limit) for gap in (0 * gaps[0], *gaps)]
    return standings(agents, "regret")


def test_a_gap_is_shown_with_two_errors_of_the_paired_runs():
    gap = np.tile([0.4, 0.8], 50)
    assert two_se(gap) == pytest.approx(0.04, abs=0.001)
    assert standing_cell(ranked(gap)[1], wide=True)[0].text == "behind by 0.60 ± 0.04"


def test_the_sign_test_gives_its_count_and_the_leader_its_narrowest():
    table = ranked(np.full(100, 0.1), np.repeat([0.5, -0.1], [80, 20]), limit=100)
    assert [verdict_words(standing) for standing in table] == [
        "ahead in 80 of 100 runs",
        "behind in 100 of 100 runs",
        "behind in 80 of 100 runs",
    ]
    assert table[0].fields()["verdict"] == "usually ahead"


@pytest.mark.parametrize(
    ("gap", "rivals", "limit", "words"),
    [
        (np.array([0.2, 0.5, 0.8]), 1, 1, "not called: too few runs"),
        (np.repeat([1.0, 0.0], [30, 70]), 1, 100, "not called: a rare run could undo it"),
        (np.repeat([1.0, 0.0], [20, 80]), 9, 1, "not called: so many are compared"),
        (np.repeat([1.0, -1.0], [51, 49]), 1, 1, "too close to call"),
        (np.array([0.5]), 1, 1, "too close to call"),
    ],
)
def test_a_gap_that_looks_clear_says_why_it_is_not_called(gap, rivals, limit, words):
    assert verdict_words(ranked(*[gap] * rivals, limit=limit)[1]) == words


def test_noise_that_reverses_the_shown_means_is_named():
    lucky = RunValues.of(np.full(1000, 0.1), 0, 1)._replace(shown=-0.1)
    table = standings([lucky, RunValues.of(np.zeros(1000), 0, 1)], "regret")
    assert {verdict_words(standing) for standing in table} == {"not called: reward noise hides it"}


def test_an_open_claim_says_why_and_keeps_its_margin_in_the_json():
    table = {"problem": "gaussian:means=[1,0],noise=0.1", "agents": ["ucb:c=1", "ucb:c=2"]}
    claim = {
        "text": "Less is more.",
        "agent": 1,
        "measure": "regret",
        "direction": "below",
        "than": [2],
    }
    result = bandit_tui.run(table, claims=[claim], runs=100)
    gaps = result[1].runs["regret"] - result[0].runs["regret"]
    shown = with_error(gaps.mean(), two_se(gaps) / 2, digits=1)
    assert f"A rare run could undo it. (gap {shown} regret; ± is 2 SE)" in repr(result)
    assert "ahead in 100 of 100 runs" in repr(result)
    assert list(result.claims[0]) == ["text", "verdict", "difference", "margin", "runs_to_settle"]
    assert result.claims[0]["margin"] > gaps.mean()


def test_a_study_gives_two_errors_and_an_exact_interval_for_failures():
    options = {"agents": ["successive-elimination"], "epsilon": [0.2, 0.3], "runs": 10}
    samples = bandit_tui.run(**options)[-1].runs["samples"]
    user = User("-a successive-elimination --epsilon=[0.2,0.3] --runs 10").press("G")
    assert "± 2 SE" in user.text and f"± {float(f'{two_se(samples):.2g}'):g} " in user.text
    assert "95% interval" in user.press("m").text and "0.0% to 30.8%" in user.text
