"""Between an experiment's `[view]` table, which has names, and the settings that views follow."""

from bandit_tui.bandits.problem import Bandit
from bandit_tui.data import has_verdict
from bandit_tui.errors import InputError, unknown
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.film import film_job
from bandit_tui.experiments.halting import Halting
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.pac.scaling import VARIABLES, neighbours
from bandit_tui.experiments.studies import is_study, measures_of
from bandit_tui.experiments.view_settings import Framing, SavedView, ViewSettings

# In the order that the zoom key goes through them.
ZOOMS = (None, "top", "bottom")


def chart_names(experiment: Experiment) -> tuple[str, ...]:
    """An experiment's charts, in the order of the metric key."""
    if experiment.kind.takes_axes or is_study(experiment):
        return tuple(measure.key for measure in measures_of(experiment)) or ("main",)
    return experiment.kind.charts(experiment)


def chart_of(experiment: Experiment, settings: ViewSettings) -> str:
    """The name of the chart on show. An edit may have taken away the one that was chosen."""
    names = chart_names(experiment)
    return settings.chart if settings.chart and settings.chart in names else names[0]


def check_view(experiment: Experiment) -> None:
    """Refuse a view that asks for something that the experiment does not have."""
    view, agents = experiment.view, len(experiment.entries)
    if view.chart and view.chart not in chart_names(experiment):
        raise unknown("chart", view.chart, chart_names(experiment))
    if view.agent > agents:
        raise InputError(f"agent is {view.agent}, and there are only {agents}")
    if (view.inspect or view.arms) and is_study(experiment):
        raise InputError("inspect and arms show one point, so they do not go with these lists")
    if view.inspect and not isinstance(experiment.kind, Compare):
        raise InputError("inspect works only in the kind compare")
    if view.arms and not isinstance(experiment.problem, Bandit):
        raise InputError("arms works only on a bandit problem")
    if view.verdict and not has_verdict(experiment.problem):
        raise InputError("verdict works only on the problem table")


def usable_view(experiment: Experiment) -> SavedView:
    """Its view, less whatever edits have taken away."""
    view = experiment.view
    return view.edit(
        chart=view.chart if view.chart in chart_names(experiment) else None,
        agent=min(view.agent, len(experiment.entries)),
        inspect=view.inspect and isinstance(experiment.kind, Compare) and not experiment.axes,
        arms=view.arms and isinstance(experiment.problem, Bandit) and not is_study(experiment),
        verdict=view.verdict and has_verdict(experiment.problem),
    )


def _framing(view: Framing) -> dict[str, object]:
    return {key: value for key, value in view.values().items() if key in Framing.params}


def opening_settings(experiment: Experiment) -> ViewSettings:
    """The settings that a view or a figure of the experiment starts with."""
    view = usable_view(experiment)
    return ViewSettings(chart=view.chart, zoom=ZOOMS.index(view.zoom)).edit(**_framing(view))


def named(settings: ViewSettings, experiment: Experiment) -> SavedView:
    """The settings as a file holds them."""
    chart = chart_of(experiment, settings)
    saved = SavedView().edit(zoom=ZOOMS[settings.zoom % len(ZOOMS)], **_framing(settings))
    return saved.edit(chart=None if chart == chart_names(experiment)[0] else chart)


def view_jobs(experiment: Experiment) -> list[Job]:
    """What its view shows besides its own jobs: another run, or samples at other settings."""
    if is_study(experiment):
        return []
    view = usable_view(experiment)
    points = [experiment.points[index] for index in experiment.visible_points]
    jobs = []
    if playing := max(points, key=lambda point: point.entry == view.agent - 1, default=None):
        kind, problem, agent, marks = playing.job
        if isinstance(kind, Halting):
            run = min(view.run, kind.distinct_runs(problem, agent))
            jobs.append(film_job(Job(kind, problem, agent, marks), run - 1))
    if view.chart in VARIABLES:
        for point in experiment.points:
            jobs += neighbours(point.job, view.chart).values()
    return jobs
