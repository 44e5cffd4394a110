"""Finds each kind's view: `VIEW` in the view.py of the folder that has the kind's name."""

from importlib import import_module

from bandit_tui.experiments.catalog import KINDS
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.studies import is_study
from bandit_tui.views.study import StudyView
from bandit_tui.views.view import View

VIEWS: dict[str, type[View]] = {
    name: import_module(f"bandit_tui.views.{name}.view").VIEW for name in KINDS
}


def view_for(experiment: Experiment) -> type[View]:
    return StudyView if is_study(experiment) else VIEWS[experiment.kind.name]
