"""What a sample of a CSV file gives when it is read in some way: arms, or a question."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_tui.bandits.problems.classes import Classes
from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.components import FromCsv
from bandit_tui.data.examples import read_examples
from bandit_tui.data.logs import read_log
from bandit_tui.data.progress import reporting
from bandit_tui.data.rewards import read_rewards
from bandit_tui.data.sampling import Sample
from bandit_tui.data.sheet import Sheet
from bandit_tui.errors import Ambiguous, InputError, as_pairs
from bandit_tui.mdp.worlds.mdp_log import MdpLog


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
