"""A new kind of experiment is new files only, and an axis may belong to more than an agent."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import bandit_tui
from bandit_tui.experiments.axes import ParamAxis
from bandit_tui.files.experiments import load

KIND = '''
from dataclasses import dataclass

from bandit_tui.components import Component
from bandit_tui.experiments.kind import Kind, Task
from bandit_tui.experiments.report import Report
from bandit_tui.params import param


class Road(Component, name="road"):
    """A straight road."""

    start: int = param(0, help="Where the walk begins")


class Strider(Component, name="strider"):
    """Takes equal strides."""

    stride: int = param(1, help="The length of a stride")


@dataclass(frozen=True)
class Ends(Report):
    places: tuple[int, ...]
    nbytes = 100

    @property
    def runs(self):
        return len(self.places)

    def append_steps(self, later):
        return later

    def merge_runs(self, other):
        return Ends(self.places + other.places)

    def fields(self):
        return {"ends": self.places}

    def csv_rows(self):
        for run, place in enumerate(self.places):
            yield {"run": run, "end": place}


class StrollTask(Task):
    progress = 1.0

    def __init__(self, records):
        self.records = records

    def advance(self):
        pass

    def take(self):
        return self.records


class Stroll(Kind, name="stroll"):
    """Walks along a road."""

    tab = 5
    agent_type = Strider
    problem_type = Road
    default_problem = {"type": "road"}

    strides: int = param(10, low=1, help="Strides in 100% of a walk")

    def group_size(self, problem, agent):
        return 2

    def task(self, problem, agents, group, marks):
        runs = self.runs_in(problem, agents[0], group)
        ends = {agent: problem.start + self.strides * agent.stride for agent in agents}
        return StrollTask({agent: Ends((end,) * runs) for agent, end in ends.items()})

    def reports(self, experiment, records):
        return records
'''
VIEW = """
from bandit_tui.render.terminal.text import Span
from bandit_tui.views.view import View


class StrollView(View):
    def draw(self, context, width, height):
        return [[Span(f"ended at {agent.outcome.record.places}")] for agent in context.visible()]

    def clock(self, context):
        return ""

    def nudge(self, context, direction):
        return 1.0

    def frontier(self, context):
        return 1.0


VIEW = StrollView
"""
FIGURE = """
from bandit_tui.render.figure.page import charts


def draw(page, showing, fitted):
    (axes,) = charts(page, 1)
    axes.set_xlabel(f"Furthest: {max(showing.points[0].record.places)}")
"""
NEW_FILES = {
    "experiments/stroll/__init__.py": "",
    "experiments/stroll/kind.py": KIND,
    "views/stroll/__init__.py": "",
    "views/stroll/view.py": VIEW,
    "figures/stroll.py": FIGURE,
}
# Every run ends at 5 + 4 * 3.
STROLL = "run -p road:start=5 -a strider:stride=3 --strides 4 --runs 3"


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs a command line in a copy of the package that has the new files."""
    root = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(Path(bandit_tui.__file__).parent, root / "bandit_tui")
    for name, text in NEW_FILES.items():
        (package / name).parent.mkdir(exist_ok=True)
        with (package / name).open("x") as file:
            file.write(text)

    def run(line, status=0):
        done = subprocess.run(
            [sys.executable, "-m", "bandit_tui", *line.split()],
            env=os.environ | {"PYTHONPATH": str(root)},
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run


def test_it_is_printed_by_its_own_view(extended):
    assert "ended at (17, 17, 17)" in extended(STROLL)


def test_it_gives_its_own_json_rows_and_figure(extended):
    result = json.loads(extended(f"{STROLL} --json --jobs 2 --out x.csv --out x.svg"))
    assert result["experiment"]["kind"] == "stroll"
    assert result["agents"][0]["ends"] == [17, 17, 17]
    rows = [f"strider stride=3,strider,{run},17" for run in range(3)]
    assert Path("x.csv").read_text().splitlines() == ["agent,type,run,end", *rows]
    assert "Furthest: 17" in Path("x.svg").read_text()


def test_it_is_listed(extended):
    listing = extended("list")
    for words in (
        "Walks along a road.",
        "Agents for stroll",
        "Problems for stroll",
        "strides = 10",
    ):
        assert words in listing


def test_its_settings_are_in_the_help(extended):
    assert "strides in 100% of a walk" in extended("--help")


def test_without_a_lesson_it_asks_for_agents(extended):
    assert "the kind stroll has no lesson" in extended("run --kind stroll", status=2)


def test_axes_on_the_problem_and_the_settings_give_the_jobs_of_separate_experiments():
    def sweep(arms, steps):
        problem = {"type": "gaussian", "arms": arms}
        agents = ["ucb:c=[1,2]", "greedy"]
        return load(None, {"kind": "sweep", "problem": problem, "steps": steps, "agents": agents})

    first = sweep(3, 10)
    shared = (ParamAxis("problem", "arms", (3, 5)), ParamAxis("settings", "steps", (10, 20)))
    greedy_only = replace(first.without_entry(0), axes=shared)
    apart = [sweep(arms, steps).points[-1].job for arms in (3, 5) for steps in (10, 20)]
    assert [point.job for point in greedy_only.points] == apart
    assert len(set(apart)) == 4

    # An axis of the problem crosses an agent's own.
    crossed = replace(first, axes=(*first.axes, shared[0]))
    jobs = {point.job for arms in (3, 5) for point in sweep(arms, 10).points}
    assert {point.job for point in crossed.points} == jobs
    assert len(crossed.points) == len(jobs) == 6
