"""How an experiment's results are being looked at. No number depends on it."""

from typing import Literal

from bandit_tui.components import Component
from bandit_tui.errors import InputError
from bandit_tui.params import param, show

Colours = Literal["known", "visits", "value", "error"]
SPEEDS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8)


class Framing(Component):
    """The settings that read the same in the app and in a file."""

    first_step: int | None = param(None, low=1, high=1e15, help="Where the step axis begins")
    last_step: int | None = param(None, low=1, high=1e15, help="Where the step axis ends")
    log: bool | None = param(None, help="A log axis for the steps; left out, only for long runs")
    differences: bool = param(False, help="Draw each curve less the selected agent's")
    fit: bool | None = param(
        None, help="Fit the vertical axis to where the curves differ; left out, if they crowd"
    )
    colours: Colours | None = param(
        None, help="What a world's colours mean; left out, whatever suits the method"
    )
    agent: int = param(1, low=1, help="The selected agent, counted from 1")
    run: int = param(1, low=1, help="The run that is open, counted from 1")

    def validate(self) -> None:
        if self.first_step and self.last_step and self.first_step >= self.last_step:
            raise InputError("first_step must come before last_step")


class ViewSettings(Framing):
    """What is on screen, which exported figures follow."""

    chart: str | None = param(None, help="The chart's name; left out, the first")
    zoom: int = param(0, low=0, help="How often the zoom key has been pressed")


class SavedView(Framing):
    """The `[view]` table of a file: how an experiment opens."""

    chart: str | None = param(None, help="The chart's name; left out, the first")
    zoom: Literal["top", "bottom"] | None = param(None, help="The chart that fills the screen")
    playhead: float | None = param(
        None, low=0, high=1, help="Open paused at this share of the playback; left out, play"
    )
    speed: float = param(1.0, help="The speed of the playback")
    inspect: bool = param(False, help="Open inside one run")
    arms: bool = param(False, help="Open with the problem's arms above the results")
    verdict: bool = param(False, help="Open on the verdict on a table's data")

    def validate(self) -> None:
        super().validate()
        if self.speed not in SPEEDS:
            raise InputError(f"speed must be one of {show(SPEEDS)}, not {show(self.speed)}")
        if self.inspect and self.arms:
            raise InputError("inspect and arms cannot both be open; keep one")
