"""The app's whole state. It knows nothing of the terminal, and handles input strictly in order."""

from typing import Any

from bandit_tui.errors import InputError
from bandit_tui.experiments.spec import Experiment
from bandit_tui.ui.actions import ACTIONS, Action
from bandit_tui.ui.dialog import Dialog
from bandit_tui.ui.tab import Tab
from bandit_tui.views.chart import Look
from bandit_tui.views.stage import Scene
from bandit_tui.views.text import Span
from bandit_tui.work.session import Session


class Bench:
    def __init__(self, experiment: Experiment, session: Session, look: Look) -> None:
        self.session, self.look = session, look
        self.tab = Tab(experiment)
        self.tabs = {experiment.kind.name: self.tab}
        self.keys = {name: action.keys for name, action in ACTIONS.items()}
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
        return self.tab.playback.playing or self.session.busy

    def actions(self) -> list[Action]:
        """What the user can do on this tab."""
        kind = self.tab.experiment.kind.name
        return [a for a in ACTIONS.values() if a.help and (not a.kinds or kind in a.kinds)]

    def sync(self) -> None:
        """Compute what this tab shows, and keep what the others have."""
        others = [job for tab in self.tabs.values() if tab is not self.tab for job in tab.jobs()]
        self.session.want(self.tab.jobs(), hold=others)

    def tick(self, seconds: float) -> None:
        self.tab.playback.tick(seconds, self.tab.stage.frontier(self.scene))

    def press(self, key: str) -> None:
        if key == "ctrl+c":
            self.quitting = True
        elif self.dialog:
            self.do("dialog-key", key)
        elif name := next((name for name, keys in self.keys.items() if key in keys), None):
            self.do(name)

    def do(self, name: str, *arguments: Any) -> None:
        action, dialog = ACTIONS[name], self.dialog
        try:
            if action.kinds and self.tab.experiment.kind.name not in action.kinds:
                raise InputError(f"{action.help}: only on the {' or '.join(action.kinds)} tab")
            action.run(self, *arguments)
        except InputError as error:
            if dialog:
                # What was typed stays, to be corrected.
                self.dialog, dialog.error = dialog, str(error)
            else:
                self.say(str(error), "bad")

    def say(self, text: str, style: str = "muted") -> None:
        self.hint = Span(text, style)

    def edit(
        self, experiment: Experiment, selected: int | None = None, undoable: bool = True
    ) -> None:
        tab = self.tab
        if experiment != tab.experiment:
            if undoable:
                tab.history.append((tab.experiment, tab.selected))
            tab.stage.edited(self.scene, experiment)
            tab.experiment = experiment
        tab.selected = min(
            tab.selected if selected is None else selected, len(experiment.entries) - 1
        )
        self.sync()

    def open(self, experiment: Experiment) -> None:
        """Play an experiment on the tab of its kind. Undo brings back what was there."""
        if tab := self.tabs.get(experiment.kind.name):
            tab.history.append((tab.experiment, tab.selected))
            tab.show(experiment)
        self.tab = self.tabs[experiment.kind.name] = tab or Tab(experiment)
        self.say("")
        self.sync()
