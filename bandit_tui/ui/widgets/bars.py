"""The top bar, with the tabs, the progress and the title, and the playhead's bar below."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Offset
from textual.widgets import Tab, Tabs

from bandit_tui.experiments.catalog import KINDS
from bandit_tui.experiments.lesson import Notes
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.text import Line, Span, cells, fit, spread
from bandit_tui.ui.actions import key_name
from bandit_tui.ui.commands.viewing import seek
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.canvas import Canvas, Part, Send

_BUTTON_WIDTH = 3


class KindTab(Tab):
    def __init__(self, kind: str, keys: tuple[str, ...], send: Send) -> None:
        words = [*map(key_name, keys[:1]), KINDS[kind].short]
        super().__init__(Content(" ".join(words)), id=kind)
        self.kind, self.send = kind, send

    def on_mouse_down(self) -> None:
        self.send(partial(AppState.run, name=self.kind))


class TopBar(Part):
    DEFAULT_CSS = "TopBar { layout: horizontal; }"

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(send)
        tabs = [KindTab(kind, state.keys[kind], send) for kind in KINDS]
        self.tabs = Tabs(*tabs, active=state.tab.experiment.kind.name)
        self.tabs.can_focus = False
        self.tabs.styles.width = sum(tab.label.cell_length + 2 for tab in tabs)
        self.status = Canvas(send)

    def compose(self) -> ComposeResult:
        yield self.tabs
        yield self.status

    def show(self, state: AppState) -> None:
        self.tabs.active = "" if state.decks.text_slide else state.tab.experiment.kind.name
        width, progress = self.status.size.width, _place(state) + _progress(state)
        title = _title(state, width - cells(progress) - 1) if width >= 24 else []
        self.status.set_lines([[] if state.blank else spread(progress, title, width)])


def _place(state: AppState) -> Line:
    deck = state.decks.present
    if not state.decks.shows(state.tab):
        return []
    place = "" if deck.is_single else f"  {deck.place + 1} of {len(deck.slides)}"
    unsaved = "  unsaved" if deck.unsaved else ""
    return [
        Span(place, "accent bold", RunAction("index")),
        Span(unsaved, "warn", RunAction("save")),
    ]


def _progress(state: AppState) -> Line:
    outcomes = [state.session.outcomes[job] for job in state.tab.jobs()]
    if state.decks.text_slide or not any(outcome.pending for outcome in outcomes):
        return []
    done = sum(outcome.progress if outcome.pending else 1 for outcome in outcomes) / len(outcomes)
    return [Span(f"  computing {int(100 * done)}%", "muted")]


def _title(state: AppState, width: int) -> Line:
    if state.decks.text_slide:
        title = [Span(f"{state.decks.present.title} ", "muted")]
        return fit(title, min(cells(title), width))
    experiment = state.tab.experiment
    # A title can give the answer away.
    notes = Notes("Predict first") if state.tab.withholding else experiment.notes
    seed = Span(f"  seed {experiment.kind.seed} ", "muted", RunAction("new-seed"))
    room = max(0, width - cells([seed]))
    title = [Span(notes.title, "bold", RunAction("open"))]
    if notes.title and experiment.points != state.tab.document.opened.points:
        title.append(Span(", edited", "muted"))
    elif notes.source and width >= 70:
        title.append(Span(f"  {notes.source}", "muted", RunAction("open")))
    if cells(title) > room:
        title = title[:1]
    return [*fit(title, min(cells(title), room)), seed]


class Transport(Canvas):
    """The playhead's track, which can be clicked and dragged along."""

    _length = 0

    def show(self, state: AppState) -> None:
        self.display = not (state.covered or state.blank)
        view, playback, context = state.tab.view, state.tab.playback, state.context
        speed = f"1/{1 / playback.speed:g}" if playback.speed < 1 else f"{playback.speed:g}"
        button = Span(" ▶ " if playback.playing else " ‖ ", "accent bold", RunAction("play"))
        clock = [
            Span(f"  {view.clock(context)}"),
            Span(f"  {speed}x ", "muted", RunAction("faster")),
        ]
        length = self._length = max(0, self.size.width - _BUTTON_WIDTH - cells(clock))
        played, known = round(playback.position * length), round(view.frontier(context) * length)
        track = [
            Span("━" * played, "accent"),
            Span("─" * (known - played), "frame"),
            Span("┄" * (length - max(played, known)), "frame"),
        ]
        self.set_lines([[button, *track, *clock]])

    def pressed(self, at: Offset) -> None:
        if 0 <= at.x - _BUTTON_WIDTH < self._length:
            self.capture_mouse()
            self._seek(at.x)
        else:
            super().pressed(at)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._seek(event.x)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _seek(self, x: int) -> None:
        self.send(partial(seek, position=(x - _BUTTON_WIDTH) / max(1, self._length - 1)))
