"""Colours by role. The dark and light themes keep to the 256 that any SSH session has."""

from functools import lru_cache

from rich.style import Style

# Series differ in shape as well as colour, for colour-blind viewers and for NO_COLOR.
_GLYPHS = "●■▲◆▼★◀▶"


def glyph(slot: int) -> str:
    return _GLYPHS[(slot + slot // len(_GLYPHS)) % len(_GLYPHS)]


def ink(slot: int, faded: bool = False) -> str:
    return f"{'faded' if faded else 's'}{slot % len(_GLYPHS)}"


def _indexed(series: list[int], faded: list[int], **roles: int) -> dict[str, str]:
    roles |= {ink(slot): colour for slot, colour in enumerate(series)}
    roles |= {ink(slot, True): colour for slot, colour in enumerate(faded)}
    return {role: f"color({colour})" for role, colour in roles.items()}


_ANSI = ["bright_blue", "yellow", "green", "magenta", "cyan", "red", "default", "bright_black"]

# From dark blue to yellow, rising evenly in lightness.
HEAT = {
    f"heat{level}": f"color({231 if level < 4 else 16}) on color({colour})"
    for level, colour in enumerate([17, 24, 25, 30, 36, 78, 149, 227])
}

THEMES = {
    "dark": _indexed(
        [75, 214, 42, 212, 228, 203, 141, 159],
        [24, 94, 29, 96, 101, 95, 60, 66],
        back=233, text=253, muted=246, faint=242, frame=239, accent=111,
        good=78, warn=221, bad=210, band=236, halo=234, cursor=237, panel=235,
    ),
    "light": _indexed(
        [26, 166, 29, 162, 100, 124, 92, 238],
        [111, 216, 115, 218, 186, 181, 183, 249],
        back=231, text=234, muted=241, faint=245, frame=249, accent=25,
        good=28, warn=130, bad=160, band=253, halo=255, cursor=189, panel=255,
    ),
    "terminal": {ink(slot): colour for slot, colour in enumerate(_ANSI)}
    | {ink(slot, True): f"{colour} dim" for slot, colour in enumerate(_ANSI)}
    | {"back": "default", "text": "default", "muted": "default", "faint": "dim", "frame": "dim"}
    | {"accent": "cyan", "good": "green", "warn": "yellow", "bad": "red"},
}  # fmt: skip


def shades(theme: str) -> bool:
    """Whether the theme knows its background well enough to tint it."""
    return "band" in THEMES[theme]


@lru_cache(maxsize=4096)
def resolve(theme: str, words: str) -> Style:
    colours = THEMES[theme]
    style = Style.parse(f"{colours['text']} on {colours['back']}")
    stream = iter(words.split())
    for word in stream:
        if word != "on":
            style += Style.parse(colours.get(word) or HEAT.get(word, word))
        elif (role := next(stream)) in colours:
            style += Style(bgcolor=colours[role].split()[0])
        elif role == "cursor":
            style += Style(reverse=True)
    return style
