"""A terminal's lines and a text slide's Markdown, set on paper for the handout."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from rich.cells import cell_len

from bandit_tui.render.figure.page import WIDTH
from bandit_tui.render.figure.typeset import BOLD, PLAIN, Face, Paragraph, Run, on_paper, write
from bandit_tui.render.terminal.text import Line, Span, fit
from bandit_tui.render.terminal.themes import resolve
from bandit_tui.views.text_page import markdown_lines

# DejaVu Sans Mono's cell, in ems. At this height its frames join.
_ADVANCE, _HEIGHT, _ASCENT = 0.602, 1.164, 0.928
# A stretch that the font sets at one cell a character, or else one character.
_PIECE = re.compile(r"[!-\u052f\u2010-\u25fc]+(?: [!-\u052f\u2010-\u25fc]+)*|\S")
# The font has no braille. These are the column and the row of the dot for each bit.
_BRAILLE, _DOTS = 0x2800, [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
_SIZE, _HEADINGS = 12, {"h1": 17, "h2": 14.5}
_COLUMNS, _STEP, _DEEPEST = 76, 0.4, 4.0


def _colours(words: str) -> tuple[str, str]:
    """Of the text, and of its ground."""
    style = resolve("light", words)
    assert style.color and style.bgcolor
    ink, ground = style.color.get_truecolor().hex, style.bgcolor.get_truecolor().hex
    return (ground, ink) if style.reverse else (ink, ground)


class TerminalPicture(NamedTuple):
    """Its `columns` take the width of the page's text."""

    lines: Sequence[Line]
    columns: int
    above: float = 0.15

    @property
    def height(self) -> float:
        return self.above + len(self.lines) * _HEIGHT * WIDTH / self.columns / _ADVANCE

    def draw(self, page: Figure, left: float, top: float) -> None:
        wide, place = WIDTH / self.columns, on_paper(page)
        em = wide / _ADVANCE
        tall = _HEIGHT * em
        grounds: dict[str, list[list[tuple[float, float]]]] = defaultdict(list)
        dots: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for row, line in enumerate(self.lines):
            x, y = left, top + self.above + row * tall
            for text, style, _ in fit(line, self.columns):
                (ink, ground), end = _colours(style), x + wide * cell_len(text)
                if ground != "#ffffff":
                    grounds[ground].append([(x, y), (end, y), (end, y + tall), (x, y + tall)])
                face = Face(bold=bool(resolve("light", style).bold), mono=True)
                for piece in _PIECE.finditer(text):
                    at = x + wide * cell_len(text[: piece.start()])
                    if 0 <= (bits := ord(piece[0][0]) - _BRAILLE) < 256:
                        dots[ink] += [
                            (at + wide * (across + 0.5) / 2, y + tall * (down + 0.5) / 4)
                            for bit, (across, down) in enumerate(_DOTS)
                            if bits >> bit & 1
                        ]
                    else:
                        write(page, at, y + _ASCENT * em, (piece[0], face), 72 * em, ink)
                x = end
        for ground, boxes in grounds.items():
            # The thin edge hides the seams between rows.
            page.add_artist(PolyCollection(boxes, color=ground, linewidth=0.3, transform=place))
        for ink, points in dots.items():
            xs, ys = [x for x, _ in points], [y for _, y in points]
            page.add_artist(
                Line2D(xs, ys, ls="", marker="o", ms=29 * wide, mew=0, color=ink, transform=place)
            )


def text_blocks(text: str) -> list[Paragraph | TerminalPicture]:
    tokens = MarkdownIt(options_update={"html": False}).enable("table").parse(text)
    return list(_blocks(SyntaxTreeNode(tokens), text.split("\n"), 0, ()))


def _runs(parent: SyntaxTreeNode, face: Face) -> Iterator[Run]:
    for node in parent.children:
        if node.type in ("softbreak", "hardbreak"):
            yield " " if node.type == "softbreak" else "\n", face
        elif node.children:
            bold, italic = face.bold or node.type == "strong", face.italic or node.type == "em"
            yield from _runs(node, Face(bold, italic))
        else:
            yield node.content, face._replace(mono=node.type == "code_inline")
        if node.type == "link" and node.markup != "autolink":
            yield f" ({node.attrs['href']})", face


def _blocks(
    parent: SyntaxTreeNode, source: list[str], indent: float, bars: tuple[float, ...]
) -> Iterator[Paragraph | TerminalPicture]:
    inner = min(indent + _STEP, _DEEPEST)
    for node in parent.children:
        if node.type == "paragraph":
            yield Paragraph(list(_runs(node, PLAIN)), _SIZE, indent=indent, bars=bars)
        elif node.type == "heading":
            size = _HEADINGS.get(node.tag, _SIZE)
            yield Paragraph(list(_runs(node, BOLD)), size, above=0.22, indent=indent, bars=bars)
        elif node.type == "blockquote":
            yield from _blocks(node, source, inner, (*bars, indent + _STEP / 2))
        elif node.type in ("bullet_list", "ordered_list"):
            for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                blocks = list(_blocks(item, source, inner, bars))
                if not (blocks and item.children[0].type == "paragraph"):
                    blocks.insert(0, Paragraph("", _SIZE, bars=bars))
                first = blocks[0]
                assert isinstance(first, Paragraph)
                first.label = f"{number}." if node.type == "ordered_list" else "•"
                first.indent, first.label_width = indent, _STEP
                yield from blocks
        elif node.type in ("fence", "code_block"):
            rows = node.content.expandtabs(4).splitlines()
            code = [(row + "\n", Face(mono=True)) for row in rows]
            yield Paragraph(code, _SIZE - 2, indent=indent + _STEP / 2, bars=bars)
        elif node.type == "hr":
            yield TerminalPicture([[Span("─" * _COLUMNS, "frame")]], _COLUMNS)
        elif node.map:
            # A table, which the terminal's layout suits.
            table = "\n".join(row.lstrip(" >") for row in source[slice(*node.map)])
            yield TerminalPicture(markdown_lines(table, _COLUMNS), _COLUMNS)
