"""Results in Python: shown, as DataFrames and figures, and in a real Jupyter kernel."""

import base64
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from jupyter_client import KernelManager

import bandit_tui
from bandit_tui import InputError, run

SMALL = {"runs": 20, "steps": 30}
KINDS = {
    "compare": {"agents": ["thompson", "ucb"], **SMALL},
    "sweep": {"agents": ["ucb:c=[1,2]"], "problem": "bernoulli:gap=[0.1,0.2]", **SMALL},
    "pac": {"agents": ["naive"], "problem": "bernoulli:means=[0.2,0.8]", "runs": 3},
    "mdp": {"agents": ["q-learning", "value-iteration"], "runs": 2, "budget": 50},
}
LOG = pd.DataFrame({"page": ["old", "new"] * 10, "spent": [0, 3, 2, 0.5] * 5})
NAMED = {"data": LOG, "arm": "page", "reward": "spent"}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_shown_framed_and_has_its_keys_as_attributes(kind):
    result = run(KINDS[kind])
    fields, frame = result.to_dict(), result.to_frame()
    assert all(hasattr(result, key) for key in fields) and result.names == fields["names"]
    assert list(frame["agent"]) == [agent.label for agent in result]
    for agent, own, (_, row) in zip(result, fields["agents"], frame.iterrows(), strict=True):
        assert all(key in dir(agent) and hasattr(agent, key) for key in own)
        assert (agent.verdict, agent.failures) == (own.get("verdict"), own.get("failures"))
        assert agent.label in repr(result) and agent.label in result._repr_html_()
        assert pickle.loads(pickle.dumps(agent)).label == agent.label
        for key in {"regret", "samples", "gathered"} & set(own):
            assert (row[key], row[f"{key}_se"]) == getattr(agent, key) == tuple(own[key].values())
    result.save("rows.csv")
    pd.testing.assert_frame_equal(
        result.to_frame("tidy"), pd.read_csv("rows.csv"), check_dtype=False
    )


@pytest.mark.parametrize("kind", ["compare", "sweep"])
def test_each_runs_regret_is_held_in_run_order(kind):
    many, few = run(KINDS[kind], runs=600)[1], run(KINDS[kind], runs=600, steps=15)[1]
    regrets = many.runs["regret"]
    assert regrets.shape == (600,) and regrets.mean() == pytest.approx(many.regret.mean)
    assert regrets.max() == many.spread["worst"]
    # A run's regret only grows.
    assert (few.runs["regret"] <= regrets + 1e-5).all() and (regrets[1:] < regrets[:-1]).any()


def test_the_verdict_on_the_data_comes_first():
    log = pd.DataFrame({"arm": ["<a>"] * 200 + ["b"] * 200, "reward": 0})
    log.loc[[*range(21), *range(200, 219)], "reward"] = 1
    result = run(problem=log, agents=["eb-tc"], epsilon=0.3, runs=2)
    assert result.data["leader"] == "<a>" and not result.data["decided"]
    assert repr(result).startswith("NOT DECIDED: <a> leads") and "<a>" not in result._repr_html_()
    assert "10.5" in repr(result) and "proven" not in repr(result)
    assert run(KINDS["compare"]).data is None


def test_an_agent_is_found_by_label_or_type_unless_several_fit():
    result = run(agents=["thompson", "ucb:c=1,label=A", "ucb:c=2,label=a"], **SMALL)
    assert result["thompson"] is result["THOMPSON"] is result[0]
    assert result["A"] is result[1] and result["a"] is result[2]
    with pytest.raises(KeyError, match="fits 2 agents"):
        result["ucb"]
    with pytest.raises(AttributeError, match="did you mean 'spread'"):
        _ = result[0].spred


def test_a_shown_result_has_its_numbers_verdicts_and_claims_and_keeps_text_as_text():
    claim = {"text": "<b>more</b>", "than": [2]}
    agents = [{"type": "ucb", "label": "<script>\x1b"}, "greedy"]
    problem = "gaussian:means=[0,1],noise=0"
    result = run(agents=agents, problem=problem, claims=[claim], title="A & B", runs=200)
    html, text = result._repr_html_(), repr(result)
    assert "<script>" not in html and "<b>" not in html and "\x1b" not in html + text
    assert "&lt;script&gt;" in html and "A &amp; B" in html and "Does not hold: <b>more</b>" in text
    row = next(line for line in text.splitlines() if line.startswith("<script>"))
    assert "behind" in row and f" {result[0].regret.mean:.3g} " in row


def test_a_deck_shows_and_frames_each_slide():
    deck = run(["testbed", "ucb"], **SMALL)
    assert deck._repr_html_().count("<table>") == 2 and "2 of 2: " in repr(deck)
    assert list(deck.to_frame()["slide"]) == [1, 1, 1, 2, 2]


