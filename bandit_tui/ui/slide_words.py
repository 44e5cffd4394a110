"""Which of a slide's words are true of what is on screen, after whatever the user has done."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bandit_tui.experiments.changes import beyond_the_exercise, changes, is_set, touches
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.lesson import Claim, TryPlan, TryStep
from bandit_tui.files.experiments import lessons
from bandit_tui.files.experiments import notes as lesson_notes
from bandit_tui.render.terminal.text import Line
from bandit_tui.ui.tab import Tab
from bandit_tui.ui.tasks import Tasks
from bandit_tui.views.claims import claim_lines
from bandit_tui.views.view import ViewContext


class Words(NamedTuple):
    # The tab's experiment, with the caption and the claims that apply.
    experiment: Experiment
    # Whether the caption is the one for a finished exercise, or one that edits have left behind.
    tried: bool = False
    outdated: bool = False
    # The claims that were made about other values than these.
    edited_claims: frozenset[Claim] = frozenset()
    # The exercise, while it is still to do.
    exercise: str = ""


def _is_done(step: TryStep, tab: Tab) -> bool:
    if step.action:
        return tab.progress.taken[step.action] >= step.times
    if step.select:
        return step.select - 1 in tab.progress.visited
    return is_set(step, tab.experiment)


def exercise_done(tab: Tab) -> bool:
    steps = tab.experiment.plan.steps
    return bool(steps) and all(_is_done(step, tab) for step in steps)


def _statements(experiment: Experiment) -> list[str | Claim]:
    return [experiment.notes.caption, *experiment.claims]


def credit_words_to(tab: Tab, lesson: Experiment) -> None:
    """Note that a tab's words were written for a lesson as it was before options changed it."""
    for statement in [*_statements(lesson), lesson.plan.caption]:
        tab.progress.written_for[statement] = lesson


def notice(tab: Tab) -> None:
    """Take note of what the user has seen and done so far."""
    tab.progress.visited.add(tab.selected)
    if tab.playback.position >= 1 and tab.view.paced:
        tab.progress.played = True
    tab.progress.tried = tab.progress.tried or exercise_done(tab)
    for statement in _statements(tab.experiment):
        if statement not in _statements(tab.document.opened):
            tab.progress.written_for.setdefault(statement, tab.experiment)


def words_of(tab: Tab) -> Words:
    experiment, done = tab.experiment, exercise_done(tab)

    def subject(statement: str | Claim) -> Experiment:
        return tab.progress.written_for.get(statement, tab.document.opened)

    caption = experiment.notes.caption
    outdated = bool(caption and changes(subject(caption), experiment))
    edited_claims = frozenset(
        claim for claim in experiment.claims if touches(changes(subject(claim), experiment), claim)
    )
    if done and not beyond_the_exercise(subject(experiment.plan.caption), experiment):
        tried = bool(experiment.plan.caption)
        return Words(experiment.as_tried(), tried, outdated and not tried, edited_claims)
    # A finished exercise comes back only when its edits have all been undone.
    finished = done or (tab.progress.tried and changes(tab.document.opened, experiment))
    exercise = "" if finished else experiment.notes.exercise
    return Words(experiment, False, outdated, edited_claims, exercise)


def as_it_stands(tab: Tab) -> Experiment:
    """The experiment to reword. If an exercise edited it, its words are those for after."""
    if changes(tab.document.opened, tab.experiment):
        return words_of(tab).experiment
    return tab.experiment


def for_saving(tab: Tab) -> Experiment:
    """The screen as a slide of its own, which cannot know what it was edited from.

    An edited lesson's caption is marked as it is on screen, and its source is no longer credited.
    """
    words, experiment = words_of(tab), as_it_stands(tab).with_view(tab.captured().view)
    plan, taught, notes = experiment.plan, tab.document.opened, experiment.notes
    if any(lesson_notes(name).title == taught.notes.title for name in lessons()):
        if words.outdated and notes.caption in (lesson_notes(n).caption for n in lessons()):
            notes = replace(notes, caption=f"The lesson, before it was edited: {notes.caption}")
        if changes(taught, experiment) and notes.source in (
            lesson_notes(n).source for n in lessons()
        ):
            notes = replace(notes, source="")
        if words.outdated or changes(taught, experiment):
            plan = TryPlan()
    return experiment.with_words(notes, experiment.claims, plan)


class Scorer:
    """Judges the claims in the background, so that no frame waits for the verdicts."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        # What the verdicts are for: the results, the width, the key and the edited claims.
        self._asked: object = None
        self._verdicts: list[Line] | None = None

    def lines(
        self, context: ViewContext, width: int, key: str, edited: frozenset[Claim]
    ) -> list[Line]:
        """The verdicts if playback has ended and they are in, or else the bare claims."""
        results = context.results()
        asked = (results, width, key, edited)
        if results and asked != self._asked and "verdicts" not in self._tasks:
            self._asked, self._verdicts = asked, None
            ended = context._replace(position=1.0, outcomes=dict(context.outcomes))
            judge = partial(claim_lines, ended, width, key, edited)
            self._tasks.start("verdicts", judge, self._take, urgent=True)
        if context.position >= 1 and asked == self._asked and self._verdicts is not None:
            return self._verdicts
        return claim_lines(context._replace(position=0.0), width, key)

    def _take(self, verdicts: list[Line]) -> None:
        self._verdicts = verdicts
