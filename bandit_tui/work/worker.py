"""A worker process: it answers pickled calls until its parent is gone.

A large table crosses to it only once.
"""

import gc
import io
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from typing import NamedTuple, NoReturn

import cloudpickle
import numpy as np

from bandit_tui.arrays import Floats, Ints

_LARGE_BYTES = 500_000
# Arrays that both ends of a pipe hold, by their id in the parent.
Held = dict[int, Floats | Ints]


class Parcel(NamedTuple):
    """A pickled call, the keys of the arrays that it names, and those that the worker lacks."""

    payload: bytes
    keys: list[int]
    new: Held

    def update(self, held: Held) -> None:
        """Take in the new arrays, in place of any that the call does not use."""
        if self.new:
            for key in set(held) - set(self.keys):
                del held[key]
            held.update(self.new)


def _dumps(value: object, key_of: Callable[[object], int | None]) -> bytes:
    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        persistent_id = staticmethod(key_of)

    file = io.BytesIO()
    Pickler(file).dump(value)
    return file.getvalue()


def pack_call(call: object, held: Held) -> Parcel:
    used: Held = {}

    def key_of(value: object) -> int | None:
        if type(value) is not np.ndarray or value.nbytes < _LARGE_BYTES:
            return None
        if value.flags.writeable or not value.flags.owndata:
            return None  # It may change.
        used[id(value)] = value
        return id(value)

    payload = _dumps(call, key_of)
    parcel = Parcel(payload, list(used), {key: used[key] for key in used if key not in held})
    parcel.update(held)
    return parcel


def pack_reply(reply: object, held: Held) -> bytes:
    keys = {id(array): key for key, array in held.items()}
    return _dumps(reply, lambda value: keys.get(id(value)))


class Unpacker(pickle.Unpickler):
    def __init__(self, payload: bytes, held: Held) -> None:
        super().__init__(io.BytesIO(payload))
        self.held = held

    def persistent_load(self, key: int) -> Floats | Ints:
        return self.held[key]


def serve(niceness: int) -> NoReturn:
    calls: queue.SimpleQueue[Parcel] = queue.SimpleQueue()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A plugin's print or input must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(requests))
        finally:
            # The pipe closes however the parent ends, and even a stuck call ends with it.
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    if sys.platform != "win32":
        os.nice(niceness)

    import bandit_tui.experiments.catalog
    import bandit_tui.work.tasks  # noqa: F401

    held: Held = {}
    while True:
        parcel = calls.get()
        parcel.update(held)
        call = Unpacker(parcel.payload, held).load()
        pickle.dump(pack_reply(call(), held), replies)
        replies.flush()


def serve_as_copy(niceness: int) -> NoReturn:
    """Serve in a fork of the parent."""
    try:
        # Left open, another worker's pipe would not close when the parent ends.
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))
        # Collecting the parent's objects would copy all of its memory.
        gc.freeze()
        gc.enable()
        serve(niceness)
    finally:
        os._exit(1)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
