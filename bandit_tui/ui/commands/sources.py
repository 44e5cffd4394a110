"""Opening lessons, decks, files and recent edits, and reloading the user's own code."""

import time
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from bandit_tui.components import Component, latest
from bandit_tui.data import verdict_of
from bandit_tui.decks import drafts, reading
from bandit_tui.decks.drafts import Draft, Kept
from bandit_tui.decks.listing import is_deck
from bandit_tui.errors import InputError
from bandit_tui.experiments.axes import Owner
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.serialize import Table, from_table
from bandit_tui.files import course, experiments, home
from bandit_tui.files.plugins import load_plugin
from bandit_tui.present.numbers import count
from bandit_tui.ui import deck_files
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands.decks import announce_broken
from bandit_tui.ui.commands.saving import named, size
from bandit_tui.ui.commands.tabs import open_lesson, play
from bandit_tui.ui.data_files import with_data
from bandit_tui.ui.dialogs import Menu, Option, complete_name, complete_path
from bandit_tui.ui.state import AppState

_MOST_NEARBY = 500


@action("open", "o", "Open a lesson or a file", brief="lessons", rank=4)
def open_menu(state: AppState) -> None:
    def show(choices: list[Option]) -> None:
        placeholder = "a lesson, a chapter, or the path of a file or folder"
        about = "Enter opens the file or folder at this path."
        accept = partial(open_source, state)
        state.ask(Menu("Open", choices, accept, placeholder, about, complete=_complete_source))

    state.work(partial(_sources, state), show)


def _sources(state: AppState) -> list[Option]:
    edited = [_recent_choice(state, item) for item in home.recent()]
    own, near, files = _own_decks(state), *_nearby(state)
    # The latest few are in sight at once, and the rest do not push the lessons out of it.
    first = own[:2] + near[:3] + edited[:3]
    return first + _course(state) + own[2:] + near[3:] + files + edited[3:]


def _course(state: AppState) -> list[Option]:
    choices = []
    for name, chapter in course.chapters().items():
        titles = "; ".join(experiments.notes(lesson).heading for lesson in chapter.lessons)
        titles = titles if titles.endswith("?") else f"{titles}."
        about = f"A chapter of {count(len(chapter.lessons), 'lesson')}: {titles}"
        choices.append(
            Option(name, chapter.title, partial(open_source, state, name), about, "accent")
        )
        for lesson in chapter.lessons:
            notes, pick = experiments.notes(lesson), partial(open_source, state, lesson)
            preview = f"Predict first: {notes.question}" if notes.question else notes.cited
            choices.append(Option(f"  {lesson}", notes.heading, pick, preview))
    return choices


def _nearby(state: AppState) -> tuple[list[Option], list[Option]]:
    """The decks in the working folder, and then its other files and folders of experiments."""
    near, others = [], []
    for path in sorted(islice(Path().glob("*.toml"), _MOST_NEARBY)):
        pick = partial(open_source, state, path.name)
        if is_deck([path.name]):
            near.append(Option(path.name, "deck", pick))
        elif path.stem != "pyproject":
            others.append(Option(path.name, "file", pick))
    for suffix in (".csv", ".tsv"):
        for path in sorted(islice(Path().glob(f"*{suffix}"), _MOST_NEARBY)):
            others.append(Option(path.name, "table", partial(open_source, state, path.name)))
    inside = islice(Path().glob("[!.]*/*.toml"), _MOST_NEARBY)
    for folder in sorted({path.parent for path in inside if path.stem != "pyproject"}):
        others.append(Option(f"{folder}/", "folder", partial(open_source, state, f"{folder}/")))
    return near, others


def _own_decks(state: AppState) -> list[Option]:
    """The user's deck, and any that this or an earlier start left unsaved."""
    choices, names = [], set()
    for deck in reversed(state.decks.all()):
        names |= {deck.name, *(stamp.path.stem for stamp in deck.taken)}
        if deck.unsaved or (deck is state.decks.own and deck.slides):
            titles = "; ".join(slide.title for slide in deck.slides)
            choices.append(Option(deck.label, size(deck), partial(play, state, deck), titles))
    return choices + [_unsaved_choice(state, k) for k in drafts.unsaved() if k.name not in names]


