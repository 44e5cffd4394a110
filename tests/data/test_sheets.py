"""What every CSV reader shares: separators, headers and encodings, and the questions they ask."""

import csv
from pathlib import Path

import numpy as np
import pytest

from bandit_tui.bandits.problems.classes import Classes
from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.data.sheet import Sheet
from bandit_tui.errors import Ambiguous, InputError
from bandit_tui.files.data import read_data
from bandit_tui.mdp.worlds.mdp_file import MdpFile
from bandit_tui.mdp.worlds.mdp_log import MdpLog
from tests.helpers import experiment, result

INPUTS = Path(__file__).parents[1] / "inputs"
MODEL = (INPUTS / "model_rows.csv").read_text()


def rows_of(text, **keys):
    data = text.encode() if isinstance(text, str) else text
    sheet = Sheet(data, [], RewardTable(**keys))
    return [sheet.names, *(row for block in sheet.blocks for row in block.rows())]


def guess(problem, text):
    with pytest.raises(Ambiguous) as asked:
        read_data(problem, text.encode())
    return asked.value.guess


@pytest.mark.parametrize(
    "name",
    ["semicolons_in_cells", "semicolons_in_log", "yes_no_header", "blank_first_line", "oui_non"],
)
def test_plain_files_with_commas_are_read_as_such(name):
    text = (INPUTS / f"{name}.csv").read_text()
    assert rows_of(text) == list(csv.reader(text.strip().splitlines()))


@pytest.mark.parametrize(("between", "within"), [",;", ",|", ";|", ";,", "|;", ",\t", "\t;"])
def test_a_mark_within_cells_is_no_separator(between, within):
    rows = [["tags", "n"], *([f"a{within}b", str(n)] for n in range(9))]
    assert rows_of("Title\n\n" + "\n".join(map(between.join, rows))) == rows


@pytest.mark.parametrize(("given", "mark"), [("tab", "\t"), (":", ":"), (" ", " "), (",", ",")])
def test_a_given_separator_is_used(given, mark):
    assert rows_of(f"a;b{mark}c\n1;2{mark}3\n", separator=given) == [["a;b", "c"], ["1;2", "3"]]


def test_a_separator_is_one_character():
    with pytest.raises(InputError, match="separator must be a character"):
        rows_of("a,b\n1,2\n", separator="comma")


def test_with_no_header_the_columns_are_numbered_and_no_row_is_lost():
    assert rows_of("a,b\n1,2\n", header=0) == [["1", "2"], ["a", "b"], ["1", "2"]]
    with pytest.raises(InputError, match=r"row 2, column 2 \(2\): 'x'"):
        read_data(RewardTable(header=0, arm="1", reward="2"), b"A,1\nB,x\nA,0\n")


@pytest.mark.parametrize("first", ["", "maybe"])
def test_rows_above_the_first_number_are_not_taken_for_the_header(first):
    rows = [["shop", "town", "took"], *[["a", "x", first], ["b", "y", first]] * 2, ["a", "y", "3"]]
    assert rows_of("\n".join(map(",".join, rows))) == rows


@pytest.mark.parametrize(
    ("problem", "text", "keys"),
    [
        (Classes(), (INPUTS / "no_header_classes.csv").read_text(), {"label": "4"}),
        (Classes(label="1"), "p,x,s\ne,x,y\np,b,s\n", {"label": "1"}),
        (RewardTable(), "A,1\nB,0\nA,0\nB,1\n", {"arm": "1", "reward": "2"}),
        (RewardTable(), "0.5,1\n0.2,0\n", {"columns": ["1", "2"]}),
        (
            MdpLog(),
            "x,go,y,0\ny,go,x,1\n",
            {"state": "1", "action": "2", "next_state": "3", "reward": "4"},
        ),
    ],
)
def test_a_file_with_no_header_is_asked_about_and_the_guess_reads_it(problem, text, keys):
    assert guess(problem, text) == {"header": 0, **keys}
    read_data(problem.edit(header=0, **keys), text.encode())


def test_a_columns_number_can_be_typed():
    typed = f"-a lin-ucb -p classes:path={INPUTS / 'no_header_classes.csv'},header=0,label=4"
    examples = experiment(typed).problem.examples
    assert (len(examples.labels), examples.classes) == (30, ["short", "tall"])


def test_a_file_of_words_is_asked_which_counts():
    assert guess(RewardTable(), (INPUTS / "oui_non.csv").read_text())["pays"] == "oui"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("plain", [0, 16_382, 40_000])
def test_an_accent_is_read_wherever_it_first_comes(encoding, plain):
    text = "k,nn\n" + "a,1\n" * plain + "aaé,2\n" * 12_000
    assert rows_of(text.encode(encoding))[-1] == ["aaé", "2"]


def test_two_encodings_in_one_file_are_refused():
    with pytest.raises(InputError, match="save it as UTF-8"):
        rows_of(("k,n\n" + "é,1\n" * 40_000).encode() + "é,1\n".encode("cp1252"))


def values(text, keys=""):
    Path("m.csv").write_text(text)
    found = result(f"-p mdp-file:path=m.csv{keys} -a value-iteration --gamma 0.9")
    return dict(zip(found["names"], found["agents"][0]["returns"], strict=True))


def test_a_model_may_have_a_row_for_each_outcome():
    rows = "a,go,b,0.5,2\na,go,a,0.5,0\na,rest,a,1,0.1\nb,go,a,0.75,0\nb,go,,0.25,4\n"
    a, b = np.linalg.solve(np.eye(2) - 0.9 * np.array([[0.5, 0.5], [0.75, 0]]), [1, 1])
    exact = pytest.approx({"a": a, "b": b, "(end)": 0})
    assert values("state,action,next_state,probability,reward\n" + rows) == exact
    assert values(rows, ",header=0") == exact


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("0.95", "0.9", "row 2, column 4.*sum to 0.95"),
        ("0.95", "", "row 2, column 4.*from 0 to 1"),
        ("wait,wet,0.05", "wait,wte,0.05", "row 3, column 3.*no row starts from"),
        ("probability", "weight", "no column 'probability'"),
    ],
)
def test_a_bad_model_says_where(old, new, words):
    with pytest.raises(InputError, match=words):
        read_data(MdpFile(), MODEL.replace(old, new).encode())


def test_a_model_is_no_log_but_a_log_may_hold_its_actions_chances():
    with pytest.raises(InputError, match="a model, which mdp-file reads"):
        read_data(MdpLog(), MODEL.encode())
    log = read_data(MdpLog(), b"s,a,r,sp,prob\n" + b"x,go,1,y,0.5\ny,go,0,x,0.5\n" * 5)
    assert log.steps == 10 and "columns that are not read: prob" in log.notes


@pytest.mark.parametrize(
    ("problem", "header"),
    [(RewardTable(), "arm,x,reward,y"), (Classes(), "label,x,y,z"), (MdpLog(), "s,a,r,sp")],
)
def test_a_stray_full_stop_makes_no_new_name(problem, header):
    with pytest.raises(InputError, match=r"row 4, column 1.*'old\.' is also spelt 'old'"):
        read_data(problem, f"{header}\nold,u,1,new\nnew,u,0,old\nold.,u,1,new\n".encode())


def test_a_label_with_one_row_is_pointed_out():
    notes = read_data(Classes(), b"x,label\n1,tall\n2,tall\n3,low\n4,low\n5,tal\n").notes
    assert "the arm 'tal' has a single row, row 6, and may be a slip for 'tall'" in notes
