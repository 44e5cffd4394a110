"""The one table of actions. Keys, clicks, the footer, help, the palette and the docs read it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from bandit_tui.experiments.catalog import KINDS

if TYPE_CHECKING:
    from bandit_tui.ui.state import AppState

Command = Callable[["AppState"], None]

_KEY_NAMES = {"up": "↑", "down": "↓", "left": "←", "right": "→", " ": "space", "escape": "esc"}


class Action(NamedTuple):
    name: str
    run: Command
    keys: tuple[str, ...]
    help: str
    group: str
    # Its word in the footer, and how early it gets a place there.
    brief: str
    rank: int
    # The kinds of experiment that it applies to; empty for all.
    kinds: tuple[str, ...]
    # It leaves the experiment alone, and so need not wait for a slow edit.
    instant: bool
    # Does the work of several presses at once, when its key is held.
    repeated: Callable[["AppState", int], None] | None


# Every action under its heading, in the order of the help, the palette and the footer.
_LISTED = {
    "Edit": "words up down less more next-pane last-pane type add delete hide new-seed undo "
    "draw-maze columns",
    "Play": "play step-back step scrub-back scrub start end slower faster restart",
    "View": "problem steps-in steps-out steps-all log-axis differences fit present colours "
    f"verdict {' '.join(KINDS)} metric zoom back theme marker",
    "Study": "inspect game to-sweep to-compare open-run settle",
    "Files": "export command save next-lesson last-lesson add-slide index reload open",
    "General": "palette help quit",
}
GROUP_OF = {name: group for group, names in _LISTED.items() for name in names.split()}
ACTIONS: dict[str, Action] = {}


def action(
    name: str,
    keys: str,
    help: str,
    *,
    brief: str = "",
    rank: int = 0,
    kinds: tuple[str, ...] = (),
    instant: bool = False,
    repeated: Callable[["AppState", int], None] | None = None,
) -> Callable[[Command], Command]:
    """Register a function of the AppState."""

    def register(run: Command) -> Command:
        spelt = tuple(" " if key == "space" else key for key in keys.split())
        group = GROUP_OF[name]
        ACTIONS[name] = Action(name, run, spelt, help, group, brief, rank, kinds, instant, repeated)
        return run

    return register


def listed() -> list[Action]:
    return [ACTIONS[name] for name in GROUP_OF]


def default_keys() -> dict[str, tuple[str, ...]]:
    return {name: action.keys for name, action in ACTIONS.items()}


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key, key)


def suits_text(action: Action) -> bool:
    """Whether it makes sense on a text slide, which has no experiment to act on."""
    if action.name in ("export", "command", "problem", "reload"):
        return False
    anywhere = ("words", "undo", "present", "theme", *KINDS)
    return action.group in ("Files", "General") or action.name in anywhere
