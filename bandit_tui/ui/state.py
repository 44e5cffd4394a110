"""The app's whole state. It knows nothing of the terminal, and only one thread changes it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from bandit_tui.components import FromFile
from bandit_tui.errors import Ambiguous, InputError, explain, in_user_code
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.ui.actions import (
    ACTIONS,
    Action,
    Command,
    default_keys,
    key_name,
    listed,
    suits_text,
)
from bandit_tui.ui.data_files import DataChange, DataWatch, FileReading
from bandit_tui.ui.dialogs import Dialog
from bandit_tui.ui.open_decks import OpenDecks
from bandit_tui.ui.slide_words import Scorer, notice, words_of
from bandit_tui.ui.tab import Tab
from bandit_tui.ui.tasks import Pending, Tasks, in_thread
from bandit_tui.ui.workspace import Workspace
from bandit_tui.views.view import ViewContext
from bandit_tui.work.session import Session

T = TypeVar("T")


def complaint(error: Exception) -> str:
    """What to tell the user of an error. One that is our own fault is raised again."""
    if isinstance(error, InputError):
        return str(error)
    if in_user_code(error):
        return explain(error)
    raise error


class AppState:
    def __init__(
        self, experiment: Experiment, session: Session, look: Look, plugins: Sequence[Path] = ()
    ) -> None:
        self.session, self.look, self.plugins = session, look, plugins
        self.workspace = Workspace(experiment, session)
        self.tasks = Tasks()
        self.scorer = Scorer(self.tasks)
        self.data_watch = DataWatch()
        # By file name: why an export failed, until one of that name is written somewhere.
        self.failed_exports: dict[str, str] = {}
        self.keys = default_keys()
        self.dialog: Dialog | None = None
        self.dialog_error = ""
        self._answered: Dialog | None = None
        self.hint = Span("")
        self.presenting = False
        # Whether the tab in front only stands in for a source that is still to be opened.
        self.standing_in = False
        self.quitting = False
        self.workspace.sync()

    @property
    def tab(self) -> Tab:
        return self.workspace.tab

    @property
    def decks(self) -> OpenDecks:
        return self.workspace.decks

    @property
    def context(self) -> ViewContext:
        tab = self.tab
        position = tab.playback.position
        return ViewContext(tab.experiment, self.session.outcomes, position, tab.selected, self.look)

    @property
    def moving(self) -> bool:
        playing = self.tab.playback.playing and not self.covered
        return playing or self.session.busy or self.working

    @property
    def working(self) -> bool:
        """Whether a command's slow part is under way, so that the next command must wait."""
        return self.tasks.wait is not None

    @property
    def covered(self) -> bool:
        """Whether a text slide or a table's verdict stands in place of the simulations."""
        return self.tab.on_verdict or self.decks.text_slide is not None

    @property
    def blank(self) -> bool:
        """Whether there is nothing to show yet, since the source is being read or asked about."""
        return self.standing_in and (self.working or self.dialog is not None)

    def actions(self) -> list[Action]:
        """What the user can do on this tab."""
        kind = self.tab.experiment.kind.name
        usable = [a for a in listed() if not a.kinds or kind in a.kinds]
        if self.decks.text_slide:
            usable = [action for action in usable if suits_text(action)]
        return usable

    def action_for(self, key: str) -> Action | None:
        return next((ACTIONS[name] for name, keys in self.keys.items() if key in keys), None)

    def key(self, name: str) -> str:
        """How to ask for an action, for a hint."""
        return key_name(next(iter(self.keys[name]), f":{name}"))

    def claims(self, width: int) -> list[Line]:
        key = key_name(next(iter(self.keys["settle"]), ""))
        words = words_of(self.tab)
        context = self.context._replace(experiment=words.experiment)
        return self.scorer.lines(context, width, key, words.edited_claims)

    def check_files(self) -> bool:
        """Look at what has happened on disk. Returns whether there is something new to show."""
        if (keeper := self.workspace.keeper) and (news := keeper.news()):
            self.say(news, "bad")
            return True
        self._look_at_data()
        return False

    def _look_at_data(self) -> None:
        experiment = self.tab.experiment
        if isinstance(experiment.problem, FromFile) and "data" not in self.tasks:
            self.tasks.start("data", partial(self.data_watch.look, experiment), self.take_data)

    def take_data(self, change: DataChange | None) -> None:
        if change and change.old == self.tab.experiment:
            self.say(change.message, "warn" if change.fresh else "bad")
            if change.fresh:
                self.workspace.take_data(change.fresh)

    def collect(self) -> bool:
        """Take in what has ended in the background. Returns whether there is anything to show."""
        hint, dialog, urgent = self.hint, self.dialog, False
        for task in self.tasks.ended():
            self._attempt(task.finish, task.dialog)
            urgent |= task.urgent
        return urgent or self.hint is not hint or self.dialog is not dialog

    def tick(self, seconds: float) -> None:
        if self.covered:
            return  # The simulations play once they are in sight.
        frontier = self.tab.view.frontier(self.context)
        if not self.tab.view.paced:
            self.tab.playback.seek(frontier)
        tab = self.tab
        tab.playback.tick(seconds, frontier, tab.view.step_length(self.context))
        notice(tab)

    def do(self, command: Command) -> None:
        """Carry out a command. If the user's input is at fault, say so."""
        self._attempt(partial(command, self), None)

    def run(self, name: str) -> None:
        """The command that runs an action from the table."""
        action = ACTIONS[name]
        if action.kinds and self.tab.experiment.kind.name not in action.kinds:
            raise InputError(f"{action.help}: only on the {' or '.join(action.kinds)} tab")
        if self.decks.text_slide and not suits_text(action):
            self.say(f"This slide is text. {self.key('words')} edits it.")
            return
        taken = self.tab.progress.taken
        action.run(self)
        taken[name] += 1

    def ask(self, dialog: Dialog | None) -> None:
        self.dialog, self.dialog_error = dialog, ""

    def answer(self, accept: Callable[[], None]) -> None:
        """Close the dialog and act on its answer. If that is refused, the dialog comes back."""
        dialog = self.dialog
        self.ask(None)
        self._attempt(accept, dialog)

    def _attempt(self, step: Callable[[], None], dialog: Dialog | None) -> None:
        before, self._answered = self.tab.experiment, dialog
        try:
            step()
        except Exception as error:
            if dialog:
                self.dialog, self.dialog_error = dialog, complaint(error)
            else:
                self.say(complaint(error), "bad")
        self.standing_in = self.blank
        self.workspace.sync()
        if self.tab.experiment is not before:
            # Undo, or another tab, may bring back data that the file no longer holds.
            self._look_at_data()

    def work(
        self,
        compute: Callable[[], T],
        then: Callable[[T], None],
        doing: str = "",
        answers: Mapping[str, object] | None = None,
    ) -> None:
        """End a command with a slow part: `compute` runs in a thread, and `then` gets its result.

        `compute` must not change the state. Later commands wait for it, except that instant ones
        can overtake work that says what it is `doing`. If it meets a file that is not plainly one
        thing, the user is asked, and it runs again with the `answers`.
        """
        reading = FileReading(answers or {})
        future = in_thread(partial(reading.during, compute))

        def again(more: Mapping[str, object]) -> None:
            self.work(compute, then, doing, {**reading.answers, **more})

        def finish() -> None:
            if reading.question and isinstance(future.exception(), Ambiguous):
                self.ask(reading.question.dialog(again))
            else:
                then(future.result())

        task = Pending("command", future, finish, urgent=True, dialog=self._answered)
        self.tasks.wait_for(task, doing, reading)

    def change(
        self, build: Callable[[], Experiment], then: Callable[[], None] | None = None
    ) -> None:
        """Edit the experiment. Making one checks it, and that may read a file or build a world."""

        def finish(experiment: Experiment) -> None:
            self.workspace.edit(experiment)
            if then:
                then()

        self.work(build, finish, "Preparing the experiment")

    def prepare(self, experiment: Experiment, then: Callable[[], None]) -> None:
        """Go back to an earlier experiment, whose world may have to be built again."""

        def check() -> None:
            # It was sound when it was made, and a plugin that has broken since fails in its run.
            with suppress(InputError):
                replace(experiment)

        self.work(check, lambda _: then(), "Preparing the experiment")

    def say(self, text: str, style: str = "muted") -> None:
        self.hint = Span(text, style)

    def open(self, experiment: Experiment, opened: Experiment | None = None) -> None:
        """Play an experiment in the workspace, in place of any that stood in for it."""
        self.workspace.open(experiment, opened)
        self.standing_in = False
        self.say("")
        self.workspace.sync()
