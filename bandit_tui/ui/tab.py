"""One tab: a document, its display, and the user's progress through its lesson."""

import secrets
from collections import Counter, deque
from copy import copy
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from bandit_tui.data import has_verdict
from bandit_tui.experiments.axes import Owner
from bandit_tui.experiments.experiment import Entry, Experiment
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.lesson import Claim
from bandit_tui.experiments.saved_view import ZOOMS, named, opening_settings, usable_view
from bandit_tui.experiments.view_settings import SPEEDS, SavedView
from bandit_tui.ui.forms import Field, agent_form, problem_form, settings_form
from bandit_tui.views.arms.panel import ArmsPanel
from bandit_tui.views.catalog import view_for
from bandit_tui.views.compare.inspection import InspectView
from bandit_tui.views.study import StudyView
from bandit_tui.views.view import View

SECONDS = 6.0
# At these speeds, a view that has single steps to show is given the time for each.
_STEPS_A_SECOND = {1 / 16: 2, 1 / 8: 5, 1 / 4: 12}


@dataclass
class Playback:
    """The playhead. Computing goes flat out; only this is paced."""

    position: float = 0.0
    playing: bool = True
    speed: float = 1

    def tick(self, seconds: float, frontier: float, step_length: float | None = None) -> None:
        """Move on, but no further than has been computed."""
        if self.playing:
            rate = self.speed / SECONDS
            if step_length and self.speed in _STEPS_A_SECOND:
                rate = min(rate, step_length * _STEPS_A_SECOND[self.speed])
            ahead = min(self.position + seconds * rate, frontier, 1.0)
            self.position = max(self.position, ahead)
            self.playing = self.position < 1

    def toggle(self) -> None:
        if self.position >= 1:
            self.restart()
        else:
            self.playing = not self.playing

    def restart(self) -> None:
        self.position, self.playing = 0.0, True

    def seek(self, position: float) -> None:
        self.position, self.playing = min(1.0, max(0.0, position)), False

    def shift_speed(self, direction: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + direction, 0), len(SPEEDS) - 1)]


class PaneId(IntEnum):
    """The panes, from the top down."""

    AGENTS = 0
    AGENT = 1
    PROBLEM = 2
    SETTINGS = 3


def pane_of(owner: Owner) -> PaneId:
    if isinstance(owner, int):
        return PaneId.AGENT
    return PaneId.PROBLEM if owner == "problem" else PaneId.SETTINGS


class UndoStep(NamedTuple):
    """What undo brings back."""

    experiment: Experiment
    selected: int
    opened: Experiment
    draft: str


@dataclass
class Document:
    """An experiment and its undo history."""

    experiment: Experiment
    # What it was edited from.
    opened: Experiment
    history: deque[UndoStep]
    # The name under which its edits are kept among the recent experiments.
    draft: str = field(default_factory=lambda: secrets.token_hex(8))
    # The view as it opened, which tells the user's changes from what the file spells otherwise.
    first_view: SavedView = field(default_factory=SavedView)


@dataclass
class Progress:
    """What the user has seen and done of a lesson."""

    # Toward its exercise: the actions taken, the agents selected, and whether it was ever done.
    taken: Counter[str] = field(default_factory=Counter)
    visited: set[int] = field(default_factory=set)
    tried: bool = False
    # For a caption or a claim: the experiment that it was written about, if not the one opened.
    written_for: dict[str | Claim, Experiment] = field(default_factory=dict)
    # Whether it has played to the end, and so has answered its question.
    played: bool = False


class Display:
    """How the results are shown. It starts as the experiment's `[view]` says."""

    def __init__(self, experiment: Experiment) -> None:
        self.view = view_for(experiment)()
        # The display of its lists, kept so that undo finds the cursor where it was.
        self._study = StudyView()
        self.playback = Playback()
        # The main view and its playhead, while a run is inspected or played.
        self.parked: tuple[View, Playback] | None = None
        saved = usable_view(experiment)
        self.view.settings = opening_settings(experiment)
        if saved.inspect:
            inside = InspectView()
            inside.settings = self.view.settings
            self.view.arrange(zoom=0)
            self.step_aside(inside, Playback())
        # The problem's arms, while they stand above the results and have the arrow keys.
        self.arms: ArmsPanel | None = ArmsPanel() if saved.arms else None
        self.verdict = saved.verdict
        self.playback.speed = saved.speed
        if experiment.notes.question:
            self.playback.seek(0)
        elif saved.playhead is not None:
            self.playback.seek(saved.playhead)

    def follow(self, old: Experiment, experiment: Experiment) -> None:
        """An edit that gains or loses the experiment's lists may change the view."""
        view = view_for(experiment)
        if view is not view_for(old):
            if isinstance(self.view, StudyView):
                self._study = self.view
            self.leave_aside()
            self.view = self._study if view is StudyView else view()
            self.arms = None
            self.playback = Playback(position=1.0, playing=False)

    def step_aside(self, view: View, playback: Playback) -> None:
        self.parked = self.parked or (self.view, self.playback)
        self.view, self.playback = view, playback
        self.arms = None

    def leave_aside(self) -> None:
        self.view, self.playback = self.parked or (self.view, self.playback)
        self.parked = None


