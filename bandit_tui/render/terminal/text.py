"""Lines of styled text, and the ways to cut, frame and join them."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from bandit_tui.errors import printable
from bandit_tui.render.terminal.clicks import Click


class Span(NamedTuple):
    """`style` holds words that a theme resolves, such as "s0 bold on band"."""

    text: str
    style: str = ""
    click: Click | None = None


Line = list[Span]

# Rich wraps text for a console. Nothing is printed to this one.
_CONSOLE = Console()


def cells(line: Iterable[Span]) -> int:
    return sum(cell_len(printable(span.text)) for span in line)


def fit(line: Iterable[Span], width: int, more: str = "…") -> Line:
    """Exactly `width` cells of printable text: padded, or cut and ended with `more`."""
    # Every line of every frame comes through here, and Rich's Text.truncate takes 4 times as long.
    spans = [Span(printable(text), style, click) for text, style, click in line if text]
    spare = width - sum(cell_len(span.text) for span in spans)
    if spare >= 0:
        return [*spans, Span(" " * spare)] if spare else spans
    kept: Line = []
    room = width - len(more)
    if room < 0:
        return []
    for span in spans:
        size = cell_len(span.text)
        if size >= room:
            kept.append(span._replace(text=set_cell_size(span.text, room) + more))
            break
        kept.append(span)
        room -= size
    return kept


def _last_cells(text: str, width: int) -> str:
    return set_cell_size(text[::-1], width)[::-1]


def squeeze(span: Span, width: int) -> Span:
    """A name without its middle if it is too long, since similar names differ at the end."""
    text = printable(span.text)
    if cell_len(text) <= width or width < 12:
        return span
    tail = _last_cells(text, (width - 1) // 2)
    return span._replace(text=f"{set_cell_size(text, width // 2)}…{tail}")


def spread(left: Line, right: Line, width: int) -> Line:
    """`left` and `right` at the two ends of a line. `left` gives way."""
    return fit([*fit(left, max(0, width - cells(right))), *right], width)


def restyle(line: Line, style: str = "", click: Click | None = None) -> Line:
    """With `style` added to each span, and `click` to those that have none."""
    return [Span(text, f"{own} {style}".strip(), action or click) for text, own, action in line]


def wrap(text: str, width: int, style: str = "") -> list[Line]:
    """A paragraph, broken between words into lines of at most `width` cells."""
    words = printable(" ".join(text.split()))
    if not words:
        return []
    rows = Text(words).wrap(_CONSOLE, max(width, 1))
    return [[Span(row.plain.rstrip(), style)] for row in rows]


def block(lines: Sequence[Line], width: int, height: int) -> list[Line]:
    """Exactly `height` lines of `width` cells."""
    return [fit(lines[row] if row < len(lines) else [], width) for row in range(height)]


def beside(*blocks: Sequence[Line]) -> list[Line]:
    return [[span for line in row for span in line] for row in zip_longest(*blocks, fillvalue=[])]


def rule(
    width: int,
    ends: str,
    title: Sequence[Span] = (),
    note: Sequence[Span] = (),
    style: str = "frame",
) -> Line:
    """One edge of a frame, with a title at its left and, if it fits, a note at its right."""
    left = [Span(" "), *title, Span(" ")] if title else []
    right = [Span(" "), *note, Span(" ")] if note else []
    if cells(left) + cells(right) > width - 2:
        right = []
    gap = width - 2 - cells(left) - cells(right)
    inner = fit([*left, Span("─" * gap, style), *right], max(0, width - 2))
    return fit([Span(ends[0], style), *inner, Span(ends[1], style)], width)


def walls(lines: Sequence[Line], width: int, height: int, style: str = "frame") -> list[Line]:
    wall = Span("│", style)
    return [[wall, *line, wall] for line in block(lines, max(0, width - 2), height)]


def frame(
    lines: Sequence[Line],
    width: int,
    height: int,
    title: Line,
    note: Sequence[Span] = (),
    foot: Sequence[Span] = (),
    style: str = "frame",
) -> list[Line]:
    top, bottom = rule(width, "╭╮", title, note, style), rule(width, "╰╯", [], foot, style)
    return [top, *walls(lines, width, height - 2, style), bottom][: max(0, height)]


def window(count: int, size: int, cursor: int, top: int = 0) -> range:
    """The `size` rows of `count` to show: from `top`, unless that would hide the cursor."""
    top = max(0, min(max(top, cursor - size + 1), cursor, count - size))
    return range(top, min(count, top + size))


def bar(share: float, width: int, style: str, rest: str = "frame") -> Line:
    filled = round(min(1.0, max(0.0, share)) * width)
    return [Span("━" * filled, style), Span("─" * (width - filled), rest)]
