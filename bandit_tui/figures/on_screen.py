"""What a figure is told of the view that it copies. This module does not need matplotlib."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic

from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.film import film_job
from bandit_tui.experiments.halting import Halting
from bandit_tui.experiments.kind import Job, R
from bandit_tui.experiments.saved_view import opening_settings
from bandit_tui.experiments.view_settings import ViewSettings
from bandit_tui.work.runner import view_outcomes


@dataclass(frozen=True)
class OnScreen(Generic[R]):
    """With nothing given, the usual view."""

    settings: ViewSettings = field(default_factory=ViewSettings)
    # The records of the jobs that the view runs besides the experiment's own.
    extra: Mapping[Job, R] = field(default_factory=dict)
    # By metric: whether the view chose to fit its axis, where the settings leave that open.
    fitted: Mapping[str, bool] = field(default_factory=dict)

    def settings_for(self, metric: str) -> ViewSettings:
        if self.settings.fit is None and metric in self.fitted:
            return self.settings.edit(fit=self.fitted[metric])
        return self.settings

    def open_run(self, job: Job[Halting], own: R) -> tuple[int, R]:
        """For a job whose runs halt: the open run's number, and a record with its frames."""
        run = min(self.settings.run, job.kind.distinct_runs(job.problem, job.agent))
        film = film_job(job, run - 1)
        return (run, self.extra[film]) if film in self.extra else (1, own)


def saved_screen(experiment: Experiment) -> OnScreen:
    """The view that an experiment opens with."""
    outcomes = view_outcomes(experiment).items()
    extra = {job: outcome.record for job, outcome in outcomes if outcome.done}
    return OnScreen(opening_settings(experiment), extra)
