"""Runs one slide to its end, for `run` and for Python."""

from collections.abc import Callable

from bandit_tui.decks.model import Slide
from bandit_tui.experiments.saved_view import opening_settings
from bandit_tui.present.showing import OnScreen, Played
from bandit_tui.work.runner import Runner


def play(
    slide: Slide, runner: Runner, report: Callable[[float], None] | None = None, drawn: bool = True
) -> Played:
    """Unless it will be `drawn`, what only its view needs is not computed."""
    if slide.text is not None and not slide.error:
        return Played(slide.source, str(slide.get("title") or ""), text=slide.text)
    experiment = slide.experiment
    if experiment is None:
        return Played(slide.source, slide.title, error=slide.error)
    extra = []
    if drawn and experiment.view.changed():
        # Imported here, so that a script which draws nothing does not load Rich.
        from bandit_tui.decks.showing import extra_jobs

        extra = extra_jobs(experiment)
    results, outcomes = runner.finish(experiment, report, extra)
    records = {job: record for job in extra if (record := outcomes[job].record) is not None}
    screen = OnScreen(opening_settings(experiment), records)
    return Played(slide.source, slide.title, results, outcomes, screen)
