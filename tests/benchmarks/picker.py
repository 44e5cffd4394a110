"""The column picker on a 400 MB log, from the key that opens the file to the screen's text."""

import statistics
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from tests.helpers import User


def _write_log():
    with Path("log.csv").open("w") as file:
        file.write("user_id,colour,seconds,response\n")
        for arm in ("red", "tan"):
            rows = "".join(f"{n},{arm},{n % 97}.5,{n % 2}\n" for n in range(100_000, 160_000))
            for _ in range(200_000_000 // len(rows)):
                file.write(rows)


def _timed(user, key):
    began = time.perf_counter()
    assert "From a sample" in user.send(key).text
    return time.perf_counter() - began


def rows():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        _write_log()
        users = (User().send("o", *"log.csv") for _ in range(5))
        times = [(_timed(user, "enter"), _timed(user.send("left"), "down")) for user in users]
    yield "The column picker, on 400 MB", "Median"
    for name, each in zip(("Opening", "New means"), zip(*times, strict=True), strict=True):
        yield name, f"{1000 * statistics.median(each):.0f} ms"
