"""Reloading the user's own code."""

from dataclasses import replace

from bandit_tui.components import Component, latest
from bandit_tui.errors import InputError
from bandit_tui.experiments.axes import Owner
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.files.plugins import load_plugin
from bandit_tui.ui.actions import action
from bandit_tui.ui.data_files import with_data
from bandit_tui.ui.state import AppState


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
    tabs = list(dict.fromkeys([*state.tabs.values(), *(s.tab for s in slides if s.tab)]))

    def load() -> tuple[list[str], list[Experiment]]:
        names = [name for path in state.plugins for name in load_plugin(path)]
        return names, [_renewed_experiment(tab.experiment) for tab in tabs]

    def finish(loaded: tuple[list[str], list[Experiment]]) -> None:
        names, experiments = loaded
        for tab, experiment in zip(tabs, experiments, strict=True):
            state.edit(experiment, tab)
        state.say(f"Reloaded {', '.join(names)}.", "good")

    state.work(load, finish, "Reloading the plugins")
