"""Logs of experience in an MDP: state, action, reward, next state, and where episodes end.

A model may come in the same shape, with a row and a probability for each outcome.
"""

import re
import unicodedata
from itertools import product
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.data import usual
from bandit_tui.data.columns import Labels, Numbers, in_order
from bandit_tui.data.examples import holds_numbers
from bandit_tui.data.sheet import Sheet
from bandit_tui.errors import InputError, printable, quoted, unknown
from bandit_tui.mdp.building import Transition, check_size, from_outcomes
from bandit_tui.mdp.worlds.mdp_file import MdpFile, ModelFile
from bandit_tui.mdp.worlds.mdp_log import Log, LoggedSteps, MdpLog, plain_model, tally

# What each column is called if the user does not say, the likeliest first.
_USUAL = {
    "state": ["state", "s", "obs", "observation", "s_t"],
    "action": ["action", "a", "act", "a_t"],
    "reward": ["reward", "r", "rew", "r_t"],
    "next_state": [
        *("next_state", "sp", "s'", "s’", "s2", "ns", "s_next", "next_s", "s_prime", "state'"),
        *("new_state", "state_next", "next_obs", "next_observation", "next"),
    ],
    "done": ["done", "terminated", "terminal", "is_done", "is_terminal", "dones"],
    "probability": ["probability", "prob", "p", "pr", "chance", "transition_probability"],
}
_STEP = ("state", "action", "reward", "next_state")
_MODEL = ("state", "action", "next_state", "probability", "reward")
# How programs write that there is no next state.
_NOTHING = {"na", "n/a", "nan", "none", "null"}


class _Moves(NamedTuple):
    """The arrays have an entry for every row of the sheet, and `rows` are those that are filled."""

    states: list[str]
    actions: list[str]
    rows: Ints
    here: Ints
    taken: Ints
    paid: Floats
    there: Ints
    ends: Bools


def read_log(data: bytes, problem: MdpLog) -> Log:
    named = _named(problem)
    sheet = Sheet(data, [named.get(key, key) for key in _STEP], problem)
    columns = _columns(sheet, named)
    missing = [key for key in (*_STEP, *named) if key not in columns]
    if missing or sheet.seems_headless:
        doubt = f"Which column holds each of these: {', '.join(dict.fromkeys(missing))}?"
        raise sheet.question(doubt if missing else "", _guess(sheet, columns))
    states, actions, rows, here, taken, paid, there, ends = _moves(sheet, columns)
    if "probability" in columns:
        # In a log it is the chance of the action, and the same steps come again and again.
        if 2 * np.unique([here[rows], taken[rows], there[rows]], axis=1).shape[1] > len(rows):
            raise InputError(
                f"its column {sheet.names[columns['probability']]} makes it a model, which "
                "mdp-file reads; if it is a log after all, delete that column"
            )
        del columns["probability"]
    _note_unread(sheet, columns)
    _check_rewards(sheet, columns["reward"], paid, problem)
    start = _start(problem, states, int(here[rows[0]]))
    states += _unseen(problem, len(states))

    can_end = "done" in columns or ends[rows].any()
    low, high, end = problem.low, problem.high, None
    if can_end:
        # Nothing is paid after the end, so 0 must be on the scale.
        low, high, end = min(low, 0), max(high, 0), len(states)
        there = np.where(ends, end, there)
        states.append("(end)")
        sheet.notes.append(f"an episode ends at {ends[rows].sum():,} of its {len(rows):,} steps")

    check_size(max(len(states) - 2, 1), len(actions))  # The two that we may add do not count.
    steps = LoggedSteps(here[rows], taken[rows], (paid[rows] - low) / (high - low), there[rows])
    seen = tally(steps, len(states), len(actions))
    if end is not None and seen.successor is not None:
        seen.successor[end] = end
        seen.know_terminal(np.array([end]), -low / (high - low))
    model = plain_model(seen, start, end, low, high)
    return Log(seen, model, len(rows), states, actions, sheet.notes)


