"""A measure is declared once, and a chart is the same on screen and on paper."""

import csv
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import bandit_tui
from bandit_tui.experiments.catalog import KINDS
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.measures import Measure, Reading
from bandit_tui.experiments.saved_view import chart_names
from bandit_tui.experiments.verdicts import higher_is_better
from bandit_tui.figures.render import draw
from bandit_tui.present.showing import OnScreen
from bandit_tui.render.terminal import heat, steps, trends
from bandit_tui.views.audit import spread as samples
from bandit_tui.views.compare import spread
from bandit_tui.views.mdp import values as value_charts
from tests.helpers import User


def read_ends_wrong(job, record, scored):
    return Reading.of(record.endings.ends_wrong) if record.endings else None


def test_a_measure_that_is_declared_once_is_found_everywhere(monkeypatch):
    stuck = Measure("stuck", "Runs that are stuck", read_ends_wrong, form="share")
    monkeypatch.setattr(Compare, "measures", [*Compare.measures, stuck])
    size = {"runs": 20, "steps": 30}
    result = bandit_tui.run(agents=["greedy"], **size)
    (agent,) = result.to_dict()["agents"]
    share = agent["ends_wrong"]["mean"]
    assert 0 < share < 1 and agent["stuck"] == agent["ends_wrong"]
    assert result.to_frame()["stuck"].tolist() == [share]
    assert "Runs that are stuck" in repr(result)
    result.save("out.csv")
    rows = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert {float(row["stuck"]) for row in rows} == {share}

    app = User("-a greedy --runs 20 --steps 30").press("G").text
    assert "stuck" in app and f"{share:.1%}" in app
    for lists in ("-a greedy:initial=[0,1]", "-a greedy -p gaussian:arms=[2,10]"):
        user = User(f"{lists} --runs 20 --steps 30").press("G", "m", "m", "m")
        assert "Runs that are stuck" in user.text
        axes = on_paper(user).get_axes()[0]
        assert axes.get_ylabel() == "Runs that are stuck"
        assert share in axes.lines[0].get_ydata()


def test_claims_and_charts_agree_on_which_way_is_better():
    for kind in KINDS.values():
        measures = {measure.key: measure for measure in kind.measures}
        for key in kind.claimable:
            assert measures[key].higher_is_better == higher_is_better(key)


def on_paper(user):
    page, tab, context = Figure(), user.state.tab, user.state.context
    settings = tab.view.settings.edit(agent=tab.selected + 1)
    draw(page, context.results(), OnScreen(settings, context.records()))
    return page


def spy(monkeypatch, module, name, calls):
    real = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: calls.append(a) or real(*a, **k))


def check_lines(panels, axis, page):
    for panel, axes in zip(panels, page.get_axes(), strict=False):
        assert panel.title.startswith(axes.get_ylabel().split("\n")[0])
        assert axis.log == (axes.get_xscale() != "linear")
        assert panel.axis.log == (axes.get_yscale() == "log")
        printed = [np.asarray(line.get_ydata(), float) for line in axes.lines]
        printed = [y[np.isfinite(y)] for y in printed if len(y) > 1]
        drawn = [series.y for series in panel.series if len(series.y) > 1]
        assert len(drawn) == len(printed) > 0
        for y in drawn:
            assert any(len(y) == len(other) and np.allclose(y, other) for other in printed)


@pytest.mark.parametrize(
    "options",
    [
        "-a ucb -a greedy -p bernoulli:means=[0.2,0.5] --steps 90",
        "-a ucb:c=[1,2,3,4,5] -a greedy --steps 50",
        "-a epsilon-greedy:epsilon=[0,0.01,0.1,1] --steps 50 --score latest",
        "-a epsilon-greedy:epsilon=[0,0.1],initial=[0,1,5] --steps 50",
        "-a ucb -a thompson -p bernoulli:arms=[2,5,50] --steps 50",
        "-a naive -a median-elimination --epsilon 0.3",
        "-a naive --epsilon [0.05,0.2,0.8]",
        "-a q-learning -a sarsa --budget 200",
        "-a r-max:m=5 --budget 2000",
    ],
)
def test_screen_and_figure_agree_on_every_named_chart(options, monkeypatch):
    lines, maps, rulers, values = [], [], [], []
    spy(monkeypatch, value_charts, "charts", values)
    for module in (steps, trends):
        spy(monkeypatch, module, "charts", lines)
    spy(monkeypatch, heat, "_cells", maps)
    for module in (samples, spread):
        spy(monkeypatch, module, "ruler", rulers)
    user = User(f"{options} --runs 4", size=(150, 50)).press("G")
    for name in chart_names(user.experiment):
        assert user.state.tab.view.chart(user.experiment) == name
        for calls in (lines, maps, rulers, values):
            calls.clear()
        user.state.tab.view.draw(user.state.context, 120, 46)
        page = on_paper(user)
        if lines:
            check_lines(*lines[-1][:2], page)
        elif values:
            printed = {axes.get_title("center"): axes for axes in page.get_axes()}
            for panel in values[-1][0]:
                on_page = printed[panel.title].lines[0].get_ydata()
                assert panel.series[0].y == pytest.approx(on_page)
        elif maps:
            images = [image.get_array() for axes in page.get_axes() for image in axes.images]
            assert np.allclose([call[0].grid for call in maps], images)
        elif rulers:
            axis, axes = rulers[-1][0], page.get_axes()[-1]
            assert (axis.low, axis.high) == pytest.approx(axes.get_xlim())
            assert axis.log == (axes.get_xscale() == "log")
        else:
            # On screen this is a table.
            assert name == "pulls"
        user.press("m")
