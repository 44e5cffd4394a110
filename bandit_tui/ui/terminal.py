"""A terminal driver for Unix that holds up over a slow or broken link.

Textual queues whatever it is given, so behind a slow link the screen falls ever further behind.
Here each frame ends by asking where the cursor is. The answer shows that the frame has arrived,
and the app skips frames while too much is unanswered.
"""

import codecs
import os
import re
import select
import time
from collections import deque
from contextlib import suppress
from typing import Any

from textual import events
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

# About a tenth of a second on a link of 32 KB/s.
MOST_IN_FLIGHT = 3000
# A terminal that has not answered by now is taken to be one that never does.
FIRST_ANSWER, LATER_ANSWER = 1.0, 5.0
# An old-style mouse report, whose three raw bytes would otherwise be read as keys.
_OLD_MOUSE = re.compile(rb"\x1b\[M...", re.DOTALL)


class PacedDriver(LinuxDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._unanswered: deque[tuple[float, int]] = deque()
        self._written = 0
        self._answers: bool | None = None
        self._gone = False

    def write(self, data: str) -> None:
        if not self._gone:
            self._written += len(data.encode(errors="replace"))
            super().write(data)

    def end_frame(self) -> None:
        if self._written and self._answers is not False:
            self._unanswered.append((time.monotonic(), self._written))
            super().write("\x1b[6n")
        self._written = 0

    @property
    def congested(self) -> bool:
        frames = list(self._unanswered)
        patience = LATER_ANSWER if self._answers else FIRST_ANSWER
        if frames and time.monotonic() - frames[0][0] > patience:
            self._answers = self._answers or False
            self._unanswered.clear()
            return False
        # Until the terminal has answered once, silence may mean nothing.
        return bool(self._answers) and sum(size for _, size in frames) > MOST_IN_FLIGHT

    def run_input_thread(self) -> None:
        parser = XTermParser()
        decode = codecs.getincrementaldecoder("utf-8")(errors="ignore").decode
        leave_by = float("inf")
        while time.monotonic() < leave_by:
            if self.exit_event.is_set():
                # An answer that came after we left would be typed into the user's shell.
                if not self._unanswered:
                    return
                leave_by = min(leave_by, time.monotonic() + (2 if self._answers else 0.2))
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
                    self._answers = True
                    with suppress(IndexError):
                        self._unanswered.popleft()
                else:
                    self.process_message(message)

    def _hang_up(self) -> None:
        self._gone = True
        # Writes already queued must go somewhere, or the writer dies and leaving blocks.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        self._loop.call_soon_threadsafe(self._app.call_later, self._app.exit)
