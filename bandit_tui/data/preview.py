"""What a sample of a CSV file gives when it is read in some way: arms, or a question."""

import codecs
import io
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import BinaryIO, NamedTuple

import numpy as np

from bandit_tui.bandits.problems.classes import Classes
from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.components import FromCsv
from bandit_tui.data.examples import read_examples
from bandit_tui.data.logs import read_log
from bandit_tui.data.rewards import read_rewards
from bandit_tui.data.sheet import Sheet, reporting
from bandit_tui.errors import Ambiguous, InputError, as_pairs
from bandit_tui.mdp.worlds.mdp_log import MdpLog

# Bytes from each end, and how many smaller pieces come from between them.
_END, _PIECES = 48_000, 8
_FEWEST_ROWS = 8


class Sample(NamedTuple):
    data: bytes
    # How many of its lines are the file's first, or None if it is the whole file.
    head: int | None = None

    def reworded(self, message: str) -> str:
        """A reader's message, without the row numbers and counts that are not the file's."""
        if (head := self.head) is None:
            return message
        message = re.sub(r"^[\d,]+ rows have", "Many rows have", message)
        return re.sub(r"\brow (\d+)", lambda m: m[0] if int(m[1]) <= head else "a row", message)


def sample_of(file: BinaryIO) -> Sample:
    """Rows from all through the file, since a log is often sorted by arm."""
    end = max(_END, _FEWEST_ROWS * len(file.readline(200_000)))
    size = file.seek(0, io.SEEK_END)

    def piece(start: int, length: int) -> bytes:
        file.seek(start)
        return file.read(length)

    if size <= 3 * end:
        return Sample(piece(0, size))
    top = piece(0, end)
    is_wide_text = top.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    head = (top.decode("utf-16", "ignore").encode() if is_wide_text else top).splitlines(True)[:-1]
    rest = []
    for number in range(_PIECES):
        start = end + number * (size - 2 * end) // _PIECES
        rest += piece(start, end // _PIECES).splitlines(True)[1:-1]
    rest += piece(size - end, end).splitlines(True)[1:]
    if is_wide_text or any(line.count(b'"') % 2 for line in head + rest):
        # A quoted cell may hold line breaks, so only from the top can a row's start be told.
        quotes = accumulate(line.count(b'"') for line in head)
        closed = [count for count, seen in enumerate(quotes, 1) if seen % 2 == 0]
        head, rest = head[: max(closed, default=0)], []
    return Sample(b"".join(head + rest), len(head))


class Preview(NamedTuple):
    words: str = ""
    # Each arm's name, samples and mean reward.
    arms: Sequence[tuple[str, int, float]] = ()
    is_rate: bool = True
    doubts: Sequence[str] = ()
    error: str = ""


def _read(sample: Sample, problem: FromCsv) -> Preview:
    if isinstance(problem, Classes):
        examples = read_examples(sample.data, problem)
        counts = np.bincount(examples.labels)
        arms = zip(examples.classes, counts.tolist(), counts / counts.sum(), strict=True)
        return Preview(f"an arm for each {problem.label}, and {examples.notes[0]}", list(arms))
    if isinstance(problem, MdpLog):
        log = read_log(sample.data, problem)
        return Preview(f"{log.steps:,} steps, with the actions {', '.join(log.actions[:10])}")
    assert isinstance(problem, RewardTable)
    # Where lower is better the rows are turned over, and the means would not be the file's.
    rows = read_rewards(sample.data, problem.edit(better=problem.better and "higher"))
    reading = rows.reading
    arms = zip(rows.names, reading.samples.tolist(), rows.means, strict=True)
    doubts = reading.doubts if sample.head is None else ()
    return Preview(reading.words, list(arms), rows.limits.binary, doubts)


def preview(sample: Sample, problem: FromCsv) -> Preview:
    """Where a further question would come, its best guess is taken, and named."""
    assumed: dict[str, object] = {}
    while True:
        try:
            read = _read(sample, problem.edit(**assumed))
            break
        except Ambiguous as question:
            values = problem.edit(**assumed).values()
            more = {key: value for key, value in question.guess.items() if value != values.get(key)}
            if not more.keys() - assumed.keys():
                return Preview(error=sample.reworded(question.doubt))
            assumed |= more
        except InputError as error:
            return Preview(error=sample.reworded(str(error)))
    if assumed:
        return read._replace(doubts=[f"This assumes {as_pairs(assumed)}, which is asked next."])
    return read


def _has_label(sample: Sample, problem: Classes) -> bool:
    return Sheet(sample.data, [problem.label], problem).has(problem.label)


def ask_early(sample: Sample, problem: FromCsv) -> None:
    """Raise the question that a sample already shows. Other faults wait for the whole file."""
    try:
        with reporting(lambda _: None):  # Progress is through the whole file.
            _read(sample, problem)
    except Ambiguous as question:
        # In few rows, sound labels may look too many to be labels.
        if isinstance(problem, Classes) and _has_label(sample, problem):
            return
        doubt = sample.reworded(question.doubt)
        raise Ambiguous(doubt, question.guess, question.columns) from None
    except InputError:
        return
