"""Colours by role. The dark and light themes keep to the 256 that any SSH session has."""

from functools import lru_cache

from rich.color import Color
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


# Blue comes late: many terminals make it too dark to read on black.
_ANSI = [
    "bright_cyan", "yellow", "bright_green", "bright_magenta", "bright_red", "default",
    "bright_blue", "bright_black",
]  # fmt: skip

# From dark blue to yellow, rising evenly in lightness.
HEAT = {
    f"heat{level}": f"color({231 if level < 4 else 16}) on color({colour})"
    for level, colour in enumerate([17, 24, 25, 30, 36, 78, 149, 227])
}

# The same run of colours in finer steps, for the ranks in a heat map.
RANKS = {
    f"rank{level}": f"color({231 if level < 7 else 16}) on color({colour})"
    for level, colour in enumerate(
        [17, 18, 19, 25, 24, 30, 31, 37, 36, 35, 41, 77, 112, 148, 184, 226, 229]
    )
}

THEMES = {
    "dark": _indexed(
        [75, 214, 42, 212, 228, 203, 141, 159],
        [24, 94, 29, 96, 101, 95, 60, 66],
        back=233, text=253, muted=246, faint=242, frame=239, accent=111,
        good=78, warn=221, bad=210, band=236, halo=234, cursor=237, panel=235,
        within=237,
    ),
    "light": _indexed(
        [26, 166, 29, 162, 100, 124, 92, 238],
        [111, 216, 115, 218, 186, 181, 183, 249],
        back=231, text=234, muted=241, faint=245, frame=249, accent=25,
        good=28, warn=130, bad=160, band=253, halo=255, cursor=189, panel=255,
        within=254,
    ),
    "terminal": {ink(slot): colour for slot, colour in enumerate(_ANSI)}
    | {ink(slot, True): f"{colour} dim" for slot, colour in enumerate(_ANSI)}
    | {"back": "default", "text": "default", "muted": "default", "faint": "dim", "frame": "dim"}
    | {"accent": "cyan", "good": "green", "warn": "yellow", "bad": "red"},
}  # fmt: skip


# A world's colours: for each meaning, the roles "value0" to "value7" and so on. The role
# "over-value0" is for text on that ground.
LEVELS = 8
_RAMPS = {
    "dark": {
        "known": [17, 18, 18, 19, 19, 25, 26, 39],
        "visits": [236, 53, 89, 125, 167, 209, 215, 222],
        "value": [236, 54, 25, 31, 36, 41, 119, 194],
        "error": [236, 52, 88, 124, 160, 196, 203, 217],
    },
    "light": {
        "known": [254, 255, 255, 195, 195, 153, 153, 75],
        "visits": [255, 230, 229, 222, 215, 209, 167, 125],
        "value": [255, 194, 157, 114, 78, 35, 29, 22],
        "error": [255, 224, 217, 210, 203, 160, 124, 88],
    },
}
# A maze's own cells, as (ground, text).
_LANDMARKS = {
    "dark": {"wall": (243, 231), "goal": (220, 16), "pit": (52, 210), "floor": (236, 253)},
    "light": {"wall": (240, 231), "goal": (220, 16), "pit": (88, 224), "floor": (254, 234)},
}
_PLAIN_RAMPS = {"known": "blue", "visits": "magenta", "value": "green", "error": "red"}


def _legible_on(ground: int) -> int:
    red, green, blue = Color.from_ansi(ground).get_truecolor()
    return 16 if 0.3 * red + 0.59 * green + 0.11 * blue > 120 else 231


def _add_world_colours() -> None:
    for theme, ramps in _RAMPS.items():
        for meaning, ramp in ramps.items():
            for level, ground in enumerate(ramp):
                THEMES[theme][f"{meaning}{level}"] = f"color({ground})"
                THEMES[theme][f"over-{meaning}{level}"] = f"color({_legible_on(ground)})"
    for meaning, colour in _PLAIN_RAMPS.items():
        THEMES["terminal"] |= {f"{meaning}{level}": colour for level in range(LEVELS)}
    for theme, landmarks in _LANDMARKS.items():
        for role, (ground, text) in landmarks.items():
            THEMES[theme] |= {role: f"color({ground})", f"over-{role}": f"color({text})"}
    THEMES["dark"] |= {"fog": "color(233)", "mist": "color(239)"}
    THEMES["dark"] |= {"agent": "color(231)", "trail": "color(110)", "start": "color(208)"}
    THEMES["light"] |= {"agent": "color(16)", "trail": "color(60)", "start": "color(202)"}
    THEMES["terminal"] |= {"agent": "bright_cyan", "trail": "default", "start": "default"}
    THEMES["light"] |= {"fog": "color(252)", "mist": "color(248)"}
    for theme in _RAMPS:
        THEMES[theme] |= {"depth": "color(16)", "over-depth": "color(224)"}


_add_world_colours()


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
            style += Style.parse(colours.get(word) or HEAT.get(word) or RANKS.get(word, word))
        elif (role := next(stream)) in colours:
            style += Style(bgcolor=colours[role].split()[0])
        elif role == "cursor":
            style += Style(reverse=True)
    return style
