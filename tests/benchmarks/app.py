"""The app, timed from outside through a real pseudo-terminal. It reads /proc, so needs Linux."""

import os
import re
import select
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bandit_tui.files.experiments import lessons, notes
from tests.benchmarks.timing import peak_megabytes, seconds
from tests.helpers import User
from tests.terminal import APP, Terminal

CURVE = re.compile("[\u2801-\u28ff]")
# Textual loads a widget only when it is named, so these are the ones loaded at start-up.
BARE = """import numpy, plotext, textual.app
from textual.widgets import Footer, Input, OptionList, Static, Tabs"""
TABS = ("testbed", "parameter-study", "best-arm", "r-max")


@contextmanager
def launch(*options, **settings):
    with tempfile.TemporaryDirectory() as home:
        env = {"XDG_STATE_HOME": home, "XDG_CONFIG_HOME": home}
        with Terminal([*APP, *options], env=env, **settings) as terminal:
            yield terminal


def key_time(terminal, presses=16):
    """The median time from a key to its effect: the speed shown at the end of the transport."""
    times, row = [], terminal.screen.lines - 2
    for press in range(presses):
        terminal.send("]["[press % 2])
        cell = terminal.screen.buffer[row]
        times.append(
            terminal.until(
                lambda c=cell, p=press: c[terminal.screen.columns - 3].data == "21"[p % 2]
            )
        )
        terminal.watch(0.11)
    return f"{1000 * statistics.median(times):.0f} ms"


def cpu_seconds(pids):
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def settle(terminal):
    terminal.until("? help")
    terminal.until(lambda: (terminal.watch(0.1), "computing" not in terminal.text)[1], 300)


def drawn(terminal, label):
    return label in (text := terminal.text) and "computing" not in text


def rows():
    yield "At 120x36", "Measured"
    starts, bare, edits = [], [], []
    for _ in range(5):
        bare.append(seconds(lambda: subprocess.run([sys.executable, "-c", BARE], check=True), 1))
        with launch() as terminal:
            terminal.until(lambda: CURVE.search(terminal.text))
            starts.append(time.monotonic() - terminal.began)
            terminal.send("G")
            terminal.until("Holds")
            for initial in ("0.5", "1"):
                terminal.watch(0.4)
                terminal.send("l")
                edits.append(terminal.until(partial(drawn, terminal, f"initial={initial} ")))
    yield "Start to first curve", f"{statistics.median(starts):.2f} s"
    ratio = statistics.median(starts) / statistics.median(bare)
    yield "Bare imports of numpy, plotext and Textual's widgets", f"{statistics.median(bare):.2f} s"
    yield "First curve over bare imports", f"{ratio:.2f} times"
    yield "Edit to its whole new curve", f"{1000 * statistics.median(edits):.0f} ms"
    yield "Next slide, computed ahead", f"{1000 * statistics.median(slide_times()):.0f} ms"
    for name, options in (("3e9 pulls", "--runs 1e6"), ("R-max", "r-max --runs 1000")):
        with launch(*options.split()) as terminal:
            terminal.until("computing")
            yield f"Key to screen, {name} under way", key_time(terminal)
            terminal.send("q")
            yield f"Quit to no process left, {name} under way", f"{terminal.until_gone():.2f} s"
    for options in ("--runs 20000", "--steps 1e6 --runs 200 -a ucb"):
        with launch(*options.split()) as terminal:
            settle(terminal)
            yield f"Largest process, `{options}`", f"{peak_megabytes(terminal.processes()):.0f} MB"


def until_idle(terminal):
    """Put the playhead at the end, and wait until no process of the app is working."""
    settle(terminal)
    terminal.send("G")
    spent = 1
    while spent > 0.02:
        before = cpu_seconds(terminal.processes())
        terminal.watch(1)
        spent = cpu_seconds(terminal.processes()) - before


def slide_times():
    """From `n` to the last byte of the next slide's first frame, once it has been computed."""
    names = ("testbed", "optimism", "ucb", "best-arm", "policy-iteration", "gradient")
    times = []
    with launch(*names, "--runs", "200") as terminal:
        for number in range(2, len(names) + 1):
            terminal.until(f"{number - 1} of {len(names)}")
            until_idle(terminal)
            began = time.monotonic()
            terminal.send("n")
            # The emulator is slower than a terminal, so it gets the bytes afterwards.
            while select.select([terminal.master], [], [], 0.005 if terminal.backlog else 5)[0]:
                terminal.backlog += os.read(terminal.master, 1 << 16)
                ended = time.monotonic()
            times.append(ended - began)
            terminal.stream.feed(terminal.backlog)
            terminal.backlog = b""
            assert f"{number} of {len(names)}" in terminal.text
            assert "computing" not in terminal.text
    return times


def link_rows():
    yield "At 120x40", "Making a frame", "Frames/s", "KB/s", "Key at 32 KB/s", "Idle for 3 s"
    for lesson in TABS:
        user = User(lesson, (120, 40))
        drawing = (
            seconds(
                lambda u=user: (u.press("r"), [(u.state.tick(0.1), u.lines) for _ in range(50)])
            )
            / 50
        )
        with launch(lesson, size=(120, 40)) as terminal:
            settle(terminal)
            terminal.send("r")
            terminal.watch(0.3)
            sent = terminal.watch(5)
            terminal.send("G")
            terminal.watch(1)
            before = cpu_seconds(terminal.processes())
            idle = f"{len(terminal.watch(3))} bytes, "
            idle += f"{cpu_seconds(terminal.processes()) - before:.2f} s of CPU"
        with launch(lesson, size=(120, 40), rate=32_000) as terminal:
            terminal.until("? help")
            slow = key_time(terminal)
        frames = sent.count(b"\x1b[6n") / 5
        yield (
            f"`{lesson}`",
            f"{1000 * drawing:.1f} ms",
            f"{frames:.0f}",
            f"{len(sent) / 5000:.1f}",
            slow,
            idle,
        )


def dialog_rows():
    yield "Opening a dialog at 120x36", "Sent"
    with launch() as terminal:
        settle(terminal)
        terminal.send("G")
        for name, key in (("A prompt", "\r"), ("Palette", ":"), ("Lessons", "o"), ("Help", "?")):
            terminal.until(lambda: not terminal.watch(0.5))
            terminal.send(key)
            yield name, f"{len(terminal.watch(1)) / 1000:.1f} KB"
            terminal.send("\x1b")


def has_result(terminal):
    """A curve, a count of samples or a value is on screen, or else all is computed."""
    text = terminal.text
    shown = re.search(r"[\u2801-\u28ff•]|median \d|\d samples |\[-?\d\.\d+\*\]", text)
    return shown or ("Try: " in text and "computing" not in text)


def lesson_rows():
    yield "Lesson", "First result", "All computed"
    for lesson in lessons():
        with launch(lesson) as terminal:
            if notes(lesson).question:
                terminal.until("Predict first")
                terminal.send(" ")
            terminal.until(partial(has_result, terminal))
            first = time.monotonic() - terminal.began
            settle(terminal)
            yield f"`{lesson}`", f"{first:.2f} s", f"{time.monotonic() - terminal.began:.1f} s"
