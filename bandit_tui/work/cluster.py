"""A Dask cluster as a pool."""

import logging
import pickle
import time
from concurrent.futures import Future
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from bandit_tui.errors import InputError
from bandit_tui.work.pools import Pool

# Seconds to wait for a scheduler to answer, or for it to have a worker.
PATIENCE = 10


def _call(payload: bytes) -> Any:
    function, *arguments = pickle.loads(payload)
    return function(*arguments)


class Cluster(Pool):
    def __init__(self, address: str) -> None:
        if not find_spec("distributed"):
            raise InputError(
                "--scheduler needs Dask; install the extra `cluster`, or distributed itself"
            )
        distributed = import_module("distributed")
        # What goes wrong is reported once, in our own words.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self.address = address
        try:
            self._client: Any = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._staffed = self._asked = time.monotonic()
        self._count_workers()

    def _count_workers(self) -> None:
        threads = 0
        with suppress(Exception):
            threads = sum(
                self._client.sync(self._client.scheduler.ncores, callback_timeout=PATIENCE).values()
            )
        self._asked = time.monotonic()
        self._staffed = self._asked if threads else self._staffed
        self.workers = max(1, threads)
        self.depth = 2 * self.workers

    def check(self) -> None:
        if time.monotonic() - self._asked > 1:
            self._count_workers()
        if self._asked - self._staffed > PATIENCE:
            raise InputError(
                f"the cluster at {self.address} has had no workers for {PATIENCE} s; start some"
            )

    def submit(self, *call: Any) -> Future[Any]:
        import cloudpickle

        try:
            # As bytes, which Dask will not search for tasks of its own.
            future: Future[Any] = self._executor.submit(_call, cloudpickle.dumps(call))
        except Exception as error:
            raise InputError(f"the scheduler at {self.address} is gone: {error}") from None
        return future

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)
