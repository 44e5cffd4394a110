"""A real pseudo-terminal with a screen emulator at the far end, for tests and benchmarks."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress

import pyte

APP = [sys.executable, "-m", "bandit_tui"]


class Terminal:
    """`rate` limits reading to that many bytes a second, with a deep buffer in between."""

    def __init__(self, command, size=(120, 36), env=None, rate=None, answers=True, **popen):
        self.master, self.slave = pty.openpty()
        self.screen = pyte.Screen(*size)
        if answers:
            self.screen.write_process_input = self.send
        self.stream, self.rate = pyte.ByteStream(self.screen), rate
        self.received, self.backlog = b"", b""
        self.resize(*size)
        self.began = self._delivered = time.monotonic()
        ours = {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
        dropped = ("COLUMNS", "LINES", "NO_COLOR", "COLORTERM", "TMUX")
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={k: v for k, v in os.environ.items() if k not in dropped} | ours | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **popen,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for pid in self.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        for descriptor in {self.master, self.slave} - {None}:
            os.close(descriptor)
        self.master = self.slave = None

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def send(self, keys):
        os.write(self.master, keys.encode() if isinstance(keys, str) else keys)

    def poll(self):
        if self.master is None:
            time.sleep(0.002)
        elif select.select([self.master], [], [], 0.002)[0]:
            with suppress(OSError):
                self.backlog += os.read(self.master, 1 << 16)
        now = time.monotonic()
        size = int(self.rate * (now - self._delivered)) if self.rate else len(self.backlog)
        data, self.backlog, self._delivered = self.backlog[:size], self.backlog[size:], now
        self.received += data
        self.stream.feed(data.replace(b"\x1b[<u", b""))  # pyte would print this one's "u".
        return bool(data)

    @property
    def text(self):
        rows, width = self.screen.buffer, range(self.screen.columns)
        return "\n".join("".join(rows[y][x].data for x in width) for y in range(self.screen.lines))

    def until(self, wanted, seconds=30):
        """Wait for text on the screen, or for a condition. Returns the time it took."""
        began, on_screen = time.monotonic(), isinstance(wanted, str)
        done = (lambda: wanted in self.text) if on_screen else wanted
        while not done():
            while not self.poll() and on_screen and time.monotonic() - began < seconds:
                pass
            assert time.monotonic() - began < seconds, f"never saw {wanted!r}:\n{self.text}"
        return time.monotonic() - began

    def watch(self, seconds):
        """Let time pass. Returns the bytes that arrived."""
        start, end = len(self.received), time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end, seconds + 30)
        return self.received[start:]

    def processes(self):
        """The ids of the live processes in the command's session."""
        listing = subprocess.check_output(["ps", "-A", "-o", "pid=,stat="], text=True)
        found = []
        for pid, state in map(str.split, listing.splitlines()):
            with suppress(OSError):
                found += [int(pid)] * (os.getsid(int(pid)) == self.process.pid and state[0] != "Z")
        return found

    def until_gone(self):
        return self.until(lambda: self.process.poll() is not None and not self.processes())

    @property
    def restored(self):
        return bool(termios.tcgetattr(self.master)[3] & termios.ICANON)
