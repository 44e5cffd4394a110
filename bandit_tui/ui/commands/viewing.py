"""How the results are shown: the playhead, the charts and the look. No experiment changes."""

from collections.abc import Iterable
from functools import partial

from bandit_tui.errors import InputError
from bandit_tui.render.terminal.clicks import Click, Pick, RunAction, SelectAgent
from bandit_tui.render.terminal.raster import MARKERS
from bandit_tui.render.terminal.themes import THEMES
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands.editing import select
from bandit_tui.ui.commands.studying import pick
from bandit_tui.ui.state import AppState
from bandit_tui.views.view import Stretch

play = partial(action, instant=True)


def step(state: AppState, direction: int) -> None:
    state.tab.playback.seek(state.tab.view.nudge(state.context, direction))


def jump(state: AppState, distance: float) -> None:
    state.tab.playback.seek(state.tab.playback.position + distance)


def seek(state: AppState, position: float) -> None:
    state.tab.playback.seek(position)


play("play", "space", "Pause, play or replay", brief="pause", rank=3)(
    lambda state: state.tab.playback.toggle()
)
play("step-back", ",", "Step back")(partial(step, direction=-1))
play("step", ".", "Step forward")(partial(step, direction=1))
play("scrub-back", "< pageup", "Scrub back")(partial(jump, distance=-0.05))
play("scrub", "> pagedown", "Scrub forward")(partial(jump, distance=0.05))
play("start", "g home", "Go to the start")(partial(jump, distance=-1))
play("end", "G end", "Go to the end")(partial(jump, distance=1))
play("slower", "[", "Slower")(lambda state: state.tab.playback.shift_speed(-1))
play("faster", "]", "Faster")(lambda state: state.tab.playback.shift_speed(1))
play("restart", "r", "Restart")(lambda state: state.tab.playback.restart())


chart = partial(action, kinds=("compare", "mdp"), instant=True)


def _stretch(state: AppState) -> Stretch:
    stretch = state.tab.view.stretch(state.context)
    if stretch is None:
        raise InputError("this works on a chart of curves over the steps, and none is showing")
    return stretch


def _rearrange(state: AppState, **changes: object) -> None:
    """Change the step axis, and leave the playhead at its step."""
    step, playback = _stretch(state).step, state.tab.playback
    state.tab.view.arrange(**changes)
    window = _stretch(state).window
    if playback.position < 1:
        playback.position = window.position_of(step)
    scale = "a log" if window.log else "an even"
    state.say(f"Steps {max(window.first, 1):,} to {window.last:,}, on {scale} axis.")


def _scale(state: AppState, factor: float) -> None:
    window, step, _ = _stretch(state)
    window = window.scaled(factor, step)
    first = window.first if window.first > 1 else None
    last = window.last if window.last < window.steps else None
    _rearrange(state, first_step=first, last_step=last)


chart("steps-in", "=", "Zoom in at the playhead")(partial(_scale, factor=0.5))
chart("steps-out", "-", "Zoom out to more steps")(partial(_scale, factor=2))
chart("steps-all", "0", "Show all steps")(partial(_rearrange, first_step=None, last_step=None))


@chart("log-axis", "X", "Log axis, or back")
def log_axis(state: AppState) -> None:
    _rearrange(state, log=not _stretch(state).window.log)


@chart("differences", "D", "Differences, or back")
def differences(state: AppState) -> None:
    _stretch(state)
    view = state.tab.view
    view.arrange(differences=not view.settings.differences)
    if view.settings.differences:
        state.say("Each curve is drawn minus the selected agent's, which is the line at 0.")
    else:
        state.say("")


@chart("fit", "F", "Fit the vertical axis")
def fit(state: AppState) -> None:
    fitted = not _stretch(state).fitted
    state.tab.view.arrange(fit=fitted)
    if fitted:
        state.say("The vertical axis fits the curves after their first climb.")
    else:
        state.say("The vertical axis shows the whole of every curve.")


def follow_click(state: AppState, click: Click) -> None:
    if isinstance(click, RunAction):
        state.run(click.name)
    elif isinstance(click, SelectAgent):
        select(state, click.entry)
    elif isinstance(click, Pick):
        pick(state, click.index)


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
        state.tasks.give_up()
        state.say("Given up. Nothing has changed.")
        return
    state.tab.display.leave_aside()
    state.tab.display.arms = None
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


@action("present", "P", "Present, or show panes", instant=True)
def present(state: AppState) -> None:
    state.presenting = not state.presenting
    state.say("")
