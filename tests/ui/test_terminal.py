"""The installed command in a real pseudo-terminal."""

import os
import signal
import sys

import pytest

if sys.platform == "win32":
    pytest.skip("needs a Unix pseudo-terminal", allow_module_level=True)

from tests.terminal import APP, Terminal

QUESTION = b"\x1b[6n"
LONG = [*APP, "--runs", "1e6"]


def test_playing_editing_and_quitting():
    with Terminal([*APP, "-a", "greedy:initial=3", "-a", "ucb:c=2,label=腕腕"]) as terminal:
        terminal.until("Optimal pulls")
        # Sent in one piece: none of the typed letters may act as a command.
        terminal.send("G\x1b[Caquit\x15grad\r\r0.4\r")
        terminal.until("gradient 0.4")
        terminal.until("ahead")
        terminal.until("greedy initial=3.5")
        # In the list of agents, in the table, and at the end of its line in each chart.
        terminal.until(lambda: terminal.text.count("腕腕") == 4)
        terminal.resize(80, 24)
        terminal.until("vs best")
        terminal.send("q")
        terminal.until_gone()
        assert terminal.process.returncode == 0 and terminal.restored


def test_partial_repaints_leave_the_same_screen_as_a_full_one():
    with Terminal(APP) as terminal:
        terminal.until("step   2")
        terminal.send("\x1b[C?qG")
        terminal.until("step 1,000/1,000")
        terminal.until(lambda: not terminal.watch(1))
        pieced = terminal.text
        terminal.send("t")
        terminal.until("Theme: light")
        terminal.watch(0.5)
        assert pieced.splitlines()[:-3] == terminal.text.splitlines()[:-3]


@pytest.mark.parametrize("how", ["q", "\x03", signal.SIGTERM, signal.SIGHUP])
def test_leaving_mid_run_restores_the_terminal_and_ends_the_workers(how):
    with Terminal(LONG) as terminal:
        terminal.until("runs so far")
        assert len(terminal.processes()) > 1
        terminal.send(how) if isinstance(how, str) else terminal.process.send_signal(how)
        terminal.until_gone()
        terminal.watch(0.1)
        assert terminal.restored and not terminal.screen.cursor.hidden
        assert b"\n" not in terminal.received.rpartition(b"\x1b[?1049l")[2]


def test_interrupting_a_burst_of_keys_exits_cleanly():
    with Terminal([*APP, "--runs=20"]) as terminal:
        terminal.until("? help")
        start = len(terminal.received)
        terminal.send("o\r" * 10)
        # By its first frame, the burst is waiting for a lesson to be read.
        terminal.until(lambda: QUESTION in terminal.received[start:])
        terminal.send("\x03")
        terminal.until_gone()
        terminal.watch(0.1)
        assert terminal.process.returncode == 0 and terminal.restored
        assert b"Traceback" not in terminal.received


def test_no_worker_outlives_a_killed_app():
    # With hang-ups ignored, only the workers' own watch can end them.
    with Terminal(["sh", "-c", 'trap "" HUP; exec "$@"', "sh", *LONG]) as terminal:
        terminal.until("runs so far")
        terminal.process.kill()
        assert terminal.until_gone() < 30


def test_a_closed_terminal_ends_the_app_even_with_hang_ups_ignored():
    with Terminal(["sh", "-c", 'trap "" HUP; "$@"; true', "sh", *LONG]) as terminal:
        terminal.until("runs so far")
        terminal.hang_up()
        assert terminal.until_gone() < 30


def test_stray_bytes_are_ignored():
    with Terminal(APP) as terminal:
        terminal.until("Agents")
        terminal.send(b"\xe9\x1b[M qq\x1b[M \xff\xe9l")
        terminal.until("initial=0.5")
        assert terminal.process.poll() is None


def test_a_terminal_that_never_answers_still_plays():
    with Terminal(APP, answers=False) as terminal:
        terminal.until("step   4")
        terminal.send("q")
        terminal.until_gone()
        assert terminal.process.returncode == 0


def test_interrupting_run():
    with Terminal([*APP, "run", "--runs", "1e7"]) as terminal:
        terminal.until("Running")
        terminal.send("\x03")
        terminal.until_gone()
        terminal.watch(0.1)
        assert terminal.process.returncode == 130 and not terminal.text.replace("^C", "").strip()


def test_an_unusable_home_does_not_stop_the_app():
    with Terminal([*APP, "--resume"], env={"XDG_STATE_HOME": "/dev/null/x"}) as terminal:
        terminal.until("Nothing to resume")
        terminal.send("lq")
        terminal.until_gone()
        assert terminal.process.returncode == 0


def test_idling_sends_nothing():
    with Terminal(APP) as terminal:
        terminal.until("Agents")
        terminal.send("G")
        terminal.until("Holds")
        terminal.until(lambda: not terminal.watch(0.5))
        terminal.send("\x1b[<35;50;9M")
        assert terminal.watch(1) == b""


