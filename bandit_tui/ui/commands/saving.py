"""Opening lessons and files, and saving."""

import os
import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from bandit_tui.errors import InputError
from bandit_tui.files import experiments
from bandit_tui.files.disk import expand
from bandit_tui.ui.actions import action
from bandit_tui.ui.bench import Bench
from bandit_tui.ui.dialog import Choice, Dialog, Typing

files = partial(action, group="Files")


@files("open", "o", "Open a lesson or a file", brief="lessons", rank=4)
def open_source(bench: Bench) -> None:
    choices = []
    for name in experiments.lessons():
        notes = experiments.notes(name)
        choices.append(Choice(name, notes.title, name, f"{notes.caption} ({notes.source})"))
    here = sorted(islice(Path().glob("*.toml"), 500))
    choices += [Choice(path.name, "file", path.name) for path in here if path.stem != "pyproject"]
    bench.dialog = Dialog(
        "Open",
        lambda source: bench.open(experiments.load(_named(source))),
        choices,
        Typing(),
        "a lesson, or the path of a file",
        "Enter opens the file at this path.",
    )


def _named(text: str) -> str:
    if text.strip() in ("", "-"):
        raise InputError("type the name of a file")
    return text.strip()


def ask_path(
    bench: Bench, title: str, suffix: str, about: str, write: Callable[[Path], None]
) -> None:
    """Ask where to write, and ask again before replacing a file."""

    def finish(path: Path) -> None:
        write(path)
        bench.say(f"Wrote {path.absolute()}", "good")

    def accept(text: str) -> None:
        path = expand(_named(text))
        path = path if path.suffix or not path.name else path.with_name(path.name + suffix)
        if not os.path.lexists(path):
            finish(path)
            return
        choices = [
            Choice("Keep it", "and choose another name", lambda: ask(str(path))),
            Choice("Replace it", "", lambda: finish(path)),
        ]
        bench.dialog = Dialog(f"{path.name} exists", lambda then: then(), choices)

    def ask(name: str) -> None:
        bench.dialog = Dialog(title, accept, typing=Typing(name), about=about)

    stem = re.sub(r"\W+", "-", bench.tab.experiment.notes.title.lower())[:40].strip("-")
    ask((stem or bench.tab.experiment.kind.name) + suffix)


@files("save", "w", "Save the experiment")
def save(bench: Bench) -> None:
    about = "A file that `bandit-tui FILE` opens and `bandit-tui run FILE` repeats."
    ask_path(bench, "Save as", ".toml", about, partial(experiments.save, bench.tab.experiment))