class Tab:
    """It joins the three, and has the cursor of the panes."""

    def __init__(self, experiment: Experiment) -> None:
        self._start(experiment, deque(maxlen=500))

    def start_on(self, experiment: Experiment) -> None:
        """Start afresh on another experiment."""
        self._start(experiment, self.document.history)

    def _start(self, experiment: Experiment, history: deque[UndoStep]) -> None:
        self.document = Document(experiment, experiment, history)
        self.display = Display(experiment)
        self.progress = Progress()
        self.selected, self.pane = usable_view(experiment).agent - 1, PaneId.AGENTS
        # Each form's cursor is a key, so it stays on "initial" from one agent to the next.
        self.cursors = dict.fromkeys(PaneId, "")
        self.document.first_view = self.captured().view

    @property
    def experiment(self) -> Experiment:
        return self.document.experiment

    @property
    def view(self) -> View:
        return self.display.view

    @property
    def playback(self) -> Playback:
        return self.display.playback

    @property
    def parked(self) -> tuple[View, Playback] | None:
        return self.display.parked

    def mark(self) -> None:
        """Make the present state the one that undo returns to."""
        now = self.document
        now.history.append(UndoStep(now.experiment, self.selected, now.opened, now.draft))

    def put(self, experiment: Experiment) -> None:
        """Take an edited experiment."""
        self.display.follow(self.experiment, experiment)
        self.document.experiment = experiment

    def forked(self) -> "Tab":
        """A tab to show another experiment on, with a history of its own."""
        tab = copy(self)
        tab.document = replace(self.document, history=self.document.history.copy())
        return tab

    def settle_on(self, experiment: Experiment) -> None:
        """Take the screen as it was saved, with no change to what is playing."""
        if experiment.with_view(self.experiment.view) != self.experiment:
            self.mark()
        self.document.experiment = self.document.opened = experiment
        self.document.first_view = self.captured().view

    def take_over(self, other: "Tab") -> None:
        """Go on with another tab's edits of the same experiment, in this one's view."""
        self.document = replace(other.document, draft=self.document.draft)

    def captured(self) -> Experiment:
        """The experiment, with what is on screen as its `[view]`."""
        main, playback = self.parked or (self.view, self.playback)
        inspecting = isinstance(self.view, InspectView)
        front = self.view if inspecting else main
        playback = self.playback if inspecting else playback
        # One that is playing, or has played to its end, plays again when it is opened.
        paused = not playback.playing and playback.position < 1 and not self.asking
        playhead = round(playback.position, 9) if paused else None
        if playback.position >= 1 and self.experiment.view.playhead == 1:
            playhead = 1
        view = named(main.settings, self.experiment).edit(
            zoom=ZOOMS[front.zoom % len(ZOOMS)],
            run=front.settings.run,
            agent=self.selected + 1,
            playhead=playhead,
            speed=playback.speed,
            inspect=inspecting,
            arms=self.display.arms is not None,
            verdict=self.on_verdict,
        )
        return self.experiment.with_view(view)

    def arranged_view(self) -> SavedView:
        """Its `[view]`, with what the user has changed of it. Playing on keeps a saved pause."""
        first, now = self.document.first_view.values(), self.captured().view.values()
        changes = {key: now.get(key) for key in first | now if first.get(key) != now.get(key)}
        if "playhead" not in now or not self.view.paced:
            changes.pop("playhead", None)
        return self.experiment.view.edit(**changes)

    @property
    def on_verdict(self) -> bool:
        """Whether the verdict on a table's data stands in place of the simulations."""
        return self.display.verdict and has_verdict(self.experiment.problem)

    @property
    def withholding(self) -> bool:
        """Whether its caption and claims are held back, since they would answer its question."""
        return bool(self.experiment.notes.question) and not self.progress.played

    @property
    def asking(self) -> bool:
        """Whether the question stands in place of the results."""
        waiting = self.playback.position == 0 and not self.playback.playing
        return self.withholding and waiting and self.view.paced

    @property
    def entry(self) -> Entry:
        return self.experiment.entries[self.selected]

    @property
    def exercise(self) -> str:
        return self.experiment.notes.exercise and f"Try: {self.experiment.notes.exercise}"

    @property
    def form_pane(self) -> PaneId:
        """The form that left and right change, even while the list of agents has the focus."""
        if self.pane != PaneId.AGENTS:
            return self.pane
        if self.experiment.axes_of(self.selected):
            return pane_of(self.experiment.axes_of(self.selected)[-1].owner)
        return PaneId.SETTINGS if "epsilon" in self.experiment.kind.params else PaneId.AGENT

    def jobs(self) -> list[Job]:
        own = [point.job for point in self.experiment.points]
        return own + self.view.extra_jobs(self.experiment, self.selected)

    def form(self, pane: PaneId) -> tuple[list[Field], int]:
        """A pane's fields, and the index of its cursor."""
        experiment = self.experiment
        if pane == PaneId.SETTINGS:
            fields = settings_form(experiment)
        elif pane == PaneId.PROBLEM:
            fields = problem_form(experiment, [step.experiment for step in self.document.history])
        else:
            fields = agent_form(experiment, self.selected)
        axes = [axis for axis in experiment.axes_of(self.selected) if pane_of(axis.owner) == pane]
        keys = [field.spec.name for field in fields]
        first = keys.index(axes[-1].key) if axes else 0
        return fields, keys.index(self.cursors[pane]) if self.cursors[pane] in keys else first

    @property
    def field(self) -> Field:
        fields, cursor = self.form(self.form_pane)
        return fields[cursor]

    def move(self, direction: int) -> None:
        if self.pane == PaneId.AGENTS:
            self.selected = (self.selected + direction) % len(self.experiment.entries)
        else:
            fields, cursor = self.form(self.pane)
            self.cursors[self.pane] = fields[(cursor + direction) % len(fields)].spec.name
