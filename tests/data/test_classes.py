"""A file of features and a label, read as a bandit."""

import numpy as np
import pytest

from bandit_tui import InputError
from bandit_tui.bandits.problems.classes import Classes
from bandit_tui.data.examples import read_examples
from tests.helpers import agents, agrees, experiment


def read(text, **keys):
    return read_examples(text.encode(), Classes(**keys))


def test_numbers_are_scaled_categories_encoded_and_gaps_flagged():
    examples = read(
        "UserId,age,town,same,label\n7,10,a,1,yes\n9,30,B,1,no\n3,?,b,1,no\n4,99,c,1,\n5,,,1,yes\n"
    )
    assert dict(zip(examples.features, examples.contexts.T.tolist(), strict=True)) == {
        "age": [-1, 1, 0, 0],
        "age is empty": [0, 0, 1, 1],
        "town is b": [0, 1, 1, 0],
        "town is empty": [0, 0, 0, 1],
        "town is a": [1, 0, 0, 0],
        "intercept": [1, 1, 1, 1],
    }
    assert (examples.classes, examples.labels.tolist()) == (["no", "yes"], [1, 0, 0, 1])
    assert {
        "left out as ids: UserId",
        "left out as constant: same",
        "empty cells given the mean, and flagged: age (2)",
        "categories with one row, which may be slips: town 'a'",
        "rows left out for having no label: 1",
    } <= set(examples.notes)


def test_row_numbers_and_names_cannot_give_a_sorted_label_away():
    rows = "".join(f"{row},guest {row},{row % 3},{row // 10}\n" for row in range(20))
    assert read("n,who,x,label\n" + rows).features == ["x", "intercept"]


def test_ids_with_gaps_are_left_out_and_measurements_are_not():
    rows = "".join(
        f"{row},{1000 + 7 * row},{row * row},{row % 4},{row // 15}\n"
        for row in range(30)
        if row not in (5, 17)
    )
    examples = read("sample,CustomerNo,price,room_no,label\n" + rows)
    assert examples.features == ["price", "room_no", "intercept"]


@pytest.mark.parametrize("label", ["label", "1"])
def test_a_first_example_is_not_taken_for_the_header(label):
    with pytest.raises(InputError, match="No row seems to name its columns"):
        read("5.1,red,1\n4.9,blue,2\n4.7,red,1\n", label=label)


def test_numbers_may_name_the_columns_if_the_header_is_given():
    assert read("0,1\n5.1,a\n4.9,b\n", label="1", header=1).classes == ["a", "b"]


def test_a_labelled_file_given_as_the_source_is_shown_its_option():
    with pytest.raises(InputError, match=r"give only -p classes:path=a\.csv,label=kind"):
        experiment("a.csv -p classes:label=kind")


def test_numbers_that_are_left_out_for_their_text_show_that_text():
    rows = "".join(f"{max(row, 5) * 1.5},{row % 3},{row % 2}\n" for row in range(30))
    notes = read("dose,x,label\n" + rows.replace("\n7.5,", "\nlow,")).notes
    assert "left out for having text among its numbers: dose ('low')" in notes


def test_a_category_is_one_however_its_accent_is_encoded():
    examples = read("town,label\nC\u00f4te,a\nCo\u0302te,b\nBay,a\n")
    assert examples.contexts[:, 0].tolist() == [1, 1, 0]


def test_decimal_commas_and_a_title_are_read():
    examples = read("Flowers\n\nx;kind\n1,5;1,0\n2,5;2\n", label="Kind")
    assert (examples.contexts[:, 0].tolist(), examples.classes) == ([-1, 1], ["1", "2"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("class,cap\na,x\nb,y\nb,z\n", "label=class"),
        ("x,label\n1,a\n2,a\n", "two different labels or more"),
        ("x,label\n" + "".join(f"1,{n}.5\n" for n in range(20)), "measurements or names"),
        ("x,label\n1o,a\n" + "1,a\n2,b\n" * 10, r"row 2, column 1 \(x\): '1o' is not a number"),
        ("id,label\n1,a\n2,b\n", "no column is left to be a feature; left out as ids: id"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_the_right_label_pays_one(tmp_path):
    path = tmp_path / "signs.csv"
    path.write_text("x,label\n-1,low\n1,high\n1,high\n1,high\n")
    linear, blind = agents(f"-p classes:path={path} -a lin-ucb -a uniform --runs 100 --steps 200")
    assert linear["spread"]["worst"] <= 4 and agrees(blind["reward"], 0.5)
    assert np.isclose(linear["regret"]["mean"], 200 * (1 - linear["reward"]["mean"]))


@pytest.mark.parametrize("units", ["cm,cm,-", "-,-,-"])
def test_a_row_of_units_does_not_become_an_arm(units):
    with pytest.raises(InputError, match=r"row 2.*seems to hold units"):
        read(f"length,width,label\n{units}\n" + "1.2,3,a\n2.5,1,b\n" * 3)
