"""The one error that users see, and the helpers that word it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the fix."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error.__cause__


def quoted(value: object) -> str:
    """A user's value, short and with control characters escaped."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(what: str, name: object, choices: Iterable[str]) -> InputError:
    from difflib import get_close_matches

    names = list(choices)
    typed = str(name)[:100].lower()
    close = get_close_matches(typed, names, n=1) or [
        n for n in names if typed and (typed in n or (len(n) > 3 and n in typed))
    ]
    if close:
        fix = f"did you mean '{close[0]}'?"
    else:
        fix = f"choose from {', '.join(names)}" if names else f"it takes no {what}s"
    return InputError(f"unknown {what} {quoted(name)}; {fix}")
