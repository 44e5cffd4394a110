"""The link to the terminal. Every use of Textual's private parts is here.

Textual queues whatever it is given, so behind a slow link the screen falls ever further behind.
Here only changed cells are sent, and each frame ends by asking where the cursor is. The answer
shows that the frame has arrived, and the app skips frames while too much is unanswered.
"""

import codecs
import os
import re
import select
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rich.console import Console, RenderableType
from textual import events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.binding import Binding, BindingsMap
from textual.driver import Driver
from textual.geometry import Region
from textual.keys import _character_to_key
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip

from bandit_tui.ui.mirror import Mirror, Piece

# About a tenth of a second on a link of 32 KB/s.
MOST_IN_FLIGHT = 3000
# A terminal that has not answered by now is taken to be one that never does.
FIRST_ANSWER, LATER_ANSWER = 1.0, 5.0
# An old-style mouse report, whose three raw bytes would otherwise be read as keys.
_OLD_MOUSE = re.compile(rb"\x1b\[M...", re.DOTALL)
# Escape and a key that starts no sequence. Alt+Backspace still deletes a word.
_ESCAPE_THEN_KEY = re.compile(r"\x1b[^\[O\x7f]")
_LATE_ESCAPE = "late-escape"


def textual_key(key: str) -> str:
    """Textual's name for a key: "comma" for ","."""
    return _character_to_key(key) if len(key) == 1 else key


class Pace:
    """The frames that the terminal has not yet answered."""

    def __init__(self) -> None:
        # When each was sent, and its size in bytes.
        self.unanswered: deque[tuple[float, int]] = deque()
        # Whether this terminal answers at all, once that is known.
        self.answers: bool | None = None

    def answered(self) -> None:
        self.answers = True
        with suppress(IndexError):
            self.unanswered.popleft()

    def congested(self) -> bool:
        frames = list(self.unanswered)
        patience = LATER_ANSWER if self.answers else FIRST_ANSWER
        if frames and time.monotonic() - frames[0][0] > patience:
            self.answers = bool(self.answers)
            self.unanswered.clear()
            return False
        # Until the terminal has answered once, silence may mean nothing.
        return bool(self.answers) and sum(size for _, size in frames) > MOST_IN_FLIGHT


class _LinkParser(XTermParser):
    """Over a slow link, Escape and the next key arrive together. They stay two keys."""

    def feed(self, data: str) -> Iterable[Message]:
        for message in super().feed(data):
            late = isinstance(message, events.Key) and message.key == _LATE_ESCAPE
            yield events.Key("escape", "\x1b") if late else message

    def _sequence_to_key_events(self, sequence: str, alt: bool = False) -> Iterable[events.Key]:
        if sequence == "\x1b":
            # It began a sequence that was cut short. Textual would type "^" for a plain Escape.
            yield events.Key(_LATE_ESCAPE, None)
            return
        if _ESCAPE_THEN_KEY.fullmatch(sequence):
            sequence, alt = sequence[1], True
        if alt:
            yield events.Key("escape", "\x1b")
        yield from super()._sequence_to_key_events(sequence)


class _Changes(LayoutUpdate):
    """An update that sends only what the terminal does not show yet."""

    def __init__(self, text: str) -> None:
        super().__init__([], Region())
        self.text = text

    def render_segments(self, console: Console) -> str:
        return self.text


def _pieces(update: LayoutUpdate | ChopsUpdate) -> Iterator[Piece]:
    if isinstance(update, LayoutUpdate):
        for y, strips in enumerate(update.strips):
            yield Piece(0, y, Strip.join(strips))
        return
    for y, left, right in update.spans:
        for (x, strip), end in zip(update.chops[y].items(), update.chop_ends[y], strict=True):
            if strip is not None and x < right and end > left:
                yield Piece(x, y, strip)


class LinkedApp(App[None], inherit_bindings=False):
    """A Textual app that spares the link, and can take its keys strictly one after another."""

    def __init__(self) -> None:
        self.pace = Pace()
        self.mirror = Mirror()
        # Our themes name the terminal's own colours, which must reach it unconverted.
        super().__init__(ansi_color=True)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        return PacedDriver

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        if self.is_headless or self._batch_count or not self._running:
            super()._display(screen, renderable)
        elif isinstance(renderable, LayoutUpdate | ChopsUpdate):
            colours = self.console.color_system
            if text := self.mirror.changes(_pieces(renderable), screen.outer_size, colours):
                super()._display(screen, _Changes(text))
                if sys.platform != "win32" and isinstance(self._driver, PacedDriver):
                    self._driver.end_frame()

    @property
    def leaving(self) -> bool:
        """Whether `exit` has been called, after which Textual refuses to mount a widget."""
        return self._exit

    def repaint(self) -> None:
        """Send the whole screen again, whatever the terminal is thought to show."""
        self.mirror.forget()
        self.refresh()

    def set_bindings(self, bindings: Iterable[Binding]) -> None:
        self._bindings = BindingsMap(bindings)

    async def deliver(self, key: str) -> None:
        """Handle a key to the end. Textual would queue it, and let the next one overtake it."""
        name = textual_key(key)
        if self.focused and len(key) == 1 and self.focused.check_consume_key(name, key):
            await self.focused._on_key(events.Key(name, key))
        else:
            await self._check_bindings(name)


if sys.platform != "win32":
    from textual.drivers.linux_driver import LinuxDriver

    class PacedDriver(LinuxDriver):
        """A driver for Unix that holds up over a slow or broken link."""

        _written = 0
        _gone = False

        @property
        def pace(self) -> Pace:
            assert isinstance(self._app, LinkedApp)
            return self._app.pace

        def write(self, data: str) -> None:
            if not self._gone:
                self._written += len(data.encode(errors="replace"))
                super().write(data)

        def end_frame(self) -> None:
            if self._written and self.pace.answers is not False:
                self.pace.unanswered.append((time.monotonic(), self._written))
                super().write("\x1b[6n")
            self._written = 0

        def _enable_mouse_support(self) -> None:
            # Clicks, the wheel and drags. Mere movement would only fill the link.
            self.write("\x1b[?1000h\x1b[?1002h\x1b[?1006h")

        def _disable_mouse_support(self) -> None:
            self.write("\x1b[?1002l\x1b[?1000l\x1b[?1006l")
            # Once this is answered, no mouse report is still on its way to the user's shell.
            if self._key_thread and self._key_thread.is_alive():
                self.end_frame()

        def run_input_thread(self) -> None:
            parser, pace = _LinkParser(), self.pace
            decode = codecs.getincrementaldecoder("utf-8")(errors="ignore").decode
            leave_by = float("inf")
            while time.monotonic() < leave_by:
                if self.exit_event.is_set():
                    # An answer that came after we left would be typed into the user's shell.
                    if not pace.unanswered:
                        return
                    leave_by = min(leave_by, time.monotonic() + (2 if pace.answers else 0.2))
                messages = []
                if select.select([self.fileno], [], [], 0.1)[0]:
                    try:
                        data = os.read(self.fileno, 4096)
                    except OSError:
                        data = b""
                    if not data:
                        self._hang_up()
                        return
                    if text := decode(_OLD_MOUSE.sub(b"", data)):
                        messages = list(parser.feed(text))
                for message in (*messages, *parser.tick()):
                    if isinstance(message, events.CursorPosition):
                        pace.answered()
                    else:
                        self.process_message(message)

        def _hang_up(self) -> None:
            self._gone = True
            # Writes already queued must go somewhere, or the writer dies and leaving blocks.
            for descriptor in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            self._loop.call_soon_threadsafe(self._app.call_later, self._app.exit)
