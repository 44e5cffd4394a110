"""Tells whoever asked how far the reading of a data file has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)


@contextmanager
def reporting(listener: Callable[[float], None]) -> Iterator[None]:
    """Call `listener` with the share done, from 0 to 1, of any table that this thread reads.

    It is called many times a second, and may raise an exception to stop the reading.
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(share: float) -> None:
    if listener := _listener.get():
        listener(share)
