"""The app, timed from outside through a real pseudo-terminal."""

import re
import statistics
import tempfile
import time
from pathlib import Path

from tests.terminal import APP, Terminal

CURVE = re.compile("[\u2801-\u28ff]")


def launch(*options, **settings):
    home = tempfile.mkdtemp()
    env = {"XDG_STATE_HOME": home, "XDG_CONFIG_HOME": home}
    return Terminal([*APP, *options], env=env, **settings)


def key_times(terminal, presses=20):
    """Each press moves to the next pane or back, which changes the hint."""
    times = []
    for press in range(presses):
        terminal.send("\x1b[Z" if press % 2 else "\t")
        times.append(terminal.until(lambda back=press % 2: (" type = " in terminal.text) != back))
        terminal.watch(0.11)
    return statistics.median(times)


def peak_megabytes(pids):
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in pids)
    return max(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) / 1000


def rows():
    starts, edits = [], []
    for _ in range(5):
        with launch() as terminal:
            terminal.until(lambda: CURVE.search(terminal.text))
            starts.append(time.monotonic() - terminal.began)
            terminal.send("G")
            terminal.until("502")
            for initial in ("0.5", "1"):
                terminal.watch(0.4)
                terminal.send("l")
                edits.append(
                    terminal.until(f"initial={initial} ")
                    + terminal.until(lambda: "computing" not in terminal.text)
                )
    yield "Start to first curve", f"{statistics.median(starts):.2f} s"
    yield "Edit to its whole new curve", f"{1000 * statistics.median(edits):.0f} ms"
    for name, options in {
        "Compare, 3e9 pulls under way": "--runs 1e6",
    }.items():
        with launch(*options.split()) as terminal:
            terminal.until("computing")
            terminal.send("\t")
            terminal.watch(1)
            yield f"Key to screen, {name}", f"{1000 * key_times(terminal):.0f} ms"
            terminal.send("q")
            yield f"Quit to no process left, {name}", f"{terminal.until_gone():.2f} s"
    for options in ("--runs 20000", "--steps 1e6 --runs 20 -a ucb -a greedy"):
        with launch(*options.split()) as terminal:
            terminal.until("computing")
            terminal.until(lambda: terminal.watch(0.5) and "computing" not in terminal.text, 300)
            yield f"Largest process, `{options}`", f"{peak_megabytes(terminal.processes()):.0f} MB"