def read_model_rows(data: bytes, problem: MdpFile) -> ModelFile:
    sheet = Sheet(data, _MODEL, problem)
    in_turn = dict(zip(_MODEL, sheet.names, strict=False))
    columns = _columns(sheet, in_turn if problem.header == 0 else {})
    if missing := [key for key in _MODEL if key not in columns]:
        raise InputError(
            f"it has no column {quoted(missing[0])}; a model has the columns {', '.join(_MODEL)}, "
            "in that order if header=0, and mdp-log reads a log of steps"
        )
    states, actions, rows, here, taken, paid, there, ends = _moves(sheet, columns)
    _note_unread(sheet, columns)
    check_size(len(states), len(actions))
    column = columns["probability"]
    chance = Numbers(sheet, [column]).all(column)
    pair = (here * len(actions) + taken)[rows]
    sums = np.bincount(pair, chance[rows])[pair]
    if (bad := ~(chance[rows] >= 0)).any():
        raise sheet.fault(rows[bad.argmax()], column, "it must be a number from 0 to 1")
    if (bad := abs(sums - 1) > 1e-5).any():
        cause = f"those of this state and action sum to {sums[bad.argmax()]:.6g}, and must sum to 1"
        raise sheet.fault(rows[bad.argmax()], column, cause)
    if (bad := ~(ends | np.isin(there, here))[rows]).any():
        cause = "no row starts from this state; add one, or empty the cell if the episode ends"
        raise sheet.fault(rows[bad.argmax()], columns["next_state"], cause)
    if ends[rows].any():
        there = np.where(ends, len(states), there)
        states.append("(end)")
    table: list[list[list[Transition]]] = [[[] for _ in actions] for _ in states]
    for row in rows:
        table[here[row]][taken[row]].append(Transition(chance[row], there[row], paid[row]))
    start, terminal = int(here[rows[0]]), ~np.isin(np.arange(len(states)), here)
    sheet.notes.append(f"it starts in {quoted(states[start])}, the state of its first row")
    if barred := int((~terminal).sum()) * len(actions) - len(np.unique(pair)):
        sheet.notes.append(f"having no row bars {barred:,} of the states' actions")
    return ModelFile(from_outcomes(table, start, terminal), states, actions, sheet.notes)


def columns_in(sheet: Sheet, problem: MdpLog) -> dict[str, int]:
    """By each role, the place of the column that is read for it."""
    return _columns(sheet, _named(problem))


def _named(problem: MdpLog) -> dict[str, str]:
    return {key: name for key, name in problem.values().items() if key in _USUAL and name}


def _columns(sheet: Sheet, named: dict[str, str]) -> dict[str, int]:
    """Those that are named and exist, or have a usual name."""
    columns = {key: sheet.find(name) for key, name in named.items() if sheet.has(name)}
    for key, names in _USUAL.items():
        # Only among short names can d be taken for done.
        short = ["d"] if key == "done" and sheet.has("s") else []
        free = (sheet.find(name) for name in (*short, *names) if sheet.has(name))
        column = next((column for column in free if column not in columns.values()), None)
        if key not in named and column is not None:
            columns[key] = column
            if not sheet.has(key) and key != "probability":
                sheet.notes.append(f"the column {sheet.names[column]} is taken for {key}")
    return columns


def _guess(sheet: Sheet, found: dict[str, int]) -> dict[str, str]:
    """The states are the two columns that fit together best, and the others come in order."""
    cells = [sheet.blocks[0].cells(column)[:1000] for column in range(len(sheet.names))]
    found = {key: column for key, column in found.items() if key != "probability"}

    def able(key: str) -> list[int]:
        free = [c for c, name in enumerate(sheet.names[:50]) if not usual.is_id(name)]
        free = [c for c in free if key != "reward" or holds_numbers(sheet, c)]
        return [found[key]] if key in found else [c for c in free if c not in found.values()]

    def fit(pair: tuple[int, int]) -> tuple[int, int]:
        here, there = cells[pair[0]], cells[pair[1]]
        return len(set(here) & set(there)), sum(map(str.__eq__, here[1:], there))

    if pairs := [(a, b) for a, b in product(able("state"), able("next_state")) if a != b]:
        found["state"], found["next_state"] = max(pairs, key=fit)
    for key in ("action", "reward"):
        if columns := able(key):
            found[key] = columns[0]
    return {key: sheet.names[found[key]] for key in _USUAL if key in found}


