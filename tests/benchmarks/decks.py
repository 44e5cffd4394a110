"""A deck of 200 slides, through the app's own commands, without the frames that follow them."""

import os
import statistics
import tempfile
import time
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from bandit_tui.decks import reading, saving
from bandit_tui.decks.model import Deck
from bandit_tui.files import experiments
from bandit_tui.ui.deck_files import look_ahead
from tests.helpers import User


def _write_deck():
    lesson = experiments.load("testbed", {"runs": 5, "steps": 20})
    titled = (replace(lesson, notes=replace(lesson.notes, title=f"Slide {n}")) for n in range(200))
    saving.save(Deck("", ()), Deck("Long", tuple(map(reading.slide_of, titled))), Path("long.toml"))


def _timed(user, *keys):
    began = time.perf_counter()
    user.send(*keys)
    return time.perf_counter() - began


def rows():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_STATE_HOME"] = folder
        _write_deck()
        opening, saves, turns = [], [], []
        for _ in range(5):
            user = User(keep=True).send("o", *"long.toml")
            opening.append(_timed(user, "enter"))
            user.press("right")
            for _ in range(5):
                look_ahead(user.state)
                turns.append(_timed(user.settle(), "n"))
            saves.append(_timed(user.send("w", "enter"), "enter"))
            assert user.state.hint.text.startswith("Wrote")
        lines = len(Path("long.toml").read_text().splitlines())
    yield f"200 slides, in {lines:,} lines", "Median"
    for name, times in ("Opening", opening), ("Saving one edit", saves), ("Next slide", turns):
        yield name, f"{1000 * statistics.median(times):.0f} ms"