def _when(seconds: float) -> str:
    return time.strftime("%d %b %H:%M", time.localtime(seconds))


def _unsaved_choice(state: AppState, kept: Kept) -> Option:
    def pick() -> None:
        open_now = state.decks.drafts()
        state.work(
            lambda: deck_files.prepared(kept.draft(), open_now),
            lambda opening: announce_broken(state, deck_files.open_deck(state, opening)),
            "Opening the deck",
        )

    when = _when(kept.stamp.seconds if kept.stamp else 0)
    return Option(f"deck {when}", f"{kept.table.get('title')}, unsaved", pick)


def _recent_choice(state: AppState, item: home.Recent) -> Option:
    def load() -> tuple[Experiment, Experiment]:
        experiment = from_table(item.table, with_data)
        return experiment, experiments.as_taught(experiment)

    def finish(loaded: tuple[Experiment, Experiment]) -> None:
        state.open(*loaded)
        deck_files.stand_alone(state)

    pick = partial(state.work, load, finish, f"Opening {item.title}")
    return Option(f"recent {_when(item.edited)}", f"{item.title}, edited", pick, item.summary)


def _complete_source(typed: str) -> str:
    name = complete_name([*course.lessons(), *course.chapters()], typed)
    return name if name != typed else complete_path(typed)


def open_source(state: AppState, source: str) -> None:
    name = named(source)
    if name.lower() in course.lessons():
        open_lesson(state, name.lower())
    else:
        open_file(state, name, {})


def open_file(state: AppState, name: str, options: Table) -> None:
    """A deck, an experiment or a table, with any unsaved edits to it."""
    warnings: list[str] = []
    open_now = state.decks.drafts()

    def load() -> tuple[Experiment | None, Draft | None]:
        if name and is_deck([name]):
            deck = reading.load([name], warn=warnings.append, lazily=True)
            return None, deck_files.prepared(Draft(deck, deck), open_now, deck)
        experiment = experiments.load(name or None, options, warnings.append, with_data)
        verdict_of(experiment)  # Worked out here, so that no frame waits for it.
        return experiment, deck_files.prepared_alone(name, experiment, options, open_now)

    def finish(loaded: tuple[Experiment | None, Draft | None]) -> None:
        experiment, opening = loaded
        if experiment:
            state.open(experiment)
            state.say(" ".join(warnings), "warn")
            deck_files.stand_alone(state, "" if options else name, opening)
        elif opening:
            announce_broken(state, deck_files.open_deck(state, opening, " ".join(warnings)))

    state.work(load, finish, f"Opening {name or 'the file'}")


def _renewed(old: Component) -> Component:
    """The same settings on the class as it is now. Defaults follow the file."""
    new = latest(type(old))
    if new is type(old):
        return old
    return with_data(
        new(**{key: value for key, value in old.changed().items() if key in new.params})
    )


def _renewed_experiment(old: Experiment) -> Experiment:
    entries = tuple(replace(entry, agent=_renewed(entry.agent)) for entry in old.entries)
    problem = _renewed(old.problem)
    owners: dict[Owner, Component] = {"settings": old.kind, "problem": problem}
    for index, entry in enumerate(entries):
        owners[index] = entry.agent
    axes = tuple(axis for axis in old.axes if axis.key in owners[axis.owner].params)
    return replace(old, problem=problem, entries=entries, axes=axes)


@action("reload", "L", "Reload the plugins")
def reload(state: AppState) -> None:
    if not state.plugins:
        raise InputError("no plugin is loaded; start with --plugin FILE.py")
    slides = [slide for deck in state.decks.all() for slide in deck.slides]
    tabs = list(dict.fromkeys([*state.workspace.tabs.values(), *(s.tab for s in slides if s.tab)]))

    def load() -> tuple[list[str], list[Experiment]]:
        names = [name for path in state.plugins for name in load_plugin(path)]
        return names, [_renewed_experiment(tab.experiment) for tab in tabs]

    def finish(loaded: tuple[list[str], list[Experiment]]) -> None:
        names, experiments = loaded
        for tab, experiment in zip(tabs, experiments, strict=True):
            state.workspace.edit(experiment, tab)
        state.say(f"Reloaded {', '.join(names)}.", "good")

    state.work(load, finish, "Reloading the plugins")
