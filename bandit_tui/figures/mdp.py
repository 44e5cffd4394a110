"""An MDP experiment: one run's world and values, reward and regret, or the samples to halt."""

from bandit_tui.experiments.chart_order import mdp_chart
from bandit_tui.experiments.mdp.kind import MdpKind
from bandit_tui.experiments.mdp.record import Curve, MdpRecord
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.view_settings import ViewSettings
from bandit_tui.figures.curves import AgentCurve, draw_curves
from bandit_tui.figures.on_screen import OnScreen
from bandit_tui.figures.page import (
    TITLES,
    Page,
    charts,
    counted,
    drawn_points,
    legend,
    panels,
    runs_key,
    selected_point,
    slot_of,
    wrapped,
)
from bandit_tui.figures.samples import MethodRuns, draw_samples, samples_height
from bandit_tui.figures.values import draw_values, has_values
from bandit_tui.figures.world import Ending, draw_world, world_height
from bandit_tui.mdp.method import MdpMethod
from bandit_tui.mdp.world import World
from bandit_tui.present.framing import LONG_WALK, Trace, step_window

MdpResults = Results[MdpKind, World, MdpMethod, MdpRecord]


def draw(page: Page, results: MdpResults, screen: OnScreen[MdpRecord]) -> None:
    settings = screen.settings
    chart, halting = mdp_chart(results.experiment, settings.chart), _halting(results)
    if chart == "samples" and halting:
        draw_samples(panels(page, [samples_height(len(halting))])[0], halting)
    elif chart == "reward" and _curves(results, settings, "total"):
        _race(page, results, screen, ["total", "regret"])
    elif chart == "regret" and _curves(results, settings, "regret"):
        _race(page, results, screen, ["regret"])
    else:
        _run(page, results, screen)


def _halting(results: MdpResults) -> list[MethodRuns]:
    """The methods that halt after taking samples."""
    experiment, methods = results.experiment, []
    for index in drawn_points(experiment):
        point, runs = experiment.points[index], results.records[index].all_runs
        if point.job.agent.halts and runs.samples.any():
            guarantee = experiment.kind.guarantee(point.job.problem, point.job.agent)
            methods.append(MethodRuns(point.label, slot_of(experiment, index), guarantee, runs))
    return methods


def _curves(results: MdpResults, settings: ViewSettings, curve: Curve) -> list[AgentCurve]:
    experiment, curves = results.experiment, []
    for index in drawn_points(experiment):
        walk, label = results.records[index].all_runs.curves, experiment.points[index].label
        if walk and len(walk.steps):
            trace = Trace(walk.steps, walk.of(curve).mean, walk.band(curve))
            selected = index == selected_point(experiment, settings)
            curves.append(AgentCurve(label, slot_of(experiment, index), selected, trace))
    return curves


def _race(page: Page, results: MdpResults, screen: OnScreen[MdpRecord], shown: list[Curve]) -> None:
    for curve, axes in zip(shown, charts(page, len(shown)), strict=True):
        settings = screen.settings_for(curve)
        curves = _curves(results, settings, curve)
        window = step_window(settings, max(int(c.trace.x[-1]) for c in curves), LONG_WALK)
        keys = draw_curves(axes, curves, TITLES[curve], window, settings)
        axes.label_outer()
    legend(page, keys + runs_key(page, results.experiment.kind.runs))


def _run(page: Page, results: MdpResults, screen: OnScreen[MdpRecord]) -> None:
    """The world as the open run left it, over its values and every method's samples."""
    experiment, settings = results.experiment, screen.settings
    index = selected_point(experiment, settings)
    point = experiment.points[index]
    run, record = screen.open_run(point.job, results.records[index])
    _, world, method, _ = point.job
    zoomed = settings.zoom % 2 == 1
    values = has_values(record) and len(record.frames) > 1 and not zoomed
    halting = [] if zoomed or not world.known else _halting(results)
    heights = [world_height(world) * (1.4 if zoomed else 1)]
    if values:
        heights.append(1.9)
    if halting:
        heights.append(samples_height(len(halting)))
    rows, last = panels(page, heights), record.frames[-1]
    ending = Ending(world, method, slot_of(experiment, index), last)
    draw_world(page, rows[0], ending, settings.colours)
    title = point.label
    if last.samples:
        title += f", run {run:,}" if world.known else ""
        title += f", after {counted(last.samples, 'sample')}"
    rows[0].set_title(wrapped(title, 60))
    if values:
        draw_values(rows[1], world, method, record)
    if halting:
        draw_samples(rows[-1], halting)
