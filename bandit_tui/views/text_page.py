"""Slides of words alone: a question, or a text slide."""

from functools import lru_cache

from rich.console import Console
from rich.segment import Segment
from rich.theme import Theme

from bandit_tui.errors import printable
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.render.terminal.clicks import RunAction, SelectAgent
from bandit_tui.render.terminal.text import Line, Span, cells, frame, wrap
from bandit_tui.render.terminal.themes import glyph, ink

_COLUMN = 76
# Rich draws in these two colours, which stand for the theme's own.
_ROLES = {"blue": "accent", "white": "muted"}
_STYLES = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "table.header"), "bold blue"),
    **dict.fromkeys(("item.bullet", "item.number", "code", "link", "em", "emph"), "blue"),
    **dict.fromkeys(("hr", "link_url", "table.border"), "white"),
    **dict.fromkeys(("block_quote", "list", "code_block"), "none"),
}


def _span(segment: Segment) -> Span:
    style = segment.style
    role = _ROLES.get(style.color.name, "") if style and style.color else ""
    return Span(segment.text, f"{role} bold".strip() if style and style.bold else role)


@lru_cache(maxsize=4)
def markdown_lines(text: str, width: int) -> list[Line]:
    # Its parser takes 50 ms to import, and most sessions have no text slide.
    from markdown_it import MarkdownIt
    from rich.markdown import Markdown

    theme = Theme({f"markdown.{name}": style for name, style in _STYLES.items()})
    console = Console(width=width, theme=theme)
    clean = "\n".join(printable(line.expandtabs(4)) for line in text.splitlines())
    page = Markdown(clean, code_theme="bw", hyperlinks=False)
    # Rich's own parser drops whatever looks like HTML, such as a <b> in a formula.
    page.parsed = MarkdownIt(options_update={"html": False}).enable("table").parse(clean)
    lines = [[_span(part) for part in line] for line in console.render_lines(page, pad=False)]
    while lines and not any(span.text.strip() for span in lines[0]):
        lines.pop(0)
    return lines


def text_page(title: str, text: str, width: int, height: int) -> list[Line]:
    """A text that is too long for the column takes the whole width, and then says what is cut."""
    for column in (min(_COLUMN, max(width - 4, 1)), max(width - 2, 1)):
        heading = wrap(title, column, "accent bold")
        if heading:
            heading += [[Span("─" * column, "frame")], []]
        lines = heading + markdown_lines(text, column)
        if len(lines) <= height:
            break
    else:
        hidden = len(lines) - height + 1
        lines[height - 1 :] = [[Span(f"… {hidden} more lines do not fit; split the slide", "warn")]]
    margin = Span(" " * ((width - column) // 2))
    above: list[Line] = [[]] * ((height - len(lines)) // 3)
    return above + [[margin, *line] for line in lines]


_WIDEST = 64


def question_card(experiment: Experiment, key: str, width: int, height: int) -> list[Line]:
    """`key` is the one that plays."""
    room = max(1, min(_WIDEST, width - 6))
    parts = experiment.notes.question[:2000].splitlines()
    question = [row for part in parts for row in wrap(part, room, "bold")]
    agents = [
        [Span(f"{glyph(entry.slot)} {label}", f"{ink(entry.slot)} bold", SelectAgent(index))]
        for index, (entry, label) in enumerate(
            zip(experiment.entries, experiment.labels, strict=True)
        )
        if not entry.hidden
    ]
    problem = wrap(f"on {experiment.problem_label}", room, "muted")[:2]
    spare = height - len(question) - len(problem) - 6
    if len(agents) > spare:
        agents = [[Span(f"{len(agents)} agents")]]
    play = [Span(f"Make your guess, then press {key}.", "accent", RunAction("play"))]
    lines = [*question, [], *agents, *problem, [], play]
    margin = Span(" " * max(1, (width - 2 - max(map(cells, lines))) // 2))
    above: list[Line] = [[] for _ in range((height - 2 - len(lines)) // 2)]
    return frame(above + [[margin, *line] for line in lines], width, height, [])