def _moves(sheet: Sheet, columns: dict[str, int]) -> _Moves:
    if len(set(columns.values())) < len(columns):
        raise InputError("state, action, reward, next_state and done must be different columns")
    state, action, reward, following = (columns[key] for key in _STEP)
    starts = sheet.cells(state)
    arrivals = _blank_missing(sheet.cells(following), starts)
    states, (here, there) = _labels(sheet, {state: starts, following: arrivals})
    actions, (taken,) = _labels(sheet, {action: sheet.cells(action)})
    paid = Numbers(sheet, [reward]).all(reward)
    rows = _complete(sheet, {state: here >= 0, action: taken >= 0, reward: ~np.isnan(paid)})
    ends = _ends(sheet, columns["done"], there < 0) if "done" in columns else there < 0
    return _Moves(states, actions, rows, here, taken, paid, there, ends)


def _note_unread(sheet: Sheet, columns: dict[str, int]) -> None:
    if unread := [n for c, n in enumerate(sheet.names) if n and c not in columns.values()]:
        sheet.notes.append(f"columns that are not read: {', '.join(unread[:8])}")


def _complete(sheet: Sheet, given: dict[int, Bools]) -> Ints:
    """The rows that have all of some columns. A row with only some of them is refused."""
    present = np.array(list(given.values()))  # Shaped (columns, rows).
    partly_filled = present.any(axis=0) & ~present.all(axis=0)
    if partly_filled.any():
        row = int(partly_filled.argmax())
        column = next(column for column, filled in given.items() if not filled[row])
        raise sheet.fault(row, column, "it is empty; fill it in or delete the row")
    if not present.any():
        raise InputError("its columns are empty")
    return np.flatnonzero(present[0])


def _blank_missing(cells: list[str], starts: list[str]) -> list[str]:
    """Empty the next states that say "None" or the like, unless a step starts from there."""
    strangers = set(cells) - set(starts)
    missing = {cell for cell in strangers if cell.strip().lower() in _NOTHING}
    return ["" if cell in missing else cell for cell in cells]


def _plain_label(cell: str) -> str:
    """One spelling for what looks the same. pandas writes 3 as 3.0 in a column with gaps."""
    label = printable(unicodedata.normalize("NFC", " ".join(cell.split())))
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", label)


def _labels(sheet: Sheet, columns: dict[int, list[str]]) -> tuple[list[str], list[Ints]]:
    """The labels that appear in some columns, and each cell's place among them or -1."""
    labels, places = Labels(sheet), []
    for column, cells in columns.items():
        plain = {cell: _plain_label(cell) for cell in set(cells)}
        places.append(labels.places([plain[cell] for cell in cells], column))
    names = labels.names
    ordered = in_order(names)
    new_place = {name: place for place, name in enumerate(ordered)}
    # The last entry is the one that -1 picks.
    moved = np.array([*(new_place[name] for name in names), -1])
    return ordered, [moved[column] for column in places]


def _check_rewards(sheet: Sheet, column: int, paid: Floats, problem: MdpLog) -> None:
    outside = (paid < problem.low) | (paid > problem.high)
    if outside.any():
        row = int(outside.argmax())
        cause = f"{paid[row]:g} is outside {problem.low:g} to {problem.high:g}"
        raise sheet.fault(row, column, f"{cause}; set low and high to the rewards' true limits")


def _start(problem: MdpLog, states: list[str], first: int) -> int:
    if problem.start is None:
        return first
    if problem.start not in states:
        raise unknown("start", problem.start, states[:30])
    return states.index(problem.start)


def _unseen(problem: MdpLog, seen: int) -> list[str]:
    """Names for the states that the log misses. If their number is unknown, one stands for all."""
    if problem.states is None:
        return ["(unseen)"]
    if problem.states < seen:
        raise InputError(f"states is {problem.states}, and the log has {seen}")
    return [f"(unseen {number + 1})" for number in range(problem.states - seen)]


def _ends(sheet: Sheet, column: int, blank: Bools) -> Bools:
    """The rows at which an episode ends, by the column `done` or by a `blank` next state."""
    done = Numbers(sheet, [column]).all(column)
    for bad, cause in (
        (~np.isin(done, (0, 1)) & ~np.isnan(done), "it must be true or false, or 1 or 0"),
        (blank & (done == 0), "the episode goes on, and there is no next state; fill that in"),
    ):
        if bad.any():
            raise sheet.fault(int(bad.argmax()), column, cause)
    return np.asarray(blank | (done == 1))
