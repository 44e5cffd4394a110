"""What a slide's `[view]` puts on screen, away from the app."""

from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.saved_view import opening_settings, usable_view
from bandit_tui.render.terminal.text import Line
from bandit_tui.views.arms.panel import ArmsPanel
from bandit_tui.views.catalog import view_for
from bandit_tui.views.compare.inspection import InspectView
from bandit_tui.views.view import View


def view_of(experiment: Experiment, may_inspect: bool = False) -> View:
    inspecting = may_inspect and usable_view(experiment).inspect
    view = InspectView() if inspecting else view_for(experiment)()
    view.settings = opening_settings(experiment)
    return view


def selected_in(experiment: Experiment) -> int:
    return usable_view(experiment).agent - 1


def extra_jobs(experiment: Experiment) -> list[Job]:
    """What its view needs besides the results, such as the frames of one run."""
    return view_of(experiment, may_inspect=True).extra_jobs(experiment, selected_in(experiment))


def position_of(experiment: Experiment) -> float:
    """A slide that asks a question plays to the end, wherever its playhead was saved."""
    playhead = experiment.view.playhead
    return 1.0 if playhead is None or experiment.notes.question else playhead


def arms_lines(experiment: Experiment, width: int) -> list[Line]:
    view = usable_view(experiment)
    return ArmsPanel().draw(experiment, view.run, width, 24) if view.arms else []
