"""What charts are made from: an experiment's records so far, and how they are being looked at."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from bandit_tui.experiments.experiment import Experiment, Point
from bandit_tui.experiments.film import film_job
from bandit_tui.experiments.halting import Halting
from bandit_tui.experiments.kind import Job, R
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.saved_view import chart_of, opening_settings
from bandit_tui.experiments.verdicts import Ruling
from bandit_tui.experiments.view_settings import ViewSettings
from bandit_tui.work.outcome import Outcome
from bandit_tui.work.runner import view_outcomes


class Shown(NamedTuple):
    """A point that is drawn. Its record is its kind's, or None until it has begun."""

    point: Point[Any, Any, Any]
    slot: int
    selected: bool
    record: Any
    done: bool = True


@dataclass(frozen=True, eq=False)
class Showing:
    experiment: Experiment[Any, Any, Any]
    points: Sequence[Shown]
    settings: ViewSettings
    # The records of the jobs that the view runs besides the experiment's own.
    extra: Mapping[Job, Any] = field(default_factory=dict)
    # The playhead, where it moves over the steps and has not been left at the end.
    step: int | None = None

    @cached_property
    def chart(self) -> str:
        return chart_of(self.experiment, self.settings)

    @property
    def selected(self) -> Shown:
        """The first point if the selected agent is hidden."""
        return max(self.points, key=lambda shown: shown.selected)

    def open_run(self, job: Job[Halting], own: R) -> tuple[int, R]:
        """For a job whose runs halt: the open run's number, and a record with its frames."""
        run = min(self.settings.run, job.kind.distinct_runs(job.problem, job.agent))
        film = film_job(job, run - 1)
        return (run, self.extra[film]) if film in self.extra else (1, own)


@dataclass(frozen=True)
class OnScreen:
    """What a figure is told of the view that it copies. With nothing given, the usual view."""

    settings: ViewSettings = field(default_factory=ViewSettings)
    extra: Mapping[Job, Any] = field(default_factory=dict)
    # By chart's title: whether the view chose to fit its axis, where the settings leave that open.
    fitted: Mapping[str, bool] = field(default_factory=dict)

    def showing(self, results: Results) -> Showing:
        """If every agent is hidden, all are drawn."""
        experiment = results.experiment
        drawn = experiment.visible_points or range(len(experiment.points))
        entries = [experiment.points[index].entry for index in drawn]
        selected = self.settings.agent - 1 if self.settings.agent - 1 in entries else entries[0]
        points = [
            Shown(
                experiment.points[i], experiment.entries[e].slot, e == selected, results.records[i]
            )
            for i, e in zip(drawn, entries, strict=True)
        ]
        return Showing(experiment, points, self.settings, self.extra)


def saved_screen(experiment: Experiment) -> OnScreen:
    """The view that an experiment opens with."""
    outcomes = view_outcomes(experiment).items()
    extra = {job: outcome.record for job, outcome in outcomes if outcome.done}
    return OnScreen(opening_settings(experiment), extra)


@dataclass(frozen=True)
class Played:
    """It has `results`, an `error`, or the `text` of a text slide, whose title may be empty."""

    source: str
    title: str
    results: Results | None = None
    outcomes: Mapping[Job, Outcome] = field(default_factory=dict)
    screen: OnScreen = field(default_factory=OnScreen)
    error: str = ""
    text: str | None = None


def rulings(slides: Iterable[Played]) -> list[Ruling]:
    """The verdict on every claim of every slide that ran."""
    finished = [slide.results for slide in slides if slide.results]
    return [judgement.verdict for results in finished for judgement in results.judgements]
