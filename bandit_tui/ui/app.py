"""The Textual app. It hands input to the AppState in order, and has the widgets show the result."""

import asyncio
import signal
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.errors import NoWidget
from textual.keys import key_to_character
from textual.screen import Screen
from textual.widgets import Footer

import bandit_tui.ui.commands  # noqa: F401
from bandit_tui.render.terminal.themes import THEMES
from bandit_tui.ui.actions import ACTIONS, Command
from bandit_tui.ui.commands.menus import close_dialog
from bandit_tui.ui.commands.problems import needs_simulations, view_key
from bandit_tui.ui.deck_files import look_ahead, look_at_files
from bandit_tui.ui.keys import Inbox, Input, Pasted, bindings
from bandit_tui.ui.link import LinkedApp
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.bars import TopBar, Transport
from bandit_tui.ui.widgets.canvas import Part, Resized
from bandit_tui.ui.widgets.notes import NotesView
from bandit_tui.ui.widgets.overlay import Overlay
from bandit_tui.ui.widgets.panes import Panes
from bandit_tui.ui.widgets.result_view import ResultView
from bandit_tui.ui.widgets.styles import textual_theme

# The most of its time that the app spends on frames that no key asked for.
_SHARE_PLAYING, _SHARE_COMPUTING = 1 / 3, 1 / 6


class MainScreen(Screen[None], inherit_bindings=False):
    """It leaves every key, Tab included, to the table of actions."""


