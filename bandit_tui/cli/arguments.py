"""The command line's options, and the experiment that they describe."""

import argparse
import re
from typing import Any, NoReturn

from bandit_tui import __version__
from bandit_tui.errors import InputError, at, quoted, unknown
from bandit_tui.experiments import catalog, tables
from bandit_tui.experiments.spec import Experiment
from bandit_tui.files import experiments
from bandit_tui.params import Param, items
from bandit_tui.work.pools import MAX_WORKERS

_USAGE = """bandit-tui [SOURCE] [OPTIONS]       open the app
       bandit-tui run [SOURCE] [OPTIONS]   the same numbers, printed
       bandit-tui list [TOPIC]             lessons, agents, problems"""
_EXAMPLES = """examples:
  bandit-tui -a greedy:initial=3 -a ucb:c=2
  bandit-tui run -p 'bernoulli:means=[0.1,0.5]' -a thompson --json"""
_SPEC = "TYPE[:key=value,...]"
# Every kind's settings are options.
SETTINGS = {
    key: spec for kind in reversed(catalog.KINDS.values()) for key, spec in kind.params.items()
}
_PAIR = re.compile(
    r"""\s*([^=,]+?)\s*=\s*("[^"]*"|'[^']*'|(?:\[(?:[^][]|\[[^][]*\])*\]|[^,])*+)\s*(?:,|$)"""
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `bandit-tui --help`")


def parse(argv: list[str], command: str) -> argparse.Namespace:
    parser = _Parser(
        prog="bandit-tui",
        usage=_USAGE,
        description="A terminal lab for exploration in reinforcement learning.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("source", nargs="?", metavar="SOURCE", help="a lesson's name or an experiment file")
    add("-a", "--agent", action="append", metavar=_SPEC, help="an agent; repeat for more")
    add("-p", "--problem", metavar=_SPEC, help="the problem")
    add("--kind", help=", ".join(catalog.KINDS))
    for key, spec in SETTINGS.items():
        add(f"--{key}", metavar="N", help=spec.help[0].lower() + spec.help[1:])
    add("--jobs", metavar="N", help="worker processes; never changes a number")
    add("--json", action="store_true", help="(run) print the result as JSON")
    add("--version", action="version", version=f"bandit-tui {__version__}")
    options, extra = parser.parse_known_intermixed_args(argv)
    for word in extra:
        if not word.startswith("-"):
            raise InputError(
                f"unexpected {quoted(word)}; give one source, and -a before each agent"
            )
        if (key := word.lstrip("-").partition("=")[0].replace("-", "_")) in _inner_keys():
            raise tables.misplaced(key, next(iter(catalog.KINDS.values())))
        raise unknown("option", word, [f"--{key}" for key in vars(options) if key != "source"])
    if options.json and command != "run":
        raise InputError("--json belongs to `bandit-tui run`")
    if options.jobs is not None:
        jobs = Param(1, low=1, high=MAX_WORKERS, name="--jobs", type=int)
        options.jobs = jobs.read(options.jobs)
    return options


def _inner_keys() -> set[str]:
    kind = next(iter(catalog.KINDS.values()))
    owners = catalog.members(kind.agent_type, kind.problem_type).values()
    return {key for owner in owners for key in owner.params}


def spec_table(text: str) -> dict[str, Any]:
    """`TYPE:key=value,...` as a table. Values stay text until their parameter reads them."""
    name, _, rest = text.partition(":")
    table: dict[str, Any] = {"type": name}
    while rest.strip():
        if not (pair := _PAIR.match(rest)):
            raise InputError(
                f"cannot read {quoted(rest)}; write {_SPEC}, with a list in [brackets], "
                "a point in decimals, and text that holds a comma in quotes"
            )
        key, value, rest = pair[1], pair[2].strip(), rest[pair.end() :]
        if key in table:
            raise InputError(f"{key} is given twice; keep one")
        if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
            value = value[1:-1]
        elif value.startswith("[") and key.lower() not in ("label", "changes", "map", "path"):
            value = items(value, key)
        table[key] = value
    return table


def experiment(options: argparse.Namespace) -> Experiment:
    """The source, with the options laid over it."""
    given = {key: vars(options)[key] for key in ("kind", *SETTINGS)}
    given = {key: value for key, value in given.items() if value is not None}
    for text in options.agent or ():
        with at(f"-a {text}"):
            given.setdefault("agents", []).append(spec_table(text))
            tables.read_entry(given["agents"][-1])
    if options.problem is not None:
        with at(f"-p {options.problem}"):
            given["problem"] = spec_table(options.problem)
            tables.read_problem(given["problem"])
    return experiments.load(options.source, given)
