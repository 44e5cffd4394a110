"""The errors that users see, whose fault they are, and the helpers that word them."""

import re
import shlex
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import CodeType

# The modules that hold users' agents and problems.
USER_MODULES: set[str] = set()


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the fix."""


def as_typed(value: object) -> str:
    """Text, or a list of names, as it is written after `key=` in an option."""
    if isinstance(value, list | tuple):
        listed = f"[{','.join(map(as_typed, value))}]"
        return as_typed(listed) if re.search(r"[][]", listed[1:-1]) else listed
    if re.search(r"""[][,"']|^\s|\s$""", str(value)):
        return '"' + str(value).replace('"', '""') + '"'
    return str(value)


def as_pairs(keys: Mapping[str, object]) -> str:
    return ",".join(f"{key}={as_typed(value)}" for key, value in keys.items())


class Ambiguous(InputError):
    """A file that is not plainly one thing. The app asks; the message gives an option to paste."""

    def __init__(
        self,
        doubt: str,
        guess: Mapping[str, object],
        columns: str = "",
        place: str = "",
        problem: str = "table",
        given: Mapping[str, object] | None = None,
    ) -> None:
        """`guess` holds keys of the type `problem`, and `given` those that the user has set."""
        super().__init__(doubt, guess, columns, place, problem, given)
        self.doubt, self.guess, self.columns = doubt, dict(guess), columns
        self.place, self.problem, self.given = place, problem, dict(given or {})

    def placed(self, place: str) -> "Ambiguous":
        place = f"{place}: {self.place}"
        return Ambiguous(self.doubt, self.guess, self.columns, place, self.problem, self.given)

    def about(self, problem: str, given: Mapping[str, object]) -> "Ambiguous":
        return Ambiguous(self.doubt, self.guess, self.columns, self.place, problem, given)

    def lines(self) -> list[str]:
        lines = [f"{self.place}{self.doubt}"]
        if self.columns:
            lines.append(f"Its columns are {self.columns}.")
        if self.guess:
            option = f"{self.problem}:{as_pairs(self.given | self.guess)}"
            lines.append(f"Best guess: -p {shlex.quote(option)}")
        return lines

    def __str__(self) -> str:
        return " ".join(self.lines())


class BugError(RuntimeError):
    """A fault in bandit-tui itself. Its notes hold the traceback from where it happened."""

    @classmethod
    def of(cls, error: BaseException) -> "BugError":
        bug = cls(f"{type(error).__name__}: {error}")
        # As text, since a traceback cannot be sent from a worker.
        bug.add_note("".join(traceback.format_exception(error)).rstrip())
        return bug


def is_ours(module: str) -> bool:
    return module.startswith("bandit_tui.")


def in_user_code(error: BaseException) -> bool:
    """Whether it was raised by a user's code, or by something that such code called."""
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals.get("__name__") in USER_MODULES for frame, _ in frames)


def blame(error: BaseException) -> InputError | BugError:
    """An unexpected error as the user's, with its file and line, or else as ours."""
    return InputError(explain(error)) if in_user_code(error) else BugError.of(error)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` in front of any InputError raised inside."""
    try:
        yield
    except Ambiguous as error:
        raise error.placed(place) from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from error.__cause__


def quoted(value: object) -> str:
    """A user's value, short and with control characters escaped."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(what: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, with the nearest spelling."""
    from difflib import get_close_matches

    names = list(choices)
    typed = str(name)[:100].lower()
    close = get_close_matches(typed, names, n=1)
    if typed and not close:
        close = [known for known in names if typed in known or (len(known) > 3 and known in typed)]
    if close:
        fix = f"did you mean '{close[0]}'?"
    elif names:
        fix = f"choose from {', '.join(names)}"
    else:
        fix = f"it takes no {what}s"
    return InputError(f"unknown {what} {quoted(name)}; {fix}")


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that a terminal cannot act on them."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u200d\xa0" else repr(c)[1:-1] for c in text)


def explain(error: BaseException) -> str:
    """An error in a user's code, with its file and line."""
    if isinstance(error, SyntaxError):
        return f"{Path(error.filename or '').name}, line {error.lineno}: SyntaxError: {error.msg}"
    frames = list(traceback.walk_tb(error.__traceback__))
    libraries = {"bandit_tui", "numpy", "scipy", *sys.stdlib_module_names}
    own = [f for f in frames if f[0].f_globals.get("__name__", "").split(".")[0] not in libraries]
    frame, line = (own or frames)[-1]
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{code_place(frame.f_code, frame.f_globals, line)}: {kind}{error}"


def code_place(code: CodeType, names: Mapping[str, object], line: int) -> str:
    # Code that has been sent to a worker keeps its module's names, but not its file name.
    return f"{Path(str(names.get('__file__', code.co_filename))).name}, line {line}"
