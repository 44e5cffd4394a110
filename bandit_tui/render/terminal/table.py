"""Tables, and names made short enough to fit and still differ from each other."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from rich.cells import cell_len

from bandit_tui.render.terminal.text import Line, Span, cells, fit, squeeze


@lru_cache(maxsize=32)
def shortened(labels: tuple[str, ...], width: int) -> tuple[str, ...]:
    """Each label in its fullest form that fits. What sets it apart is the last to go."""
    short = []
    for label in labels:
        forms = list(_forms(label, labels))
        fitting = [form for form in forms if cell_len(form) <= width]
        short.append(fitting[0] if fitting else squeeze(Span(forms[-1]), width).text)
    return tuple(short)


def _forms(label: str, labels: tuple[str, ...]) -> Iterator[str]:
    """Ever shorter ways to write a label such as "gradient alpha=0.1 baseline=false"."""
    yield label
    if len(words := label.split()) < 2:
        return
    name = words[0]
    rivals = [other.split() for other in labels if other != label and other.split()[:1] == [name]]
    if not rivals:
        yield _clip_keys(words, 4)
        yield f"{name} …"
        yield name
        return
    own = [word for word in words[1:] if not all(word in rival for rival in rivals)]
    yield " ".join([name, *own, "…"])
    yield " ".join([name, *own])
    if not own:
        return
    yield " ".join(["…", *own])
    yield " ".join(own)
    for letters in (4, 3, 1):
        yield _clip_keys(own, letters)
    values = [word.rpartition("=")[2] for word in own]
    yield " ".join(values)
    yield " ".join(value[:4] if value.isalpha() else value for value in values)


def _clip_keys(words: list[str], letters: int) -> str:
    parts = [word.partition("=") for word in words]
    return " ".join(f"{key[:letters]}={value}" if sign else key for key, sign, value in parts)


_LEAST_GAP, _MOST_GAP = 2, 4


def table(
    rows: Sequence[Sequence[Line]], width: int, align: str, shed: Sequence[int]
) -> list[Line]:
    """Columns aligned by "<" or ">". When short of room, those in `shed` go, in that order.

    The first column holds names, and is squeezed before a column is lost.
    """
    widths = _widths(rows, width, shed)
    gaps = len(widths) - 1
    spare = width - sum(widths.values())
    gap = max(_LEAST_GAP, min(_MOST_GAP, spare // max(1, gaps)))
    overflow = max(0, gap * gaps - spare)
    name_width = max(4, widths.pop(0) - overflow)
    lines = []
    for row, name in zip(rows, _names([row[0] for row in rows], name_width), strict=True):
        line = fit(name, name_width)
        for column, size in widths.items():
            cell = row[column]
            if align[column] == ">":
                cell = [Span(" " * (size - cells(cell))), *cell]
            line += [Span(" " * gap), *fit(cell, size)]
        lines.append(line)
    return lines


def _names(names: list[Line], width: int) -> list[Line]:
    """An agent's name is one span, of its mark, a space and its label."""
    agents = {row: name[0] for row, name in enumerate(names) if name and name[0].text[1:2] == " "}
    labels = shortened(tuple(span.text[2:] for span in agents.values()), width - 2)
    short = [[squeeze(span, width) for span in name] for name in names]
    for (row, span), label in zip(agents.items(), labels, strict=True):
        short[row][0] = span._replace(text=span.text[:2] + label)
    return short


def _widths(rows: Sequence[Sequence[Line]], width: int, shed: Sequence[int]) -> dict[int, int]:
    """By column, for those that are neither empty nor shed."""
    widths = {}
    for column in range(len(rows[0])):
        if size := max(cells(row[column]) for row in rows):
            widths[column] = size
    squeezable = max(0, widths[0] - max(18, width // 4))
    for column in shed:
        needed = sum(widths.values()) + _LEAST_GAP * (len(widths) - 1) - squeezable
        if needed > width:
            widths.pop(column, None)
    return widths
