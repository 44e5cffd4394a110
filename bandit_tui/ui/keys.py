"""The keys: their bindings and the footer, and input that waits its turn behind slow work."""

from collections import deque
from typing import NamedTuple

from rich.cells import cell_len
from textual.binding import Binding

from bandit_tui.data import has_verdict, picked_keys
from bandit_tui.ui.actions import Command, key_name
from bandit_tui.ui.link import textual_key
from bandit_tui.ui.state import AppState


def _binding(key: str, name: str, word: str = "", shown_as: str = "") -> Binding:
    return Binding(
        textual_key(key),
        f"run({name!r})",
        word,
        show=bool(word),
        key_display=shown_as or key_name(key),
        id=name,
    )


def _hints(state: AppState) -> list[tuple[int, Binding]]:
    """The footer's keys, each with its rank: the highest is the first to lose its place."""
    if state.blank:
        return [(0, _binding(key, "quit", "quit")) for key in state.keys["quit"][:1]]
    if state.covered:
        words = {"verdict": "simulations", "columns": "columns", "open": "open"}
        words |= {"help": "help", "quit": "quit"}
        if state.decks.text_slide:
            words = {"next-lesson": "next", "last-lesson": "back", "words": "edit"}
            words |= {"index": "slides", "save": "save", "help": "help", "quit": "quit"}
        keyed = [name for name in words if state.keys[name]]
        return [(0, _binding(state.keys[name][0], name, words[name])) for name in keyed]
    hints = []
    for shown_as, word in state.tab.view.keys.items():
        key = "escape" if shown_as == "esc" else shown_as
        if action := state.action_for(key):
            hints.append((0, _binding(key, action.name, word, shown_as)))
        else:
            hints.append((0, Binding(key, f"view_key({key!r})", word, key_display=shown_as)))
    if hints:
        return hints
    for back, forth, word in (("up", "down", "pick"), ("less", "more", "change")):
        if pair := state.keys[back][:1] + state.keys[forth][:1]:
            name = forth if state.keys[forth] else back
            hints.append((0, _binding(pair[-1], name, word, "".join(map(key_name, pair)))))
    # A sweep has a point to open, and anything else may be swept.
    idle = "to-sweep" if state.tab.experiment.axes else "to-compare"
    if has_verdict(state.tab.experiment.problem) and (keys := state.keys["verdict"]):
        hints.append((0, _binding(keys[0], "verdict", "verdict")))
    if picked_keys(state.tab.experiment.problem) and (keys := state.keys["columns"]):
        hints.append((0, _binding(keys[0], "columns", "columns")))
    for action in state.actions():
        if action.brief and action.name != idle and (keys := state.keys[action.name]):
            hints.append((action.rank, _binding(keys[0], action.name, action.brief)))
    return hints


def bindings(state: AppState, width: int) -> list[Binding]:
    hints = _hints(state)
    while hints and sum(cell_len(f" {b.key_display} {b.description} ") for _, b in hints) > width:
        hints.remove(max(hints, key=lambda hint: hint[0]))
    shown = [binding for _, binding in hints]
    taken = {binding.key for binding in shown}
    every = [_binding(key, name) for name, keys in state.keys.items() for key in keys]
    return shown + [binding for binding in every if binding.key not in taken]


class Pasted(NamedTuple):
    text: str


# A key is its character, or a name such as "enter". A click arrives as the command it stands for.
Input = str | Pasted | Command


class Inbox:
    def __init__(self) -> None:
        self.waiting: deque[Input] = deque()

    def may_overtake(self, key: str, state: AppState) -> bool:
        """Whether a key can act at once, on the screen that a slow command has left standing."""
        action = state.action_for(key)
        if not (action and action.instant and state.tasks.doing and state.dialog is None):
            return False
        # Anything else that waits might open a prompt, and this key be meant for that.
        ahead = [state.action_for(item) if isinstance(item, str) else None for item in self.waiting]
        return all(other and (other.instant or other.repeated) for other in ahead)

    def take_repeats(self, keys: tuple[str, ...]) -> int:
        """Remove the presses of a held key that come next, and count them."""
        count = 0
        while self.waiting and self.waiting[0] in keys:
            self.waiting.popleft()
            count += 1
        return count