def test_frames_wait_for_the_terminal_to_catch_up():
    with Terminal(APP) as terminal:
        terminal.until("step   1")
        terminal.screen.write_process_input = (held := []).append
        terminal.watch(3)
        assert len(held) < 25 and not terminal.watch(0.3)
        terminal.screen.write_process_input = terminal.send
        terminal.send("".join(held))
        # It plays on, for more frames than it would send unanswered.
        start = len(terminal.received)
        terminal.until(lambda: terminal.received.count(QUESTION, start) > 25)
        terminal.send("G")
        terminal.until("step 1,000")


@pytest.mark.parametrize(
    ("key", "shown"), [("m", "Total regret"), ("2", "parameter study"), ("[", "1/2x")]
)
def test_escape_and_the_next_key_in_one_write(key, shown):
    with Terminal([*APP, "--runs=20"]) as terminal:
        terminal.until("Agents")
        terminal.send("\r12")
        terminal.until("│  12 ")
        terminal.send("\x1b" + key)
        terminal.until(shown)
        assert "initial=12" not in terminal.text


def test_mouse_reports_on_their_way_never_reach_the_shell():
    with Terminal(
        ["sh", "-c", '"$@"; echo left; read line; echo "[$line]"', "sh", *APP]
    ) as terminal:
        terminal.until("step   1")
        terminal.send("G")
        terminal.until("Holds")
        terminal.until(lambda: not terminal.watch(0.3))
        terminal.screen.write_process_input = (held := []).append
        terminal.send("q")
        # With latency, the mouse goes on reporting after the app has told it to stop.
        terminal.until(lambda: b"\x1b[?1000l" in terminal.received)
        terminal.watch(0.1)
        terminal.send("\x1b[<32;81;10M" + "".join(held))
        terminal.until("left")
        terminal.send("\r")
        terminal.until("[]")
        assert b"\x1b[?1003h" not in terminal.received


def test_repainting_and_suspending():
    with Terminal([*APP, "--runs=20"]) as terminal:
        terminal.until("? help")
        terminal.send("G")
        terminal.until("Press +")
        terminal.until(lambda: not terminal.watch(0.5))
        whole = terminal.text
        terminal.screen.reset()
        terminal.send("\x0c")
        terminal.until(whole)
        terminal.send("\x1a")
        terminal.until(lambda: os.waitpid(terminal.process.pid, os.WUNTRACED | os.WNOHANG)[0])
        assert terminal.restored
        terminal.watch(0.1)
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.until(whole)
        terminal.send("l")
        terminal.until("initial=0.5")


def legend(terminal):
    """The mark and colour of each agent in the list."""
    return [
        (cell.data, cell.fg) for cell in (terminal.screen.buffer[row][2] for row in range(2, 7))
    ]


FIVE = [
    *APP,
    "--runs=200",
    *(f"-a{name}" for name in ("greedy", "ucb", "thompson", "imed", "moss")),
]


@pytest.mark.parametrize("term", ["xterm", "linux", "screen"])
def test_series_stay_distinct_in_sixteen_colours(term):
    with Terminal(FIVE, env={"TERM": term}) as terminal:
        terminal.until("? help")
        assert len({colour.removeprefix("bright") for _, colour in legend(terminal)}) == 5
        assert b"38;5;" not in terminal.received


def test_without_colour_series_differ_by_their_marks():
    with Terminal(FIVE, env={"NO_COLOR": "1"}) as terminal:
        terminal.until("? help")
        terminal.send("G")
        terminal.until(lambda: not terminal.watch(1))
        assert {colour for _, colour in legend(terminal)} == {"default"}
        charts = "".join(row[32:] for row in terminal.text.splitlines()[1:24])
        assert len({mark for mark, _ in legend(terminal) if mark in charts}) == 5


@pytest.mark.parametrize(("encoding", "is_ascii"), [("", False), ("ascii", True)])
def test_the_c_locale_counts_as_utf_8_unless_ascii_is_asked_for(encoding, is_ascii):
    env = {"LANG": "C", "LC_ALL": "", "LC_CTYPE": "", "PYTHONIOENCODING": encoding}
    with Terminal([*APP, "run", "--runs=5", "--steps=20", "--jobs=1"], env=env) as terminal:
        terminal.until("Pulls and bias")
        assert terminal.received.decode().isascii() == is_ascii


def test_an_ascii_terminal_gets_ascii():
    with Terminal(FIVE, env={"PYTHONIOENCODING": "ascii"}) as terminal:
        terminal.until("behind by")
        terminal.until("***")
        assert terminal.received.isascii() and b"\\u" not in terminal.received
        assert terminal.text.count("?") == 1
