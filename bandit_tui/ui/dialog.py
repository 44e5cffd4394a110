"""A box over the screen: a line to type in, a list to pick from, or both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bandit_tui.views.text import Line, Span, cells, fit, frame, restyle, skip, window, wrap

MAX_TYPED = 200_000


class Choice(NamedTuple):
    label: str
    detail: str
    value: Any
    preview: str = ""


class Typing:
    """One line of text being typed. It starts selected, so typing replaces it."""

    def __init__(self, text: str = "") -> None:
        self.text, self.cursor, self.selected = text, len(text), bool(text)

    def insert(self, text: str) -> None:
        head, tail = (
            ("", "") if self.selected else (self.text[: self.cursor], self.text[self.cursor :])
        )
        if len(head + text + tail) <= MAX_TYPED:
            self.text, self.cursor, self.selected = head + text + tail, len(head + text), False

    def press(self, key: str) -> None:
        here, end = self.cursor, len(self.text)
        moves = {"left": max(0, here - 1), "right": min(end, here + 1), "home": 0, "end": end}
        cuts = {"backspace": (moves["left"], here), "delete": (here, here + 1), "ctrl+u": (0, end)}
        if key in moves:
            self.cursor, self.selected = moves[key], False
        elif key in cuts:
            start, stop = (0, end) if self.selected else cuts[key]
            self.text, self.cursor = self.text[:start] + self.text[stop:], start
            self.selected = False
        elif len(key) == 1:
            self.insert(key)

    def draw(self, width: int, placeholder: str) -> Line:
        head, tail = self.text[: self.cursor][-width:], self.text[self.cursor :][:width]
        line = [Span(head, "bold" + " on cursor" * self.selected), Span(tail[:1] or " ", "reverse")]
        line = skip(fit(line, cells(line)), max(0, cells(line) - width))
        return [*line, Span(tail[1:], "bold") if self.text else Span(placeholder, "faint")]


@dataclass
class Dialog:
    """Enter passes `accept` the chosen value or, if nothing matches, the text."""

    title: str
    accept: Callable[[Any], Any] | None = None
    choices: Sequence[Choice] = ()
    typing: Typing | None = None
    placeholder: str = ""
    about: str = ""
    # Lines to read, given the width.
    page: Callable[[int], list[Line]] | None = None
    # With no side walls, its text can be selected and copied whole.
    bare: bool = False
    cursor: int = 0
    top: int = 0
    error: str = ""

    def matches(self) -> list[Choice]:
        typed = self.typing.text.strip().lower() if self.typing else ""
        tests: list[Callable[[str, str], bool]] = [
            lambda label, _: label == typed,
            lambda label, _: label.startswith(typed),
            lambda label, _: typed in label,
            lambda label, detail: all(word in f"{label} {detail}" for word in typed.split()),
        ]
        found = [
            c for test in tests for c in self.choices if test(c.label.lower(), c.detail.lower())
        ]
        return list({id(choice): choice for choice in found}.values())

    def press(self, key: str) -> None:
        self.error = ""
        moves = {"up": -1, "down": 1, "shift+tab": -1, "tab": 1, "pageup": -8, "pagedown": 8}
        if not self.typing:
            moves |= {"k": -1, "j": 1}
        if key in moves and self.page:
            self.top += moves[key]
        elif key in moves:
            self.cursor = (self.cursor + moves[key]) % max(1, len(self.matches()))
        elif self.typing:
            self.typing.press(key)
            self.cursor = 0

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.bare:
            width = min(width - 2 * (width > 40), 112 if self.page else 84 if self.choices else 64)
        inner = max(1, width - 4 * (not self.bare))
        head = (
            [[Span("› ", "accent"), *self.typing.draw(inner - 2, self.placeholder)]]
            if self.typing
            else []
        )
        tail = wrap(self.error, inner, "bad") or wrap(self.about, inner, "muted")
        matches = self.matches()
        if any(choice.preview for choice in self.choices) and not self.error:
            text = matches[self.cursor].preview if matches else self.about
            tail = [[], *wrap(text, inner, "muted"), [], [], []][: 5 if height > 16 else 0]
        room = max(1, height - 2 - len(head) - len(tail))
        if self.page:
            body = self.page(inner)
            self.top = max(0, min(self.top, len(body) - room))
            more = len(body) > room
            body = body[self.top : self.top + room]
        else:
            room = min(room, len(self.choices), 16)
            more = len(matches) > room
            body = (self._rows(matches, inner, room) + [[]] * room)[:room]
        keys = "↑↓ more  " * more + "enter accept  " * bool(self.accept) + "esc close"
        lines = [[Span(" "), *line] for line in head + body + tail]
        title, foot = (
            [Span(self.title, "accent bold")],
            [Span(keys, "faint", ("dialog-key", "escape"))],
        )
        box = frame(lines, width, min(height, len(lines) + 2), title, foot=foot, style="accent")
        box[1:-1] = [fit(line, width) for line in body][: len(box) - 2] if self.bare else box[1:-1]
        return [restyle(line, click=("dialog-key", "inside")) for line in box]

    def _rows(self, matches: list[Choice], width: int, room: int) -> list[Line]:
        shown = window(len(matches), room, self.cursor, self.top)
        self.top = shown.start
        column = min(width * 2 // 3, max((len(c.label) for c in self.choices), default=0) + 2)
        rows = []
        for index in shown:
            label, detail, *_ = matches[index]
            line = fit([*fit([Span(label, "bold")], column), Span(detail, "muted")], width)
            rows.append(restyle(line, "on cursor" * (index == self.cursor), ("dialog-pick", index)))
        return rows
