"""The app's whole state. It knows nothing of the terminal, and handles input strictly in order."""

from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from bandit_tui.errors import InputError, explain
from bandit_tui.experiments.spec import Experiment
from bandit_tui.ui.actions import ACTIONS, GROUPS, Action, default_keys
from bandit_tui.ui.dialog import Dialog
from bandit_tui.ui.tab import Tab
from bandit_tui.views.chart import Look
from bandit_tui.views.stage import Scene
from bandit_tui.views.text import Span
from bandit_tui.work.session import Session


class Bench:
    def __init__(
        self, experiment: Experiment, session: Session, look: Look, plugins: Sequence[Path] = ()
    ) -> None:
        self.session, self.look, self.plugins = session, look, plugins
        # Files being written by workers, each with what to say once it is done.
        self.errands: dict[Future[str], str] = {}
        self.tab = Tab(experiment)
        self.tabs = {experiment.kind.name: self.tab}
        self.keys = default_keys()
        self.dialog: Dialog | None = None
        self.hint = Span("")
        self.quitting = False
        self.sync()

    @property
    def scene(self) -> Scene:
        tab = self.tab
        position = tab.playback.position
        return Scene(tab.experiment, self.session.outcomes, position, tab.selected, self.look)

    @property
    def moving(self) -> bool:
        return self.tab.playback.playing or self.session.busy or bool(self.errands)

    @property
    def experiments(self) -> list[Experiment]:
        """Every tab's, with the one in front last."""
        return [tab.experiment for tab in sorted(self.tabs.values(), key=lambda t: t is self.tab)]

    def actions(self) -> list[Action]:
        """What the user can do on this tab."""
        kind = self.tab.experiment.kind.name
        usable = [a for a in ACTIONS.values() if a.help and (not a.kinds or kind in a.kinds)]
        return sorted(usable, key=lambda action: GROUPS.index(action.group))

    def sync(self) -> None:
        """Compute what this tab shows, and keep what the others have."""
        others = [job for tab in self.tabs.values() if tab is not self.tab for job in tab.jobs()]
        self.session.want(self.tab.jobs(), hold=others)

    def tick(self, seconds: float) -> None:
        for errand in [errand for errand in self.errands if errand.done()]:
            success, failure = self.errands.pop(errand), errand.exception() or errand.result()
            self.say(str(failure or success), "bad" if failure else "good")
        frontier = self.tab.stage.frontier(self.scene)
        if not self.tab.stage.paced:
            self.tab.playback.seek(frontier)
        tab, playing = self.tab, self.tab.playback.playing
        tab.playback.tick(seconds, frontier)
        if playing and not tab.playback.playing and not self.hint.text and tab.exercise:
            # A small screen has no line of its own for this.
            self.say(tab.exercise, "accent")

    def press(self, key: str) -> None:
        if key == "ctrl+c":
            self.quitting = True
        elif self.dialog:
            self.do("dialog-key", key)
        elif self.tab.stage.takes(key):
            self.do("stage-key", key)
        elif name := next((name for name, keys in self.keys.items() if key in keys), None):
            self.do(name)

    def do(self, name: str, *arguments: Any) -> None:
        action, dialog = ACTIONS[name], self.dialog
        try:
            if action.kinds and self.tab.experiment.kind.name not in action.kinds:
                raise InputError(f"{action.help}: only on the {' or '.join(action.kinds)} tab")
            action.run(self, *arguments)
        except Exception as error:
            if not (isinstance(error, InputError) or self.plugins):
                raise
            message = str(error) if isinstance(error, InputError) else explain(error)
            if dialog:
                # What was typed stays, to be corrected.
                self.dialog, dialog.error = dialog, message
            else:
                self.say(message, "bad")
        self.sync()

    def say(self, text: str, style: str = "muted") -> None:
        self.hint = Span(text, style)

    def edit(
        self, experiment: Experiment, selected: int | None = None, undoable: bool = True
    ) -> None:
        tab = self.tab
        if experiment != tab.experiment:
            if undoable:
                tab.history.append((tab.experiment, tab.selected))
            for stage in (tab.stage, *(tab.parked or ())[:1]):
                stage.edited(self.scene, experiment)
            tab.experiment = experiment
        tab.selected = min(
            tab.selected if selected is None else selected, len(experiment.entries) - 1
        )

    def open(self, experiment: Experiment) -> None:
        """Play an experiment on the tab of its kind. Undo brings back what was there."""
        if tab := self.tabs.get(experiment.kind.name):
            tab.history.append((tab.experiment, tab.selected))
            tab.show(experiment)
        self.tab = self.tabs[experiment.kind.name] = tab or Tab(experiment)
        self.say("")
        self.sync()
