"""What a click on a piece of a view asks for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RunAction:
    """Run one of the app's actions, such as "metric"."""

    name: str


@dataclass(frozen=True)
class SelectAgent:
    entry: int


@dataclass(frozen=True)
class Pick:
    """Something of the view's own, such as a heat map's cell or an arm to pull."""

    index: int


@dataclass(frozen=True)
class Choose:
    """One of the values that the thing under the cursor can take."""

    index: int


@dataclass(frozen=True)
class Touch:
    """A place in the problem to press or drag: the cell of a maze, or an arm at a value."""

    item: int
    value: float = 0.0


Click = RunAction | SelectAgent | Pick | Choose | Touch
