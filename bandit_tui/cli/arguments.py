"""The command line's options, and the experiment that they describe."""

import argparse
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from bandit_tui import __version__
from bandit_tui.decks import reading
from bandit_tui.decks.listing import is_deck
from bandit_tui.decks.model import Deck
from bandit_tui.errors import InputError, at, printable, quoted, unknown
from bandit_tui.experiments import catalog, serialize
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.shorthand import SYNTAX, spec_table
from bandit_tui.files import experiments
from bandit_tui.files.disk import expand
from bandit_tui.files.plugins import load_plugin
from bandit_tui.work.runner import read_jobs

_USAGE = """bandit-tui [SOURCE...] [OPTIONS]       open the app
       bandit-tui run [SOURCE...] [OPTIONS]   the same numbers, printed
       bandit-tui list [TOPIC]                lessons, agents, problems"""
_EXAMPLES = """examples:
  bandit-tui -a greedy:initial=3 -a ucb:c=2
  bandit-tui results.csv -p table:arm=variant,reward=bought
  bandit-tui run -p 'bernoulli:means=[0.1,0.5]' -a thompson --json"""
# Every kind's settings are options.
SETTINGS = {
    key: spec for kind in reversed(catalog.KINDS.values()) for key, spec in kind.params.items()
}


@dataclass(frozen=True)
class Options:
    """A command line. What describes the experiment is still text, for its parameters to read."""

    sources: list[str]
    agent: list[str]
    problem: str | None
    kind: str | None
    # Those that were given, such as runs and seed.
    settings: dict[str, str]
    jobs: int | None
    plugin: list[Path]
    resume: bool
    scheduler: str | None
    out: list[str]
    json: bool
    check: bool
    no_answers: bool

    @property
    def source(self) -> str | None:
        return self.sources[0] if self.sources else None


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `bandit-tui --help`")


def _option_help(sentence: str) -> str:
    # argparse would take a percent sign for a placeholder.
    return (sentence[:1].lower() + sentence[1:]).replace("%", "%%")


def _parser() -> _Parser:
    parser = _Parser(
        prog="bandit-tui",
        usage=_USAGE,
        description="A terminal lab for exploration in reinforcement learning.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "source",
        nargs="*",
        metavar="SOURCE",
        help="a lesson, a chapter, a file, a CSV table or a folder",
    )
    add("-a", "--agent", action="append", metavar=SYNTAX, help="an agent; repeat for more")
    add("-p", "--problem", metavar=SYNTAX, help="the problem")
    add("--kind", help=", ".join(catalog.KINDS))
    for key, spec in SETTINGS.items():
        # With no default, settings come in the order typed, which is that of their axes.
        flag, words, unset = f"--{key}", _option_help(spec.help), argparse.SUPPRESS
        if spec.type is bool:
            add(flag, action=argparse.BooleanOptionalAction, default=unset, help=words)
        else:
            add(flag, metavar="|".join(spec.choices) or "N", default=unset, help=words)
    add("--jobs", metavar="N", help="worker processes; never changes a number")
    add("--plugin", action="append", metavar="FILE.py", help="load your own agents and problems")
    add("--resume", action="store_true", help="(app) reopen what was on screen last time")
    add("--scheduler", metavar="ADDRESS", help="(run) send the work to a Dask cluster")
    add(
        "--out", action="append", metavar="FILE", help="(run) write .json, .csv, .png, .svg or .pdf"
    )
    add("--json", action="store_true", help="(run) print the result as JSON")
    add("--check", action="store_true", help="(run) exit with 1 unless every claim holds")
    add("--no-answers", action="store_true", help="(run) make a handout the students' copy")
    add("--version", action="version", version=f"bandit-tui {__version__}")
    return parser


def parse(argv: list[str], command: str) -> Options:
    """Read the options of `command`, which is "" for the app, and load their plugins."""
    parsed, extra = _parser().parse_known_intermixed_args(argv)
    given = vars(parsed)
    if extra:
        known = ["no-answers" if key == "no_answers" else key for key in given | SETTINGS]
        raise _unexpected(extra[0], [f"--{key}" for key in known if key != "source"])
    for key in ("json", "out", "scheduler", "check", "no_answers"):
        if given[key] and command != "run":
            raise InputError(f"--{key.replace('_', '-')} belongs to `bandit-tui run`")
    if command == "list" and len(parsed.source) > 1:
        raise InputError(f"unexpected {quoted(parsed.source[1])}; give one topic")
    if parsed.resume and command:
        raise InputError("--resume belongs to the app")
    options = Options(
        sources=parsed.source,
        agent=parsed.agent or [],
        problem=parsed.problem,
        kind=parsed.kind,
        settings={key: value for key, value in given.items() if key in SETTINGS},
        jobs=None if parsed.jobs is None else read_jobs(parsed.jobs),
        plugin=[expand(path) for path in parsed.plugin or []],
        resume=parsed.resume,
        scheduler=parsed.scheduler,
        out=parsed.out or [],
        json=parsed.json,
        check=parsed.check,
        no_answers=parsed.no_answers,
    )
    with redirect_stdout(sys.stderr):
        for path in options.plugin:
            load_plugin(path)
    return options


def _unexpected(word: str, known: list[str]) -> InputError:
    """The error for a word that is none of the `known` options."""
    if not word.startswith("-"):
        return InputError(f"unexpected {quoted(word)}; give -a before each agent")
    key = word.lstrip("-").partition("=")[0].replace("-", "_")
    default_kind = next(iter(catalog.KINDS.values()))
    members = catalog.members(default_kind.agent_type, default_kind.problem_type)
    if any(key in member.params for member in members.values()):
        return serialize.misplaced(key, default_kind)
    return unknown("option", word, known)


def overrides(options: Options) -> serialize.Table:
    """The options as keys of an experiment file. Each is read here, so that an error names it."""
    given: serialize.Table = {}
    if options.kind is not None:
        given["kind"] = options.kind
    given.update(options.settings)
    agents = []
    for text in options.agent:
        with at(f"-a {text}"):
            agent = spec_table(text)
            serialize.read_entry(agent)
        agents.append(agent)
    if agents:
        given["agents"] = agents
    if options.problem is not None:
        with at(f"-p {options.problem}"):
            given["problem"] = spec_table(options.problem)
            serialize.read_problem(given["problem"])
    return given


def _warn(message: str) -> None:
    print(f"bandit-tui: {printable(message)}", file=sys.stderr)


def experiment(options: Options, warn: Callable[[str], None] = _warn) -> Experiment:
    """The source, with the options laid over it."""
    return experiments.load(options.source, overrides(options), warn)


def deck(
    options: Options, warn: Callable[[str], None] = _warn, lazily: bool = False
) -> Deck | None:
    """The deck that the sources make, or None if they name a single experiment."""
    if not is_deck(options.sources):
        return None
    return reading.load(options.sources, overrides(options), warn, lazily)
