"""The column picker's lines: the file's first rows under their roles, and the arms they give."""

from rich.cells import cell_len

from bandit_tui.data import Item, Picking, Preview
from bandit_tui.pac.why import capital
from bandit_tui.present.numbers import count
from bandit_tui.render.terminal.clicks import Choose, Pick
from bandit_tui.render.terminal.text import Line, Span, block, cells, fit, restyle, spread, wrap

_WIDEST_COLUMN = 20
_WORDS: dict[object, str] = {"columns": "an arm", None: "auto", "": "auto"}
_MARKED = "accent bold reverse"


def _word(value: object) -> str:
    return _WORDS.get(value, str(value))


def _column(item: Item, index: int, cursor: int, rows: int) -> list[Line]:
    # Wide enough for any role, so that a change moves nothing.
    texts = [*map(_word, item.options), item.name, *item.cells]
    width = min(max(map(cell_len, texts)), _WIDEST_COLUMN) + 1
    has_role = item.value != "none"
    style = _MARKED if index == cursor else "accent bold" if has_role else "faint"
    spans = [Span(f" {_word(item.value)}".ljust(width), style), Span(f" {item.name}", "bold")]
    spans += [Span(f" {cell}", "" if has_role else "muted") for cell in item.cells[:rows]]
    return [restyle([*fit([span], width), Span(" ")], click=Pick(index)) for span in spans]


def _table(picking: Picking, cursor: int, width: int, rows: int) -> list[Line]:
    """The page of columns that holds the cursor, or the last page if that is on a key."""
    total, first, used = len(picking.columns), 0, 0
    page: list[list[Line]] = []
    for index, item in enumerate(picking.items[:total]):
        column = _column(item, index, cursor, rows)
        if page and used + cells(column[0]) > width:
            if index > cursor or cursor >= total:
                break
            page, first, used = [], index, 0
        page.append(column)
        used += cells(column[0])
    lines = [[span for part in row for span in part] for row in zip(*page, strict=True)]
    after = first + len(page)
    left = [Span(f" ← {first:,} more", "accent", Pick(first - 1))] if first else []
    right = [Span(f"{total - after:,} more → ", "accent", Pick(after))] if after < total else []
    return [*lines, spread(left, right, width)]


def _keys(picking: Picking, cursor: int) -> Line:
    line = []
    for index, item in list(enumerate(picking.items))[len(picking.columns) :]:
        style = _MARKED if index == cursor else "accent bold"
        line += restyle(
            [Span(f" {item.name}:"), Span(f" {_word(item.value)} ", style), Span("  ")],
            "",
            Pick(index),
        )
    return line


def _options(item: Item) -> Line:
    line = [Span(" ↑↓", "muted")]
    for place, option in enumerate(item.options):
        style = "accent bold underline" if option == item.value else "muted"
        line += [Span("  "), Span(_word(option), style, Choose(place))]
    return line


def _paragraph(text: str, width: int, style: str, most: int) -> list[Line]:
    lines = wrap(text[:1000], width - 2, style)
    if len(lines) > most:
        lines[most - 1] = [*lines[most - 1], Span("…", style)]
    return [[Span(" "), *line] for line in lines[:most]]


def _arms(preview: Preview, room: int) -> list[Line]:
    shown = preview.arms if len(preview.arms) <= room else preview.arms[: max(room - 1, 0)]
    width = min(max((cell_len(name) for name, _, _ in shown), default=0), 30)
    lines = []
    for name, samples, mean in shown:
        value = f"{mean:.2%}" if preview.is_rate else f"{mean:,.6g}"
        lines.append(
            [
                *fit([Span(f"   {name}")], width + 3),
                Span(f"{value:>12}", "bold"),
                Span(f"   {count(samples, 'sample')}", "muted"),
            ]
        )
    if more := len(preview.arms) - len(shown):
        lines.append([Span(f"   and {more:,} more", "muted")])
    return lines


def _result(preview: Preview, is_sample: bool, doubt: str, width: int, room: int) -> list[Line]:
    if preview.error:
        return _paragraph(f"{capital(preview.error.removesuffix('.'))}.", width, "bad", room)
    lead = "From a sample of the file, read as" if is_sample else "Read as"
    words = _paragraph(f"{lead} {preview.words}.", width, "", 2)
    others = [other for other in preview.doubts if other != doubt]
    below = _paragraph(others[0], width, "warn", 2) if others else []
    return [*words, *_arms(preview, room - len(words) - len(below)), *below]


def picker_lines(
    picking: Picking, preview: Preview, cursor: int, width: int, height: int
) -> list[Line]:
    """Its height does not depend on the roles, so the box stays where it is."""
    item = picking.items[cursor]
    doubt = _paragraph(picking.doubt, width, "warn bold", 2)
    top = [*doubt, []] if doubt else []
    choice = [_keys(picking, cursor), [], _options(item), [Span(f"     {item.about}.", "muted")]]
    choice = choice if len(picking.items) > len(picking.columns) else choice[2:]
    spare = height - len(top) - len(choice) - 4
    room = max(2, min(8, spare - 4))
    table = _table(picking, cursor, width, max(1, spare - room))
    rule = [Span("─" * width, "frame")]
    result = _result(preview, picking.sample.head is not None, picking.doubt, width, room)
    return [*top, *table, *choice, rule, *block(result, width, room)]
