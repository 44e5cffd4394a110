"""Which columns of a table hold its arms and rewards. A guess only fills in the form."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.data import usual
from bandit_tui.data.cells import is_summary, spelt
from bandit_tui.data.sheet import Sheet
from bandit_tui.data.survey import ColumnSurvey, by_measure, columns_of, survey
from bandit_tui.errors import InputError

_SHAPES = (
    "save a row for each arm, as in variant,visitors,conversions, or for each sample, as in "
    "variant,revenue"
)


class Roles(NamedTuple):
    """The columns that are read. What it lacks tells a table's shape."""

    arm: ColumnSurvey | None = None
    # Beside `trials`, a reward is their total.
    reward: ColumnSurvey | None = None
    trials: ColumnSurvey | None = None
    successes: ColumnSurvey | None = None
    # In a table with a column for each arm.
    arms: tuple[ColumnSurvey, ...] = ()
    # With two columns for each arm, as in a_views and a_clicks: the trials' and successes' names.
    measures: tuple[str, ...] = ()
    # Why these are only a guess. It is empty if the file is plain, or the user has said enough.
    doubt: str = ""

    def keys(self) -> dict[str, object]:
        """As the keys of `table`."""
        if self.arms:
            return {"columns": [column.name for column in self.arms]}
        if self.measures:
            return dict(zip(("trials", "successes"), self.measures, strict=True))
        named = {key: getattr(self, key) for key in ("arm", "reward", "trials", "successes")}
        return {key: column.name for key, column in named.items() if column}


def _called(columns: Sequence[ColumnSurvey], is_usual: Callable[[str], bool]) -> list[ColumnSurvey]:
    return [column for column in columns if is_usual(column.name)]


def _only(columns: Sequence[ColumnSurvey]) -> ColumnSurvey | None:
    return columns[0] if len(columns) == 1 else None


def _likeliest(
    columns: Sequence[ColumnSurvey], is_usual: Callable[[str], bool]
) -> ColumnSurvey | None:
    """The first with a usual word in its name, or else the last."""
    named = [c for c in columns if any(map(is_usual, usual.words(c.name)))]
    return next(iter(named or reversed(columns)), None)


def roles_in(sheet: Sheet, problem: RewardTable) -> Roles:
    columns, given = survey(sheet), problem.changed()
    if problem.columns:
        return Roles(arms=tuple(columns[sheet.find(name)] for name in problem.columns))
    measures = [name for name in (problem.trials, problem.successes) if name]
    if measures and not any(map(sheet.has, measures)) and columns_of(measures[0], sheet.names):
        return _wide(columns, problem) or Roles(doubt="Its counts do not go together.")
    keys: list[str] = [key for key in ("arm", "reward", "trials", "successes") if key in given]
    named = {key: columns[sheet.find(given[key])] for key in keys}
    apart = [sheet.find(name) for name in (problem.unit, *problem.by, *problem.ignore) if name]
    free = [c for c in columns if c.place not in apart and c not in named.values()]
    _refuse_other_shapes(columns, named)
    arm, sure = _arm(free, named)
    if not (sure or named):
        if wide := _wide(free, problem):
            return wide
        if per_arm := _per_arm(free):
            return per_arm
    roles = _measured([column for column in free if column != arm], arm, named)
    if arm is None or not (roles.reward or roles.successes):
        return roles._replace(doubt="It needs a column of arms, and one of rewards or successes.")
    texts = [column for column in _could_be_arms(free) if not column.holds_numbers]
    if not (sure or (roles.successes and not roles.doubt and texts == [arm])):
        return roles._replace(doubt=f"Which column names the arms? {roles.doubt}".strip())
    return roles


def _refuse_other_shapes(columns: list[ColumnSurvey], named: dict[str, ColumnSurvey]) -> None:
    first = columns[0]
    if any(map(usual.is_trials, first.cells)) and any(map(usual.is_successes, first.cells)):
        raise InputError(f"its arms run across the page, beside {first}; {_SHAPES}")
    if "reward" in named or "successes" in named or _called(columns, usual.is_successes):
        return
    if _called(columns, usual.is_trials) and (means := _called(columns, is_summary)):
        raise InputError(f"{means[0].name} sums up samples that are not in the file; {_SHAPES}")


def _could_be_arms(columns: Sequence[ColumnSurvey]) -> list[ColumnSurvey]:
    return [c for c in columns if c.could_name_arms and len(c.cells) > 1]


def _arm(
    free: list[ColumnSurvey], named: dict[str, ColumnSurvey]
) -> tuple[ColumnSurvey | None, bool]:
    """The column of arms, and whether that is beyond doubt."""
    if "arm" in named:
        return named["arm"], True
    able = _could_be_arms(free)
    exact = [column for column in free if spelt(column.name) == "arm"]
    if arm := _only(exact or _called(free, usual.is_surely_arm)):
        return arm, True
    if arm := _only(_called(able, usual.is_arm)):
        # Numbers under "treatment" may be that arm's rewards, beside those of "control".
        is_measured = named or _called(free, usual.is_reward) or _called(free, usual.is_trials)
        return arm, bool(is_measured or (arm.repeats and not arm.holds_numbers))
    texts = [column for column in able if not column.holds_numbers]
    ids = [c for c in _called(free, usual.is_id) if c.repeats and c.is_short]
    ids = [c for c in ids if not usual.is_period(c.name) and not usual.is_person(c.name)]
    others = [column for column in able if not usual.is_reward(column.name)]
    return _likeliest((texts or ids or others)[::-1], usual.is_arm), False


