"""Typing a slide's words."""

from tests.helpers import User


def test_ctrl_u_empties_a_wrapped_caption():
    user = User().send("E", *"caption", "enter", *"word " * 20, "ctrl+u", *"New", "enter")
    assert user.experiment.notes.caption == "New"


def test_typing_filters_a_claims_lists():
    user = User().send("E", *"add", "enter", "enter", *"regret", "enter", *"less", "enter")
    claim = user.send("enter", "enter").experiment.claims[-1]
    assert (claim.measure, claim.direction) == ("regret", "below")


def test_the_box_grows_as_far_as_the_terminal_allows():
    user = User(size=(80, 24)).send("E", *"caption", "enter", *"Top", *["ctrl+n"] * 15, *"Mid")
    assert "Top" in user.text and "Mid" in user.text
    text = user.send(*["ctrl+n"] * 15, *"End").text
    assert "End" in text and "Top" not in text and "What the audience" in text
