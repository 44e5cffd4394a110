"""Logs of experience in an MDP: state, action, reward, next state, and where episodes end."""

import re
import unicodedata

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.data.labels import Labels, in_order
from bandit_tui.data.numbers import Numbers
from bandit_tui.data.sheet import Sheet
from bandit_tui.errors import InputError, printable, quoted, unknown
from bandit_tui.mdp.building import check_size
from bandit_tui.mdp.logged import Steps, plain_model, tally
from bandit_tui.mdp.worlds.mdp_log import Log, MdpLog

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
}
# How programs write that there is no next state.
_NOTHING = {"na", "n/a", "nan", "none", "null"}


def read_log(data: bytes, problem: MdpLog) -> Log:
    named = {key: name for key, name in problem.values().items() if key in _USUAL}
    header = [named.get(key, key) for key in _USUAL if key != "done"]
    sheet = Sheet(data, header, problem)
    state, action, reward, following = (_column(sheet, key, named) for key in list(_USUAL)[:4])
    if len({state, action, reward, following}) < 4:
        raise InputError("state, action, reward and next_state must be four different columns")
    starts = sheet.cells(state)
    arrivals = _blank_missing(sheet.cells(following), starts)
    states, (here, there) = _labels(sheet, {state: starts, following: arrivals})
    actions, (taken,) = _labels(sheet, {action: sheet.cells(action)})
    paid = Numbers(sheet, [reward]).all(reward)
    rows = _complete(sheet, {state: here >= 0, action: taken >= 0, reward: ~np.isnan(paid)})
    _check_rewards(sheet, reward, paid, problem)
    start = _start(problem, states, int(here[rows[0]]))
    states += _unseen(problem, len(states))

    ends, can_end = there < 0, bool((there[rows] < 0).any())
    if sheet.has("d") and sheet.has("s"):
        # Only among short names can d be taken for done.
        named.setdefault("done", "d")
    if "done" in named or any(map(sheet.has, _USUAL["done"])):
        ends, can_end = _ends(sheet, _column(sheet, "done", named), ends), True
    low, high, end = problem.low, problem.high, None
    if can_end:
        # Nothing is paid after the end, so 0 must be on the scale.
        low, high, end = min(low, 0), max(high, 0), len(states)
        there = np.where(ends, end, there)
        states.append("(end)")
        sheet.notes.append(f"an episode ends at {ends[rows].sum():,} of its {len(rows):,} steps")

    check_size(max(len(states) - 2, 1), len(actions))  # The two that we may add do not count.
    steps = Steps(here[rows], taken[rows], (paid[rows] - low) / (high - low), there[rows])
    seen = tally(steps, len(states), len(actions))
    if end is not None and seen.successor is not None:
        seen.successor[end] = end
        seen.know_terminal(np.array([end]), -low / (high - low))
    model = plain_model(seen, start, end, low, high)
    return Log(seen, model, len(rows), states, actions, sheet.notes)


def _column(sheet: Sheet, key: str, named: dict[str, str]) -> int:
    if key in named:
        return sheet.find(named[key])
    for name in _USUAL[key]:
        if sheet.has(name):
            if name != key:
                sheet.notes.append(f"the column {name} is taken for {key}")
            return sheet.find(name)
    raise InputError(
        f"it has no column {quoted(key)}; its columns are {', '.join(sheet.names[:20])}. "
        f"Name the right one, as in {key}=NAME"
    )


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
