"""The views' lines and colours as Textual's strips and themes, so that CSS and charts agree."""

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.theme import Theme

from bandit_tui.render.terminal.clicks import Click
from bandit_tui.render.terminal.text import Line, cells
from bandit_tui.render.terminal.themes import resolve, shades

_ROLES = ("text", "muted", "faint", "frame", "accent", "good", "warn", "bad")


@lru_cache(maxsize=4096)
def _style(theme: str, words: str, base: Style) -> Style:
    style = resolve(theme, words)
    # Where a span names no background, the widget's shows through.
    if style.bgcolor == resolve(theme, "").bgcolor:
        style += Style(bgcolor=base.bgcolor)
    return base + style


def strip_of(line: Line, theme: str, base: Style) -> Strip:
    """`line` must have been through `fit`, which makes its text safe to print."""
    return Strip([Segment(span.text, _style(theme, span.style, base)) for span in line])


def click_at(line: Line, x: int) -> Click | None:
    for span in line:
        x -= cells([span])
        if x < 0:
            return span.click
    return None


def _colour(theme: str, role: str) -> str:
    colour = resolve(theme, role).color
    assert colour is not None
    return colour.get_truecolor().hex if shades(theme) else f"ansi_{colour.name}"


def textual_theme(name: str) -> Theme:
    roles = {role: _colour(name, role) for role in _ROLES}
    back = _colour(name, "back")
    if shades(name):
        cursor, panel, cursor_style = _colour(name, "cursor"), _colour(name, "panel"), "none"
    else:
        cursor, panel, cursor_style = back, back, "reverse"
    return Theme(
        name,
        primary=roles["accent"],
        accent=roles["accent"],
        success=roles["good"],
        warning=roles["warn"],
        error=roles["bad"],
        foreground=roles["text"],
        background=back,
        surface=back,
        panel=panel,
        dark=name != "light",
        ansi=not shades(name),
        variables={
            "muted": roles["muted"],
            "faint": roles["faint"],
            "frame": roles["frame"],
            "shade": panel,
            "cursor": cursor,
            "cursor-style": cursor_style,
            "ansi-background": back,
            "ansi-foreground": roles["text"],
        },
    )
