"""Starts the app, and keeps what is on screen saved for --resume."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from bandit_tui.errors import InputError
from bandit_tui.experiments.spec import Experiment
from bandit_tui.files.experiments import load
from bandit_tui.files.home import Resumed, remember
from bandit_tui.ui.app import BanditApp
from bandit_tui.ui.bench import Bench
from bandit_tui.ui.preferences import load_preferences
from bandit_tui.work.session import Session

# Seconds that quitting waits for an export.
_LAST_ERRAND = 20


def launch(start: Resumed, session: Session, plugins: Sequence[Path]) -> int:
    look, keys = load_preferences()
    first, *others = start.experiments
    bench = Bench(first, session, look, plugins)
    for experiment in others:
        bench.open(experiment)
    bench.keys = keys
    bench.say(start.lost, "warn")
    waiting: list[list[Experiment]] = []
    untouched = [load(None)]

    def save_latest() -> None:
        # A home that cannot be written costs only the resuming.
        with suppress(IndexError, InputError):
            remember(waiting.pop(), start.unread)

    def note(experiments: list[Experiment]) -> None:
        # Opening the app out of habit must not wipe out what a dropped connection left.
        if experiments == untouched:
            return
        untouched.clear()
        waiting[:] = [experiments]
        writer.submit(save_latest)

    with ThreadPoolExecutor(1) as writer:
        app = BanditApp(bench, note)
        app.run()
    wait(bench.errands, _LAST_ERRAND)
    return app.return_code or 0
