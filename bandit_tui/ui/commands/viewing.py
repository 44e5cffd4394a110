"""Tabs, and how the results are shown."""

from collections.abc import Iterable
from functools import partial

from bandit_tui.experiments.catalog import KINDS
from bandit_tui.files.experiments import first_lesson, load
from bandit_tui.ui.actions import action
from bandit_tui.ui.bench import Bench
from bandit_tui.views.raster import MARKERS
from bandit_tui.views.themes import THEMES

view = partial(action, group="View")


def switch(bench: Bench, kind: str) -> None:
    if kind not in bench.tabs:
        bench.open(load(first_lesson(kind)))
    bench.tab = bench.tabs[kind]
    bench.say("")


for _number, (_name, _kind) in enumerate(KINDS.items(), 1):
    view(_name, str(_number), f"The {_kind.short} tab")(partial(switch, kind=_name))


@view("metric", "m", "Next metric or chart", brief="metric", rank=5)
def metric(bench: Bench) -> None:
    stage = bench.tab.stage
    stage.metric = (stage.metric + 1) % stage.metrics


@view("zoom", "z", "Zoom each chart in turn", brief="zoom", rank=6)
def zoom(bench: Bench) -> None:
    stage = bench.tab.stage
    stage.zoom = (stage.zoom + 1) % stage.zooms


@view("back", "escape", "Back to the usual view")
def back(bench: Bench) -> None:
    bench.tab.leave_aside()
    bench.tab.stage.zoom = 0
    bench.say("")


def _after(current: str, names: Iterable[str]) -> str:
    ring = list(names)
    return ring[(ring.index(current) + 1) % len(ring)]


@view("theme", "t", "Next theme")
def theme(bench: Bench) -> None:
    bench.look = bench.look._replace(theme=_after(bench.look.theme, THEMES))
    bench.say(f"Theme: {bench.look.theme}")


@view("marker", "b", "Next line style")
def marker(bench: Bench) -> None:
    bench.look = bench.look._replace(marker=_after(bench.look.marker, MARKERS))
    bench.say(f"Lines: {bench.look.marker}")
