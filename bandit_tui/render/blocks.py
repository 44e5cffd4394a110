"""Sentences and tables, as HTML and as plain text."""

from collections.abc import Iterable, Sequence
from html import escape

from bandit_tui.errors import printable
from bandit_tui.present.charts import Block, Sentence, Table


def as_text(blocks: Iterable[Block]) -> str:
    lines = []
    for block in blocks:
        if isinstance(block, Sentence):
            lines.append(printable(block.text))
        else:
            lines += ["", *_aligned(block), ""]
    return "\n".join(lines).strip("\n")


def _aligned(table: Table) -> list[str]:
    # Imported here, so that a script which prints no table does not load Rich.
    from rich.cells import cell_len

    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        values = [gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True)]
        lines.append("   ".join([row[0] + gaps[0], *values]).rstrip())
    return lines


def as_html(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            head = _html_row("th", block.header)
            body = "".join(_html_row("td", row) for row in block.rows)
            parts.append(f"<table><thead>{head}</thead><tbody>{body}</tbody></table>")
        elif block.bold:
            parts.append(f"<p><strong>{_escaped(block.text)}</strong></p>")
        else:
            parts.append(f"<p>{_escaped(block.text)}</p>")
    # Without these classes, Jupyter typesets whatever stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _html_row(tag: str, cells: Sequence[str]) -> str:
    name = f'<{tag} style="text-align: left">{_escaped(cells[0])}</{tag}>'
    values = "".join(f"<{tag}>{_escaped(cell)}</{tag}>" for cell in cells[1:])
    return f"<tr>{name}{values}</tr>"


def _escaped(text: str) -> str:
    return escape(printable(text))
