"""Keeps the user's work on disk as it changes, from a thread, so that no key waits for a write."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bandit_tui.decks import drafts
from bandit_tui.decks.drafts import Draft
from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.serialize import Table
from bandit_tui.files import home
from bandit_tui.files.experiments import load


class Keeper:
    """`unread` are resumed tabs that could not be opened, and stay in the state for later."""

    def __init__(self, unread: Sequence[Table] = ()) -> None:
        self._unread = unread
        self._writer = ThreadPoolExecutor(1)
        # The latest write for each file. In a burst of edits, those in between are skipped.
        self._waiting: dict[str, Callable[[], None]] = {}
        # Opening the app out of habit must not wipe out what a dropped connection left.
        self._tabs = [load(None)]
        self._untouched = True
        self._decks: list[Draft] = []
        # By name, each deck as it was when its file was last seen to.
        self._seen: dict[str, Draft] = {}
        self._failure = ""
        self._told = False

    def keep_tabs(self, experiments: list[Experiment]) -> None:
        """For --resume."""
        if self._untouched:
            # Merely looking at the first lesson in another way is not work to keep.
            first = self._tabs[0]
            self._untouched = [one.with_view(first.view) for one in experiments] == [first]
        if experiments != self._tabs and not self._untouched:
            self._tabs = experiments
            self._queue("tabs", partial(home.remember, experiments, self._unread))

    def keep_decks(self, decks: Mapping[str, Draft]) -> None:
        """For --resume, and unsaved edits for every later start."""
        latest = list(decks.values())
        # A deck that opens on the first lesson's tab, or on text, is still a place to resume at.
        self._untouched &= not (latest[-1].lasting and latest[-1].base.sources)
        if latest != self._decks and not self._untouched:
            self._decks = latest
            self._queue("decks", partial(drafts.remember, latest))
        for name, deck in decks.items():
            draft = deck._replace(place=0)
            has_file = name in self._seen or draft.taken
            if (draft.unsaved or has_file) and draft != self._seen.get(name):
                self._seen[name] = draft
                self._queue(name, partial(drafts.keep, name, draft))

    def keep_draft(self, name: str, experiment: Experiment) -> None:
        """For the list of recent experiments."""
        self._queue(name, partial(home.keep_recent, name, experiment))

    def news(self) -> str:
        """That a write has failed, the first time that it is asked afterwards."""
        if self._told or not self._failure:
            return ""
        self._told = True
        return f"Edits are not being kept for next time, so save them yourself. {self._failure}"

    def close(self, decks: Mapping[str, Draft]) -> None:
        """Write the unsaved decks once more, since another copy may have taken their files over."""
        self._seen = {name: draft for name, draft in self._seen.items() if not draft.unsaved}
        self.keep_decks(decks)
        self.flush()

    def flush(self) -> None:
        """Wait for every write so far."""
        self._writer.submit(lambda: None).result()

    def _queue(self, name: str, write: Callable[[], None]) -> None:
        self._waiting[name] = write
        self._writer.submit(self._write, name)

    def _write(self, name: str) -> None:
        if write := self._waiting.pop(name, None):
            try:
                write()
            except (InputError, OSError) as error:
                self._failure = str(error)
