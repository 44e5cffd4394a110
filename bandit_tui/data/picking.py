"""The column picker, without its screen: a role for each column, and the keys that say so."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.components import Component, FromCsv
from bandit_tui.data.cells import is_number, spelt
from bandit_tui.data.logs import columns_in
from bandit_tui.data.preview import Preview, Sample, preview
from bandit_tui.data.rewards import sheet_of
from bandit_tui.data.roles import roles_in
from bandit_tui.data.sheet import Sheet
from bandit_tui.data.survey import ColumnSurvey, by_measure, columns_of, survey
from bandit_tui.errors import InputError
from bandit_tui.mdp.worlds.mdp_log import MdpLog

NONE = "none"
# Each role is a key of its problem. Those that settle doubts lie on either side of "none".
_ROLES = {
    "table": {
        NONE: "It has no role. Ids, dates and labels are still checked for doubts",
        "by": "The arms are compared within each of its values, such as dates",
        "arm": "It names each row's arm",
        "reward": "It holds what each row earned",
        "trials": "It counts the visitors or other trials",
        "successes": "It counts the conversions or other successes",
        "columns": "It holds the rewards of one arm",
        "ignore": "It plays no part, and is not checked",
        "unit": "It names who was randomised, if they have several rows",
    },
    "classes": {NONE: "It is a feature, unless it is an id", "label": "It holds the right answer"},
    "mdp-log": {
        NONE: "It plays no part",
        "state": "Where the step began",
        "action": "What was done",
        "reward": "What the step paid",
        "next_state": "Where the step led",
        "done": "It is true where an episode ends",
    },
}
_LISTS = ("by", "ignore", "columns")
_COUNTS = ("trials", "successes")
# These change what the columns are.
_LAYOUT = ("header", "separator")
_SETTINGS = ("better", "blank", "pays", "totals", *_LAYOUT, "decimal")
_SEPARATORS = {",": b",", ";": b";", "tab": b"\t", "|": b"|"}
_ROWS = 8


def picked_keys(problem: Component) -> list[str]:
    """The keys of a problem that the picker sets. None, if it is not for this problem."""
    roles = _ROLES.get(problem.name)
    return [key for key in (*roles, *_SETTINGS) if key in problem.params] if roles else []


class Item(NamedTuple):
    """Something to choose: a column's role, or the value of a key."""

    name: str
    value: object
    options: Sequence[object]
    about: str
    # A column's first cells. A key has none.
    cells: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Picking:
    sample: Sample
    # It holds the keys that are not roles.
    problem: FromCsv
    doubt: str
    sheet: Sheet | None = None
    columns: Sequence[ColumnSurvey] = ()
    # Places and roles, the latest first. One that a later one displaces returns if that moves on.
    picks: Sequence[tuple[int, str]] = ()
    # The keys that have been set or asked about, which stay in sight.
    asked: frozenset[str] = frozenset()

    @classmethod
    def of(cls, sample: Sample, problem: FromCsv, doubt: str = "") -> "Picking":
        """With the roles that `problem` gives or that its reader would guess."""
        asked = frozenset([*problem.changed(), *re.findall(r"(\w+)=", doubt)])
        try:
            sheet = _sheet(sample, problem)
        except InputError:
            return cls(sample, problem, doubt, asked=asked.union(_LAYOUT))
        return cls(sample, problem, doubt, sheet, survey(sheet), _picks(sheet, problem), asked)

    @cached_property
    def roles(self) -> dict[int, str]:
        """By the column's place."""
        roles: dict[int, str] = {}
        taken: set[str] = set()
        has_arm = any(role == "arm" for _, role in self.picks)
        for place, role in self.picks:
            if not any(_clash(role, other, has_arm) for other in taken):
                roles[place] = role
                taken.add(role)
        return roles

    def _with_role(self, *roles: str) -> list[ColumnSurvey]:
        return [column for column in self.columns if self.roles.get(column.place) in roles]

    @cached_property
    def items(self) -> list[Item]:
        """The columns, and then the keys that matter to this file."""
        about, items = _ROLES[self.problem.name], []
        for column in self.columns:
            assert self.sheet
            role = self.roles.get(column.place, NONE)
            cells = self.sheet.blocks[0].text(column.place).split("\0", _ROWS)[:_ROWS]
            items.append(Item(column.name, role, list(about), about[role], cells))
        for key, options in self._settings().items():
            spec, value = self.problem.params[key], getattr(self.problem, key)
            options = list(dict.fromkeys([spec.default, *options, value]))
            items.append(Item(key, value, options, spec.help))
        return items

    def _settings(self) -> dict[str, Sequence[object]]:
        sheet, measured = self.sheet, self._with_role("reward", "successes", "columns")
        words = [cell.lower() for c in measured[:1] if c.is_two_words for cell in c.cells]
        top = self.sample.data[:2000].partition(b"\n")[0]
        matters = self.asked | {"better"}
        if sheet:
            signs = {
                "blank": any("" in sheet.blocks[0].cells(c.place) for c in measured),
                "pays": words,
                "totals": self._with_role("trials")
                and all(column.repeats for column in self._with_role("arm")),
                "header": sheet.first_row != 2
                or any(is_number(c.name) or c.name in c.cells for c in self.columns),
                "separator": len(self.columns) == 1
                or sum(mark in top for mark in _SEPARATORS.values()) > 1,
                "decimal": any("," in cell for c in measured for cell in c.cells),
            }
            matters |= {key for key, sign in signs.items() if sign}
        listed = {"pays": words, "header": range(6), "separator": list(_SEPARATORS)}
        params = self.problem.params
        keys = [key for key in _SETTINGS if key in matters and key in params]
        return {key: listed.get(key, params[key].choices) for key in keys}

    @property
    def start(self) -> int:
        """The item that the doubt is most likely about."""
        names = [item.name for item in self.items]
        for key, rest in re.findall(r"(\w+)=(?=(.*))", self.doubt):
            if key in names[len(self.columns) :]:
                return names.index(key, len(self.columns))
            if named := [c for c in self.columns if c.name and rest.startswith(c.name)]:
                return max(named, key=lambda column: len(column.name)).place
        if "counts as 1" in self.doubt and "pays" in names:
            return names.index("pays")
        return min(self.roles, default=0)

    def chosen(self, index: int, value: object) -> "Picking":
        """With one item changed."""
        if index < len(self.columns):
            others = [pick for pick in self.picks if pick[0] != index]
            return replace(self, picks=[(index, str(value)), *others])
        key = self.items[index].name
        problem, asked = self.problem.edit(**{key: value}), self.asked | {key}
        if key in _LAYOUT:
            fresh = Picking.of(self.sample, problem.edit(**_no_roles(problem)), self.doubt)
            return replace(fresh, asked=fresh.asked | asked)
        return replace(self, problem=problem, asked=asked)

    def keys(self) -> dict[str, object]:
        """Every key that the picker sets. Raises an InputError if a needed role has no column."""
        problem = self.problem
        keys = {key: getattr(problem, key) for key in picked_keys(problem)} | _no_roles(problem)
        if self.sheet is None:
            return keys
        given = set(self.roles.values()) - {NONE}
        _check_complete(problem, given)
        for role in given:
            columns = self._with_role(role)
            if role in _LISTS:
                keys[role] = [column.name for column in columns]
            elif role in _COUNTS and "arm" not in given:
                keys[role] = _measure(self.sheet, columns, role)
            else:
                keys[role] = columns[0].name
        if isinstance(problem, RewardTable):
            if not any(column.is_two_words for column in self._with_role("reward")):
                keys["pays"] = ""
            # Left alone, the reader would take a column with a usual name for the trials.
            while "trials" not in given and (
                trials := roles_in(self.sheet, problem.edit(**keys)).trials
            ):
                keys["ignore"] = [*problem.edit(**keys).ignore, trials.name]
        elif isinstance(problem, MdpLog) and "done" not in given:
            found = columns_in(self.sheet, problem.edit(**keys))
            if "done" in found:
                name = self.sheet.names[found["done"]]
                raise InputError(f"{name} is always read as done; to leave it out, rename it")
        return keys

    def preview(self) -> Preview:
        try:
            return preview(self.sample, self.problem.edit(**self.keys()))
        except InputError as error:
            return Preview(error=str(error))


