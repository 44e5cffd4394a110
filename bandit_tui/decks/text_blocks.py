"""A text slide's Markdown, as paragraphs for the handout."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bandit_tui.decks.picture import Picture
from bandit_tui.figures.typeset import BOLD, PLAIN, Face, Paragraph, Run
from bandit_tui.views.text import Span
from bandit_tui.views.text_page import markdown_lines

_SIZE, _HEADINGS = 12, {"h1": 17, "h2": 14.5}
_COLUMNS, _STEP, _DEEPEST = 76, 0.4, 4.0


def text_blocks(text: str) -> list[Paragraph | Picture]:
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
) -> Iterator[Paragraph | Picture]:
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
            yield Picture([[Span("─" * _COLUMNS, "frame")]], _COLUMNS)
        elif node.map:
            # A table, which the terminal's layout suits.
            table = "\n".join(row.lstrip(" >") for row in source[slice(*node.map)])
            yield Picture(markdown_lines(table, _COLUMNS), _COLUMNS)