def _measured(
    free: list[ColumnSurvey], arm: ColumnSurvey | None, named: dict[str, ColumnSurvey]
) -> Roles:
    """With the column of rewards, or those of counts."""
    numbers = [column for column in free if column.could_be_rewards]
    trials = named.get("trials") or _likeliest(_called(numbers, usual.is_trials), usual.is_trials)
    numbers = [c for c in numbers if c != trials and not usual.is_weight(c.name)]
    numbers = [column for column in numbers if not usual.is_failures(column.name)]
    exact = [column for column in free if spelt(column.name) == "reward"]
    usuals = exact or (trials and _called(numbers, usual.is_successes))
    usuals = usuals or _called([c for c in free if c in numbers or c.is_two_words], usual.is_reward)
    measure = named.get("successes") or named.get("reward") or _only(usuals or numbers)
    doubt = "" if measure else "Which column is the reward?"
    measure = measure or _likeliest(usuals or numbers, usual.is_reward)
    if trials is None and "successes" in named:
        trials = _likeliest([column for column in numbers if column.holds_counts], usual.is_trials)
        return Roles(arm, None, trials, measure, doubt="Which column counts the trials?")
    if trials is None or measure is None:
        if measure and not named and _called(free, usual.is_failures):
            raise InputError(f"it counts failures, and not trials; {_SHAPES}")
        return Roles(arm, measure, doubt=doubt)
    is_said = "trials" in named or "successes" in named
    # A row may be one person, whose visits are only another outcome.
    is_person = _called(free, usual.is_person) or (measure.is_binary and arm and arm.repeats)
    if is_person and not is_said:
        doubt = (
            "" if "reward" in named else f"Is a row one sample, or as many as {trials.name} says?"
        )
        return Roles(arm, measure, doubt=doubt)
    if "trials" not in named and len(_called(free, usual.is_trials)) > 1:
        doubt = doubt or "Which column counts the trials?"
    is_amount = usual.is_reward(measure.name) and not usual.is_successes(measure.name)
    if usual.may_be_amount(measure.name) and not named.keys() & {"successes", "reward"}:
        doubt = f"Does {measure.name} count successes, or is it a total (reward={measure.name})?"
    if "successes" in named or (measure.holds_counts and not is_amount and "reward" not in named):
        return Roles(arm, None, trials, measure, doubt=doubt)
    if usual.is_successes(measure.name):
        return Roles(arm, None, trials, measure, doubt=doubt)
    if not (is_amount or doubt or "reward" in named):
        doubt = f"Is {measure.name} a total over {trials.name}? A rate or a mean cannot be read."
    return Roles(arm, measure, trials, doubt=doubt)


def _wide(columns: list[ColumnSurvey], problem: RewardTable) -> Roles | None:
    """Two measures that every arm has, of which one could count the other's successes."""
    names = [column.name for column in columns]
    if problem.trials and problem.successes:
        return Roles(measures=(problem.trials, problem.successes))
    counts = {
        measure: {spelt(arm): columns[place] for arm, place in arms.items()}
        for measure, arms in by_measure(names).items()
        if all(columns[place].holds_counts for place in arms.values())
    }
    pairs = []
    for (tried, trials), (won, successes) in permutations(list(counts.items())[:30], 2):
        said = (
            spelt(problem.trials) in ("", spelt(tried)),
            spelt(problem.successes) in ("", spelt(won)),
        )
        shared = trials.keys() & successes.keys()
        if all(said) and len(shared) > 1:
            rate = sum(successes[a].size for a in shared) / (
                sum(trials[a].size for a in shared) or 1
            )
            is_trials = bool(problem.trials) or usual.is_trials(tried)
            unusual = (not is_trials) + (not (problem.successes or usual.is_successes(won)))
            if rate < 0.5 or not unusual:
                pairs.append((unusual, rate, tried, won))
    if not pairs:
        return None
    unusual, _, tried, won = min(pairs)
    is_plain = not unusual and sum(not pair[0] for pair in pairs) == 1
    doubt = "" if is_plain else "Are its columns arms, or two counts for each arm?"
    return Roles(measures=(tried, won), doubt=doubt)


def _per_arm(columns: list[ColumnSurvey]) -> Roles | None:
    """If all its columns but ids, remarks and the rows' names could be arms."""
    arms, is_alone = [], len(columns) == 1
    for column in columns:
        names_rows = column.place == 0 and not column.repeats
        if usual.is_id(column.name) or usual.is_remark(column.name):
            continue
        if column.has_a_number or not column.cells:
            arms.append(column)
        elif column.could_name_arms and not names_rows:
            return None
    measures = (usual.is_reward, usual.is_trials, usual.is_successes, usual.is_failures)
    if not is_alone and (len(arms) < 2 or any(_called(arms, is_usual) for is_usual in measures)):
        return None
    if not arms:
        return None
    if not is_alone and arms[0].place == 0 and _numbers_rows(arms[0]):
        doubt = f"Is {arms[0].name} an arm? No whole number repeats in it, as in an id."
        return Roles(arms=tuple(arms[1:]), doubt=doubt)
    words = [word for arm in arms for word in usual.words(arm.name)]
    doubt = "Are its columns arms, or measures of arms?" if any(map(usual.is_trials, words)) else ""
    return Roles(arms=tuple(arms), doubt=doubt)


def _numbers_rows(column: ColumnSurvey) -> bool:
    """Whether it looks like row numbers. The weaker the sign, the more rows it needs."""
    if column.repeats or not all(cell.isdecimal() for cell in column.cells):
        return False
    steps = np.diff([float(cell) for cell in column.cells])
    fewest = 3 if (steps == 1).all() else 6 if (steps > 0).all() else 20
    return len(column.cells) >= fewest
