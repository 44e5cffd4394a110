"""Your own data: the readers of CSV files, and the verdict on a table.

The rest of the program uses only the names here.
"""

from bandit_tui.data import words
from bandit_tui.data.examples import read_examples
from bandit_tui.data.logs import read_log, read_model_rows
from bandit_tui.data.picking import Item, Picking, picked_keys
from bandit_tui.data.preview import Preview, Sample, ask_early, sample_of
from bandit_tui.data.replays import simulations
from bandit_tui.data.rewards import read_rewards, table_from_columns
from bandit_tui.data.sheet import reporting
from bandit_tui.data.verdict import (
    ArmReading,
    DataVerdict,
    has_verdict,
    verdict_of,
    with_its_delta,
)

__all__ = [
    "ArmReading",
    "DataVerdict",
    "Item",
    "Picking",
    "Preview",
    "Sample",
    "ask_early",
    "has_verdict",
    "picked_keys",
    "read_examples",
    "read_log",
    "read_model_rows",
    "read_rewards",
    "reporting",
    "sample_of",
    "simulations",
    "table_from_columns",
    "verdict_of",
    "with_its_delta",
    "words",
]