def test_a_frame_gives_what_its_csv_file_gives():
    LOG.to_csv("log.csv", index=False)
    filed = run(problem="table:path=log.csv,arm=page,reward=spent", agents=["ucb"], **SMALL)
    for frame in (LOG, LOG.set_index("page"), LOG.convert_dtypes()):
        framed = run(problem=NAMED | {"data": frame}, agents=["ucb"], **SMALL)
        assert framed[0].regret == filed[0].regret and framed.names == filed.names


def test_missing_values_are_empty_cells():
    frame = pd.DataFrame({"a": [1, 1, None], "b": [0, 1, 0]}).convert_dtypes()
    problem = run(problem=frame, agents=["ucb"], **SMALL)._results.experiment.problem
    assert list(problem.counts) == [2, 3]
    with pytest.raises(InputError, match="the DataFrame: two columns are called"):
        run(problem=frame.set_axis(["a", "a"], axis=1))


def test_a_saved_result_says_that_it_lacks_the_frame():
    result = run(problem=NAMED, agents=["ucb"], **SMALL)
    with pytest.warns(UserWarning, match="not the DataFrame's rows"):
        result.save("saved.json")
    assert json.loads(Path("saved.json").read_text())["experiment"]["problem"]["path"] == ""
    with pytest.raises(InputError, match="needs the path of a file"):
        run("saved.json")
    assert run("saved.json", problem=NAMED)[0].regret == result[0].regret


def test_pandas_and_matplotlib_are_optional(monkeypatch):
    code = (
        "import sys, bandit_tui; assert 'numpy' not in sys.modules;"
        "repr(bandit_tui.run(agents=['ucb'], runs=2, steps=5));"
        "assert not {'pandas', 'matplotlib', 'textual', 'plotext'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    result = run(KINDS["compare"])
    for package, method in [("pandas", result.to_frame), ("matplotlib", result.plot)]:
        monkeypatch.setitem(sys.modules, package, None)
        with pytest.raises(ImportError, match=f"pip install {package}"):
            method()


@pytest.fixture
def cell(tmp_path, monkeypatch):
    """Runs code in a kernel of its own, and gives what the cell shows."""
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(Path(bandit_tui.__file__).parent.parent))
    manager = KernelManager()
    manager.start_kernel()
    client = manager.client()

    def execute(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        return [message["content"]["data"] for message in messages if "data" in message["content"]]

    try:
        client.start_channels()
        client.wait_for_ready(120)
        yield execute
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


OWN_AGENT = """
import numpy as np
import bandit_tui

class First(bandit_tui.Agent, name="first"):
    def index(self, m):
        return np.zeros_like(m.estimate) + [[1], [0]]

def play(jobs):
    problem = "bernoulli:means=[0.25,0.75]"
    return bandit_tui.run(agents=[First(), "ucb"], problem=problem, runs=20, steps=40, jobs=jobs)
"""


def test_in_a_jupyter_kernel(cell):
    # People run a cell again, which defines its class again.
    assert cell(OWN_AGENT) == cell(OWN_AGENT) == []
    (table,) = cell("result = play(jobs=2); result")
    assert "<table>" in table["text/html"] and "Total regret" in table["text/plain"]
    cell("assert result.to_dict() == play(jobs=1).to_dict()")
    # It tries the better arm once, and loses 0.5 at each of the other steps.
    cell("assert result['first'].regret.mean == 39 * 0.5")
    (picture,) = cell("result.plot()")
    assert base64.b64decode(picture["image/png"]).startswith(b"\x89PNG")
    cell("import sys; assert 'matplotlib.pyplot' not in sys.modules")
    assert cell("%matplotlib inline\nfigure = result.plot()") == []
    (picture,) = cell("figure")
    assert "image/png" in picture


def test_a_list_of_dicts_is_a_deck(tmp_path):
    first = {"title": "First", "agents": ["ucb"], "steps": 20}
    second = {"agents": ["naive"], "problem": {"type": "bernoulli", "means": [0.2, 0.8]}}
    deck = bandit_tui.run([first, second], runs=3)
    assert isinstance(deck, bandit_tui.DeckResult) and "1 of 2: First" in repr(deck)
    alone = [bandit_tui.run(table, runs=3).to_dict() for table in (first, second)]
    assert deck.to_dict()["slides"] == alone
    deck.save(tmp_path / "deck.json")
    assert bandit_tui.run(tmp_path / "deck.json").to_dict() == deck.to_dict()
    mixed = bandit_tui.run(["testbed", first], runs=3, steps=10)
    assert [len(slide[0].curves["step"]) for slide in mixed] == [10, 10]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ([{"agents": ["ucb"]}, {"agents": ["nobody"]}], "slide 2: .*nobody"),
        (["testbed", 3], "source 2: a source is"),
        (3, "a source is"),
    ],
)
def test_a_bad_source_is_named(source, said):
    with pytest.raises(bandit_tui.InputError, match=said):
        bandit_tui.run(source)
