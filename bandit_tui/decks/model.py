"""A deck is its slides in order, and a slide is a table as a file would hold it.

The deck as it was read, the deck as its files are now, and the deck with the user's edits are
three values of this one type.
"""

import os
import secrets
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from bandit_tui.decks.listing import INLINE, Stamp
from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.serialize import Table, part_table
from bandit_tui.files import course
from bandit_tui.files.disk import expand

MAX_SLIDES = 200


def new_key() -> str:
    """For a slide that no file has yet."""
    return f"+{secrets.token_hex(6)}"


def _same_path(one: Path, other: Path) -> bool:
    return one == other or os.path.realpath(one) == os.path.realpath(other)


@dataclass(frozen=True)
class Slide:
    # What it is known by from one reading to the next: its lesson, its file, or "file#name".
    key: str = field(default_factory=new_key)
    # None if its file cannot be read. It is empty for a CSV file, which is read only when built.
    table: Table | None = None
    # A lesson's name, a path, or "#name" within `file`. Empty if it has never been saved.
    source: str = field(default="", compare=False)
    file: Path | None = field(default=None, compare=False)
    # Which entry of the deck's `slides` brought it. A chapter or a folder brings several.
    entry: int = field(default=-1, compare=False)
    # Once it is built: what it runs, with the deck's options, or why it cannot.
    experiment: Experiment | None = field(default=None, compare=False, repr=False)
    error: str = field(default="", compare=False)

    def with_table(self, table: Table | None, experiment: Experiment | None = None) -> Self:
        return replace(self, table=table, experiment=experiment, error="")

    @property
    def unbuilt(self) -> Self:
        return self.with_table(self.table)

    def get(self, key: str) -> object:
        """A value of its table, in whatever letter case the key was typed."""
        return next((v for k, v in (self.table or {}).items() if k.lower() == key), None)

    @property
    def text(self) -> str | None:
        """The Markdown of a text slide, and None for any other."""
        text = self.get("text")
        return text if isinstance(text, str) and self.get("agents") is None else None

    @property
    def title(self) -> str:
        if title := self.get("title"):
            return str(title)
        if self.text is not None:
            return self.text.strip().partition("\n")[0].strip("# ")[:80] or "(blank)"
        return self.source or (self.experiment.problem_label if self.experiment else "(untitled)")

    @property
    def is_lesson(self) -> bool:
        return self.source in course.lessons()

    @property
    def is_inline(self) -> bool:
        return self.source.startswith(INLINE)

    @property
    def folder(self) -> Path:
        """Where its relative paths start."""
        return self.file.parent if self.file else Path()

    @property
    def data(self) -> Path | None:
        """The file that its problem reads, if any."""
        try:
            path = part_table(self.get("problem")).get("path")
        except InputError:
            return None
        return self.folder / expand(path) if isinstance(path, str) and path else None


@dataclass(frozen=True)
class Deck:
    title: str
    slides: tuple[Slide, ...]
    caption: str = ""
    # What opens it again, from any folder. None of the rest is an edit, so it is not compared.
    sources: tuple[str, ...] = field(default=(), compare=False)
    # The deck file that decides the order, with its text and its list `slides`.
    file: Path | None = field(default=None, compare=False)
    text: str = field(default="", compare=False, repr=False)
    entries: tuple[str, ...] = field(default=(), compare=False)
    # Whether it is one experiment, opened alone. Then `file` and `text` are the experiment's.
    alone: bool = field(default=False, compare=False)
    # Options such as runs, which are laid over each slide that has them, and never saved.
    overrides: Table = field(default_factory=dict, compare=False, repr=False)
    # Of every file and folder that it was read from.
    stamps: tuple[Stamp, ...] = field(default=(), compare=False, repr=False)

    @property
    def by_key(self) -> dict[str, Slide]:
        return {slide.key: slide for slide in self.slides}

    @property
    def own_file(self) -> Path | None:
        """The file that saving changes: the user's own TOML, and not the course's or a result."""
        if self.file is None or self.file.is_relative_to(course.FOLDER):
            return None
        return None if self.text.lstrip().startswith("{") else self.file

    @property
    def own_deck_file(self) -> Path | None:
        return None if self.alone else self.own_file

    def is_saved_in(self, path: Path) -> bool:
        return bool(self.own_file and _same_path(self.own_file, path))

    def holds(self, slide: Slide) -> bool:
        """Whether a slide's table stands in the deck's own file."""
        return bool(self.file and slide.file and _same_path(self.file, slide.file))

    def faults(self) -> list[str]:
        """A line for each broken slide."""
        numbered = enumerate(self.slides, 1)
        return [f"slide {number}: {slide.error}" for number, slide in numbered if slide.error]

    def inputs(self) -> dict[Path, str]:
        """The files that its slides are read from, each with what it is, other than its own."""
        found: dict[Path, str] = {}
        for number, slide in enumerate(self.slides, 1):
            if data := slide.data:
                found[data.absolute()] = f"the data of slide {number}"
            if slide.file and not self.holds(slide):
                found[slide.file.absolute()] = f"the file of slide {number}"
        return found
