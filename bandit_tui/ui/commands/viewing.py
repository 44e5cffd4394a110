"""Tabs, and how the results are shown."""

from collections.abc import Iterable
from functools import partial

from bandit_tui.experiments.catalog import KINDS
from bandit_tui.files.experiments import first_lesson, load
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands.carrying import carry, should_carry
from bandit_tui.ui.commands.editing import select
from bandit_tui.ui.commands.studying import pick
from bandit_tui.ui.slides import go_to
from bandit_tui.ui.state import AppState
from bandit_tui.views.charts.raster import MARKERS
from bandit_tui.views.clicks import Click, Pick, RunAction, SelectAgent
from bandit_tui.views.themes import THEMES


def switch(state: AppState, kind: str) -> None:
    def show() -> None:
        state.tab = state.tabs[kind]
        state.decks.follow(state.tab)
        state.say("")

    if should_carry(state, kind):
        carry(state, kind)
    elif kind in state.tabs:
        state.prepare(state.tabs[kind].experiment, show)
    elif state.decks.present.chapter:
        go_to(state, *state.decks.lesson(first_lesson(kind)))
    else:
        state.work(lambda: load(first_lesson(kind)), state.open, "Opening the lesson")


def follow_click(state: AppState, click: Click) -> None:
    if isinstance(click, RunAction):
        state.run(click.name)
    elif isinstance(click, SelectAgent):
        select(state, click.entry)
    elif isinstance(click, Pick):
        pick(state, click.index)


for _number, (_name, _kind) in enumerate(KINDS.items(), 1):
    action(_name, str(_number), f"The {_kind.short} tab")(partial(switch, kind=_name))


@action("metric", "m", "Next metric or chart", brief="metric", rank=5, instant=True)
def metric(state: AppState) -> None:
    state.tab.view.next_metric(state.tab.experiment)


@action("zoom", "z", "Zoom each chart in turn", brief="zoom", rank=6, instant=True)
def zoom(state: AppState) -> None:
    view = state.tab.view
    view.arrange(zoom=(view.zoom + 1) % view.zooms)


@action("back", "escape", "Back to the usual view", instant=True)
def back(state: AppState) -> None:
    if state.working:
        state.give_up()
        state.say("Given up. Nothing has changed.")
        return
    state.tab.leave_aside()
    state.tab.arms = None
    state.tab.view.arrange(zoom=0)
    state.say("")


def _after(current: str, names: Iterable[str]) -> str:
    ring = list(names)
    return ring[(ring.index(current) + 1) % len(ring)]


@action("theme", "t", "Next theme", instant=True)
def theme(state: AppState) -> None:
    state.look = state.look._replace(theme=_after(state.look.theme, THEMES))
    state.say(f"Theme: {state.look.theme}")


@action("marker", "b", "Next line style", instant=True)
def marker(state: AppState) -> None:
    state.look = state.look._replace(marker=_after(state.look.marker, MARKERS))
    state.say(f"Lines: {state.look.marker}")