def _sheet(sample: Sample, problem: FromCsv) -> Sheet:
    if isinstance(problem, RewardTable):
        return sheet_of(sample.data, problem)
    values = problem.values()
    wanted = [values.get(role, role) for role in _ROLES[problem.name] if role not in (NONE, "done")]
    return Sheet(sample.data, wanted, problem)


def _no_roles(problem: FromCsv) -> dict[str, object]:
    return {role: problem.params[role].default for role in _ROLES[problem.name] if role != NONE}


def _picks(sheet: Sheet, problem: FromCsv) -> list[tuple[int, str]]:
    named: Mapping[str, object] = problem.values()
    if isinstance(problem, RewardTable):
        named = problem.changed()
        with suppress(InputError):
            named = named | roles_in(sheet, problem).keys()
    elif isinstance(problem, MdpLog):
        named = {role: sheet.names[place] for role, place in columns_in(sheet, problem).items()}
    places = {spelt(name): place for place, name in enumerate(sheet.names)}
    picks: dict[int, str] = {}
    for role in _ROLES[problem.name]:
        value = named.get(role) or []
        for name in value if isinstance(value, list) else [str(value)]:
            if spelt(name) in places:
                picks[places[spelt(name)]] = role
            elif role in _COUNTS:
                picks |= dict.fromkeys(columns_of(name, sheet.names).values(), role)
    return list(picks.items())


def _clash(role: str, other: str, has_arm: bool) -> bool:
    """Whether two columns cannot have these two roles."""
    if role == other:
        return role not in (NONE, *_LISTS) and (has_arm or role not in _COUNTS)
    both = {role, other}
    if "columns" in both:
        return bool(both & {"arm", "reward", *_COUNTS})
    return both == {"reward", "successes"}


def _check_complete(problem: FromCsv, given: set[str]) -> None:
    if isinstance(problem, RewardTable):
        if not any(given >= set(shape) for shape in (["columns"], ["arm", "reward"], _COUNTS)):
            raise InputError("choose an arm and a reward, or an arm, trials and successes")
    elif missing := [r for r in _ROLES[problem.name] if r not in (NONE, "done", *given)]:
        raise InputError(f"choose a column for {' and for '.join(missing)}")


def _measure(sheet: Sheet, columns: Sequence[ColumnSurvey], role: str) -> str:
    """The word that these columns' names share, where each arm has two columns."""
    for measure, arms in by_measure(sheet.names).items():
        if set(arms.values()) == {column.place for column in columns}:
            return measure
    raise InputError(
        f"choose a column for the arm, or else each arm's column of {role}, "
        "with names that share a word, as a_views and b_views do"
    )
