"""Moving the playhead."""

from functools import partial

from bandit_tui.ui.actions import action
from bandit_tui.ui.state import AppState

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
