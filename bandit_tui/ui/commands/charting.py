"""Which part of the curves the charts show. None of this changes the experiment."""

from functools import partial

from bandit_tui.errors import InputError
from bandit_tui.ui.actions import action
from bandit_tui.ui.state import AppState
from bandit_tui.views.view import Stretch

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
