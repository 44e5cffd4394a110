"""Help, the palette, quitting, and the keys of any dialog."""

from functools import partial
from itertools import groupby

from bandit_tui.errors import unknown
from bandit_tui.ui.actions import action, key_name
from bandit_tui.ui.bench import Bench
from bandit_tui.ui.dialog import Choice, Dialog, Typing
from bandit_tui.views.text import Line, Span, beside, block, wrap

general = partial(action, group="General")


def _keys(bench: Bench, name: str) -> str:
    return " ".join(map(key_name, bench.keys[name]))


@general("palette", ":", "Find any action by name", brief="palette", rank=8)
def palette(bench: Bench) -> None:
    actions = {a.name: a for a in bench.actions()}

    def accept(name: str) -> None:
        if name not in actions:
            raise unknown("action", name, actions)
        actions[name].run(bench)

    choices = [
        Choice(a.help, f"{_keys(bench, a.name):<12}{a.name}", a.name) for a in actions.values()
    ]
    bench.dialog = Dialog("Actions", accept, choices, Typing(), "type to filter")


@general("help", "?", "Help", brief="help")
def show_help(bench: Bench) -> None:
    def page(width: int) -> list[Line]:
        lines: list[Line] = []
        for group, actions in groupby(bench.actions(), lambda action: action.group):
            lines.append([Span(group, "bold")])
            lines += [
                [Span(f"{_keys(bench, a.name):>10} ", "accent"), Span(a.help)] for a in actions
            ]
        count = max(1, width // 36)
        rows = -(-len(lines) // count)
        columns = [block(lines[i * rows :], width // count, rows) for i in range(count)]
        lesson = f"{bench.tab.experiment.notes.cited} {bench.tab.exercise}"
        about = [
            *wrap(bench.tab.stage.guide, width, "muted"),
            [],
            *wrap(lesson.strip(), width),
        ]
        return [*beside(*columns), [], *about]

    bench.dialog = Dialog("Help", page=page)


@general("quit", "q", "Quit (ctrl+c too)", brief="quit")
def leave(bench: Bench) -> None:
    bench.quitting = True


@action("dialog-key")
def dialog_key(bench: Bench, key: str) -> None:
    if (dialog := bench.dialog) is None:
        return
    if key == "escape" or (not dialog.typing and key in ("q", "?")):
        bench.dialog = None
    elif key == "enter":
        bench.dialog, matches = None, dialog.matches()
        if dialog.accept:
            typed = dialog.typing.text if dialog.typing else ""
            dialog.accept(matches[dialog.cursor].value if matches else typed)
    elif key != "inside":
        dialog.press(key)


@action("dialog-pick")
def dialog_pick(bench: Bench, index: int) -> None:
    if bench.dialog:
        bench.dialog.cursor = index
        dialog_key(bench, "enter")
