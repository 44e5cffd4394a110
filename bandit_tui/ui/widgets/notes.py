"""Under the results: the slide's claims, its caption, its Try line, and the hint."""

from bandit_tui.data import has_verdict, picked_keys, verdict_of
from bandit_tui.params import glimpse
from bandit_tui.render.terminal.text import Line, Span, cells, fit, wrap
from bandit_tui.ui.actions import key_name
from bandit_tui.ui.slide_words import Words, words_of
from bandit_tui.ui.state import AppState
from bandit_tui.ui.tab import PaneId
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.views.compare.inspection import InspectView
from bandit_tui.views.data.page import verdict_line
from bandit_tui.views.view import problem_note

# Under this many rows there is one line of notes. From _TALL on, the hint's line is kept free.
_LOW, _TALL = 20, 30


class NotesView(Canvas):
    def show(self, state: AppState) -> None:
        width, height = self.app.size
        words, hint = words_of(state.tab), _hint(state)
        verdict = verdict_line(state.tab.experiment, width)
        if state.covered or state.blank:
            lines, verdict = _clip(hint, width, 3) or _invitation(state, width), []
        elif height < _LOW:
            if hint.text:
                verdict = []
            exercise = [] if state.tab.withholding else _exercise(words, width, 1, "accent")
            lines = _clip(hint, width, 3 if hint.style == "bad" else 1) or exercise
            if not (lines or verdict):
                lines = [[]]
        elif state.presenting:
            lines = _presented(state, words, hint, width, height)
        else:
            lines = _slide(state, words, width, height)
            lines += _clip(hint, width, 3 if hint.style == "bad" else 1)
            if not lines or (height >= _TALL and not hint.text):
                lines.append([])
        if verdict:
            lines = [verdict, *lines]
        self.styles.height = len(lines)
        self.set_lines(lines)


def _invitation(state: AppState, width: int) -> list[Line]:
    if state.blank or state.decks.text_slide:
        return [[]]
    words = f"Press {state.key('verdict')} for the simulations, "
    words += f"or {state.key('columns')} to change how the columns are read."
    return _clip(Span(words, "accent"), width, 1)


def _hint(state: AppState) -> Span:
    if (wait := state.tasks.wait) and wait.reading.name:
        reading = wait.reading
        done = round(20 * reading.share)
        meter = f"{'━' * done}{'┄' * (20 - done)} {reading.share:.0%}"
        return Span(f"Reading {reading.name} {meter} Escape gives up.", "accent")
    if state.tasks.doing:
        return Span(f"{state.tasks.doing}… Escape gives up.", "accent")
    if state.hint.style != "bad" and not state.decks.text_slide:
        for job in state.tab.jobs():
            if error := state.session.outcomes[job].error:
                return Span(f"{job.agent.as_label()}: {error}", "bad")
    problem, is_free = state.tab.experiment.problem, not (state.presenting or state.covered)
    # A table's verdict names this key itself.
    if is_free and not state.hint.text and picked_keys(problem) and not has_verdict(problem):
        return Span(f"Press {state.key('columns')} to change how the columns are read.", "muted")
    return state.hint


def _slide(state: AppState, words: Words, width: int, height: int) -> list[Line]:
    tab, weight = state.tab, "bold" if state.presenting else ""
    most = height // 4 if state.presenting else max(3, height // 7)
    if tab.asking:
        return []
    if tab.withholding:
        return _clip(Span(tab.experiment.notes.question, "accent bold"), width, most)
    exercise = _exercise(words, width, 2, f"accent {weight}".strip())
    more = f" {state.key('verdict')} shows all" if tab.experiment.problem.caveats() else ""
    caption = _clip(_caption(words, weight), width, most, more)
    if isinstance(tab.view, InspectView):
        if tab.experiment.view.inspect:
            # The slide opens inside a run, so its caption speaks of that.
            return caption + exercise
        return caption if words.tried else exercise
    if tab.parked:
        return []
    claims = state.claims(width)[: max(1, (height - 16) // 2)]
    groups = [[row for line in claims for row in _folded(line, width)], caption, exercise]
    lines: list[Line] = []
    for group in groups:
        if group and state.presenting and height >= _TALL:
            lines.append([])
        lines += group
    return lines


def _caption(words: Words, weight: str) -> Span:
    caption, about = words.experiment.notes.caption, problem_note(words.experiment.problem)
    verdict = verdict_of(words.experiment)
    explained = caption and not words.outdated
    if verdict and explained and not verdict.notes:
        # The verdict has it all, one key away.
        about = ""
    if words.outdated:
        return Span(f"Before your edits: {caption} {about}", "muted")
    if words.tried:
        return Span(f"What you see now: {caption} {about}", weight)
    return Span(f"{caption} {about}", weight)


def _exercise(words: Words, width: int, most: int, style: str) -> list[Line]:
    return _clip(Span(f"Try: {words.exercise}", style), width, most) if words.exercise else []


def _presented(state: AppState, words: Words, hint: Span, width: int, height: int) -> list[Line]:
    lines = _slide(state, words, width, height)
    # The last line takes the place of the hint that explains the marked value.
    if hint.style != "muted" or not hint.text.startswith(f"{state.tab.field.spec.name} = "):
        lines += _clip(hint, width, 3 if hint.style == "bad" else 1)
    return [*lines, _marked_value(state, width)]


def _marked_value(state: AppState, width: int) -> Line:
    """What the arrows would change, since no pane shows it."""
    tab = state.tab

    def keys(*names: str) -> str:
        return "".join(key_name(key) for name in names for key in state.keys[name][:1])

    owner = f"{tab.experiment.labels[tab.selected]}: " if tab.form_pane == PaneId.AGENT else ""
    value = f"{owner}{tab.field.spec.name} = {glimpse(tab.field.value)}"
    if tab.display.arms:
        value = "the marked arm's mean"
    elif tab.field.spec.name == "label":
        return [Span(f" {keys('present')} shows the panes", "muted")]
    line = [Span(f" {keys('less', 'more')} change ", "muted"), Span(value, "bold")]
    for more in (f"   {keys('present')} shows the panes", f"   {keys('up', 'down')} pick"):
        if cells(line) + len(more) <= width:
            line.append(Span(more, "muted"))
    return line


def _folded(line: Line, width: int) -> list[Line]:
    """A claim that is too long for its line goes on under its own first word."""
    if cells(line) <= width or len(line) < 2:
        return [line]
    verdict, text = line[:2]
    indent = cells([verdict])
    rows = _clip(text, width - indent + 1, 2)
    leads = [verdict, Span(" " * indent)]
    return [[lead, *row[1:]] for lead, row in zip(leads, rows, strict=False)]


def _clip(span: Span, width: int, most: int, more: str = "") -> list[Line]:
    """Its own line breaks are kept if there is room for them. `more` follows a cut."""
    text = span.text[:2000]
    lines = [row for part in text.splitlines() for row in wrap(part, width - 2, span.style)]
    if len(lines) > most:
        lines = wrap(text, width - 2, span.style)
    if len(lines) > most:
        last = fit([*lines[most - 1], Span(" "), *lines[most]], width - 2 - len(more))
        lines[most - 1 :] = [[*last, Span(more, "accent")]]
    return [[Span(" "), *line] for line in lines]
