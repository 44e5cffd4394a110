"""The entry point. Imports happen inside it, so that each command pays only for its own."""

import gc
import io
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from bandit_tui.errors import Ambiguous, BugError, InputError, blame, printable

if TYPE_CHECKING:
    from bandit_tui.cli.arguments import Options

# Seconds: long enough for one slice to finish an edit on the opening screen, and no longer, since
# an edit may have to wait for a slice that it has made stale.
_SLICE = 0.1


def main(argv: list[str] | None = None) -> int:
    # Our matrices are small: threads would only slow start-up and fight the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.stderr is None:
        _discard(2)
        sys.stderr = os.fdopen(2, "w")
    try:
        if sys.stdout is None:
            raise InputError("standard output is closed; to discard it, use >/dev/null")
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except (InputError, BugError) as error:
        return _report(error)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes once more on exit; give that somewhere to go.
        _discard(1)
        if not isinstance(error, BrokenPipeError):
            return _report(InputError(str(error)))
        return 0
    except Exception as error:
        return _report(blame(error))
    finally:
        gc.enable()
    return status


def _discard(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    os.set_inheritable(descriptor, True)


def _report(error: InputError | BugError) -> int:
    """Say what went wrong, and return the exit status for it."""
    lines, status = [f"bandit-tui: {error}"], 2
    if isinstance(error, Ambiguous):
        first, *rest = error.lines()
        lines = [f"bandit-tui: {first}", *rest]
    if isinstance(error, BugError):
        lines, status = "\n".join(error.__notes__).splitlines(), 1
        lines.append(
            "bandit-tui: this is a bug in bandit-tui, not in your input; "
            "please report it with the traceback above"
        )
    with suppress(OSError):
        print(*map(printable, lines), sep="\n", file=sys.stderr)
    return status


def _dispatch(argv: list[str]) -> int:
    # Imports make many objects and no garbage, so collecting during them is wasted time.
    # The app starts collecting again in `launch`.
    gc.disable()
    from bandit_tui.cli import arguments
    from bandit_tui.render.terminal.symbols import LOOKALIKE

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=LOOKALIKE)
    command = argv[0] if argv and argv[0] in ("run", "list") else ""
    options = arguments.parse(argv[bool(command) :], command)
    if not command:
        return _open_app(options)
    gc.enable()
    if command == "run":
        from bandit_tui.cli.run import run

        return run(options)
    from bandit_tui.cli.listing import list_topics

    list_topics(options.source)
    return 0


def _open_app(options: "Options") -> int:
    from bandit_tui.cli.opening import opening
    from bandit_tui.work.pools import Processes, can_fork, cores
    from bandit_tui.work.session import Session

    if options.source == "-":
        raise InputError("the app reads keys from standard input; use `bandit-tui run -`")
    start, source = opening(options)
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()):
        raise InputError(
            "the app needs a terminal; use `bandit-tui run` to print results, "
            "or `ssh -t` to get a terminal over SSH"
        )
    # Plain key codes are enough for us, and are the ones that survive a dropped connection.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    # We pace frames ourselves, and Textual's own pacing would only delay a key's.
    os.environ.setdefault("TEXTUAL_FPS", "500")
    # The threads that talk to the workers would wait 5 ms at each turn while a frame is drawn.
    sys.setswitchinterval(0.001)
    # A copy would find a plugin's names taken when its classes arrive by pickle.
    fork = can_fork() and not options.plugin
    # Work starts first, and so goes on while the screen's libraries load.
    pool = Processes(options.jobs or min(cores(), 16), background=True, fork=fork)
    try:
        session = Session(pool, _SLICE)
        session.want(point.job for point in start.experiments[-1].points)
        from bandit_tui.ui.launch import launch

        status = launch(start, source, session, options.plugin)
    finally:
        pool.close()
    for bug in session.bugs.values():
        status = _report(bug)
    return status
