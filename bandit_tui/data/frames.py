"""A reward table from named columns in memory, such as a DataFrame's."""

import csv
import hashlib
import io
import math
from collections.abc import Iterable, Mapping

import numpy as np

from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.data.rewards import read_rewards
from bandit_tui.errors import InputError


def table_from_columns(columns: Mapping[str, Iterable[object]], /, **params: object) -> RewardTable:
    """The table that a CSV file of these columns would give. None and NaN are empty cells.

    `params` are the table's own, such as `arm` and `reward`. The table has no path.
    """
    problem = RewardTable().edit(**params)
    cells = [[_cell(value) for value in column] for column in columns.values()]
    if len({len(column) for column in cells}) > 1:
        raise InputError("the columns differ in length; fill the shorter ones with None")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(zip(*cells, strict=True))
    raw = text.getvalue().encode()
    rows = read_rewards(raw, problem.edit(header=1))
    return problem.attach(rows, hashlib.sha256(raw).hexdigest())


def _cell(value: object) -> object:
    return None if isinstance(value, float | np.floating) and math.isnan(value) else value