class BanditApp(LinkedApp, inherit_bindings=False):
    CSS_PATH = Path(__file__).with_name("app.tcss")
    AUTO_FOCUS = None
    ALLOW_SELECT = False
    # Textual's palette is a screen of its own, which costs seconds on a slow link.
    ENABLE_COMMAND_PALETTE: ClassVar[bool] = False
    HORIZONTAL_BREAKPOINTS = [(0, "-slim"), (60, "-narrow"), (100, "-usual"), (150, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-lowest"), (8, "-lower"), (10, "-low"), (14, "-high")]  # noqa: RUF012

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.inbox = Inbox()
        self.overlay = Overlay(self, self.send)
        self.animation_level = "none"
        for name in THEMES:
            self.register_theme(textual_theme(name))
        self.theme = state.look.theme
        self._parts: list[Part] = []
        self._bound_for: object = None
        self._next_frame: asyncio.TimerHandle | None = None
        self._played_at: float | None = None
        self._drawing_seconds = 0.0

    def get_default_screen(self) -> MainScreen:
        return MainScreen()

    def compose(self) -> ComposeResult:
        """A widget that is a Part is shown the state at every frame."""
        with Vertical(id="main"):
            yield TopBar(self.state, self.send)
            with Horizontal(id="body"):
                yield Panes(self.send)
                yield ResultView(self.send)
            yield NotesView(self.send)
            yield Transport(self.send)
            yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self._parts = [widget for widget in self.query("*") if isinstance(widget, Part)]
        loop = asyncio.get_running_loop()
        if not self.is_headless and sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                loop.add_signal_handler(number, self.call_later, self.exit, None, 128 + number)
        self._bind_keys()
        self.start_clock(loop)

    def start_clock(self, loop: asyncio.AbstractEventLoop) -> None:
        """From here on, results are taken in as they come and files are watched."""

        def wake() -> None:
            with suppress(RuntimeError):  # The loop closes before the last slice comes back.
                loop.call_soon_threadsafe(self.call_later, self._collect)

        self.state.session.wake = self.state.tasks.wake = wake
        self.set_interval(1, self._check_files)
        self.call_later(self._collect)
        # It may open on a question.
        self.call_later(self.work_through_inbox)
        self.draw()

    # Input

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            character = event.character or key_to_character(event.key)
            printable = character and character.isprintable() and "+" not in event.key
            await self.take(character if character and printable else event.key)
        elif isinstance(event, events.Paste):
            await self.take(Pasted(event.text))
        elif isinstance(event, events.MouseEvent) and not event.is_forwarded:
            await self._mouse(event)
        else:
            if isinstance(event, events.Resize):
                # It also comes after Ctrl+Z and `fg`, when the terminal shows something else.
                self.repaint()
            await super().on_event(event)

    async def _mouse(self, event: events.MouseEvent) -> None:
        wheel = {events.MouseScrollUp: "up", events.MouseScrollDown: "down"}.get(type(event))
        pressed = isinstance(event, events.MouseDown)
        if self.state.dialog and wheel:
            await self.take(wheel)
        elif self.state.dialog and pressed and not self.overlay.covers(event.screen_offset):
            await self.take(close_dialog)
        else:
            await super().on_event(event)
            if pressed or wheel:
                await self._until_handled(event)

    async def _until_handled(self, event: events.MouseEvent) -> None:
        """Wait for the widget under the mouse, so that a key cannot overtake a click."""
        handled = asyncio.Event()
        with suppress(NoWidget, TimeoutError):
            if self.get_widget_at(*event.screen_offset)[0].call_later(handled.set):
                await asyncio.wait_for(handled.wait(), 0.5)

    def send(self, command: Command) -> None:
        """How a widget asks for something to be done."""
        self.inbox.waiting.append(command)
        self.call_later(self.work_through_inbox)

    async def take(self, item: Input) -> None:
        if item == "ctrl+c":
            self.exit()
        elif isinstance(item, str) and self.inbox.may_overtake(item, self.state):
            await self._handle(item)
            if not self.state.working:
                # The work was given up, and with it the keys that were to follow it.
                self.inbox.waiting.clear()
        else:
            self.inbox.waiting.append(item)
        await self.work_through_inbox()

    async def work_through_inbox(self) -> None:
        if self.leaving:
            # Keys and results that were on their way have no screen left to act on.
            return
        state = self.state
        await self.overlay.follow(state)
        while self.inbox.waiting and not state.working and not state.quitting:
            await self._handle(self.inbox.waiting.popleft())
            await self.overlay.follow(state)
        if state.quitting:
            self.exit()
        # Most slow parts end within this time, and then one frame shows it all.
        self.frame_in(0.03 if state.working and not state.tasks.doing else 0)

    async def _handle(self, item: Input) -> None:
        state = self.state
        if isinstance(item, Pasted):
            self.overlay.paste(item.text)
        elif not isinstance(item, str):
            state.do(item)
        elif state.dialog is None and not state.covered and state.tab.view.takes(item):
            self.action_view_key(item)
        elif item == "ctrl+l" and not state.action_for(item):
            self.repaint()
        elif item == "ctrl+z" and not state.action_for(item):
            self.action_suspend_process()
        else:
            self._bind_keys()
            await self.deliver(item)

    def action_run(self, name: str) -> None:
        on_text = self.state.decks.text_slide is not None
        if needs_simulations(ACTIONS[name]) and self.state.tab.on_verdict and not on_text:
            # The key would act on something that is out of sight, so it only brings that forward.
            name = "verdict"
        if not on_text and (repeated := ACTIONS[name].repeated):
            times = 1 + self.inbox.take_repeats(self.state.keys[name])
            self.state.tab.progress.taken[name] += times
            self.state.do(lambda state: repeated(state, times))
        else:
            self.state.do(partial(AppState.run, name=name))

    def action_view_key(self, key: str) -> None:
        if self.state.tab.view.takes(key):
            self.state.do(partial(view_key, key=key))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A dialog has the keys to itself."""
        return self.state.dialog is None

    def _bind_keys(self) -> None:
        tab = self.state.tab
        on_text = self.state.decks.text_slide is not None
        shown = (tab.experiment.kind.name, tab.experiment.problem.name, tab.on_verdict, on_text)
        situation = (shown, self.state.blank, tab.view.keys, self.state.keys, self.size.width)
        if situation != self._bound_for:
            self._bound_for = situation
            self.set_bindings(bindings(self.state, self.size.width))
            self.refresh_bindings()

    # Frames

    def on_resized(self, _: Resized) -> None:
        self.frame_in(0)

    def _check_files(self) -> None:
        look_at_files(self.state)
        if self.state.check_files():
            self.frame_in(0)

    async def _collect(self) -> None:
        if self.state.collect():
            await self.work_through_inbox()
        if self.state.session.pump():
            self.frame_in(self._frame_seconds if self.state.session.busy else 0)

    @property
    def _frame_seconds(self) -> float:
        share = _SHARE_COMPUTING if self.state.session.busy else _SHARE_PLAYING
        return max(1 / self.state.tab.view.frames_per_second, self._drawing_seconds / share)

    def frame_in(self, delay: float) -> None:
        """Draw within `delay`. Everything that happens until then shares the one frame."""
        loop = asyncio.get_running_loop()
        if self._next_frame:
            if self._next_frame.when() <= loop.time() + delay:
                return
            self._next_frame.cancel()
        self._next_frame = loop.call_later(delay, self.call_later, self._frame)

    def _frame(self) -> None:
        state, now = self.state, time.monotonic()
        if self._next_frame:
            self._next_frame.cancel()
        self._next_frame = None
        state.session.pump()
        if self.pace.congested():
            self.frame_in(0.01)
            return
        state.tick(0 if self._played_at is None else now - self._played_at)
        self._played_at = now if state.tab.playback.playing else None
        began = time.thread_time()
        self.draw()
        # Capped, so that a first frame's imports do not hold the second back.
        self._drawing_seconds = min(time.thread_time() - began, 2 * self._drawing_seconds + 0.01)
        look_ahead(state)
        if state.moving:
            pause = self._frame_seconds
            self.frame_in(max(pause / 2, now + pause - time.monotonic()))

    def draw(self) -> None:
        self.theme = self.state.look.theme
        self._bind_keys()
        # A dialog's keys are named only in the footer.
        self.query_one(Footer).set_class(self.state.presenting and not self.state.dialog, "-hidden")
        for part in self._parts:
            part.show(self.state)
        self.overlay.show(self.state)
