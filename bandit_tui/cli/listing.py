"""`bandit-tui list`: lessons, agents and problems, from their own declarations."""

from functools import partial
from itertools import groupby

from bandit_tui.cli import printing
from bandit_tui.components import REGISTRY, Component, named, plain
from bandit_tui.errors import unknown
from bandit_tui.experiments import catalog
from bandit_tui.files.course import chapters
from bandit_tui.files.experiments import notes
from bandit_tui.params import show
from bandit_tui.render.terminal.text import Line, Span, wrap

TOPICS = ("lessons", "agents", "problems", "kinds")
_INDENT = 26
_ROLES: dict[str, catalog.Role] = {"agents": "agent", "problems": "problem"}


def _members(topic: str) -> dict[str, type[Component]]:
    if topic == "kinds":
        return dict(catalog.KINDS)
    roles = [catalog.base(kind, _ROLES[topic]) for kind in catalog.KINDS.values()]
    return {name: member for role in roles for name, member in catalog.members(role).items()}


def _hanging(head: Span, text: str, width: int, style: str = "") -> list[Line]:
    """`text` wrapped in a column of its own, with `head` to its left, or above if too long."""
    rows = wrap(text, width - _INDENT, style) or [[]]
    if len(head.text) >= _INDENT:
        rows.insert(0, [])
    lines = [[head._replace(text=head.text.ljust(_INDENT)), *rows[0]]]
    return lines + [[Span(" " * _INDENT), *row] for row in rows[1:]]


def _describe(member: type[Component], width: int, full: bool = False) -> list[Line]:
    lines = _hanging(Span(f"  {member.name}", "accent bold"), member.summary(), width)
    if full:
        lines += _hanging(Span(""), member.detail(), width)
    for key, spec in member.params.items():
        head = Span(f"    {key} = {show(plain(spec.default))}")
        accepts = f" ({spec.accepts()})" if spec.choices or (full and spec.numeric) else ""
        lines += _hanging(head, spec.help + accepts, width, "faint")
    return lines


def _chapter(name: str, width: int) -> list[Line]:
    chapter = chapters()[name]
    lines = [[Span("Lessons in ", "bold"), Span(name, "accent bold"), Span(f": {chapter.title}")]]
    for lesson in chapter.lessons:
        lines += _hanging(Span(f"  {lesson}", "accent bold"), notes(lesson).title, width)
    return lines


def _heading(topic: str, member: type[Component]) -> str:
    if topic == "kinds":
        return "Kinds"
    return f"{topic.title()} for {', '.join(catalog.kinds_of(_ROLES[topic], member))}"


def _sections(topic: str, width: int) -> list[list[Line]]:
    if topic == "lessons":
        return [_chapter(name, width) for name in chapters()]
    sections = []
    for heading, members in groupby(_members(topic).values(), partial(_heading, topic)):
        lines = [[Span(heading, "bold")]]
        for member in members:
            lines += _describe(member, width)
        sections.append(lines)
    return sections


def list_topics(topic: str | None) -> None:
    out = printing.console()
    width = max(60, min(out.width, 110))
    name = (topic or "").lower()
    if components := named(name):
        for component in components:
            printing.show(out, _describe(component, width, full=True))
        return
    topics = [each for each in TOPICS if name in ("", each, each.removesuffix("s"))]
    if not topics:
        raise unknown("topic", topic, [*TOPICS, *(cls.name for cls in REGISTRY.values())])
    lines: list[Line] = []
    for each in topics:
        for section in _sections(each, width):
            if lines:
                lines.append([])
            lines += section
    printing.show(out, lines)
