"""With its defaults, each method with a guarantee does its job on every built-in world."""

import pytest

from bandit_tui.errors import InputError
from tests.helpers import result

WORLDS = ["riverswim", "chain", "six-arms", "forest", "random-mdp", "sysadmin", "line"]
WORLDS += ["grid", "frozen-lake", "cliff", "deep-sea", "gymnasium"]
METHODS = ["r-max", "e3", "metric-r-max", "factored-r-max", "interval-halting", "robust"]
METHODS += ["mdp-bandit", "sparse-sampling"]
# What each refusal tells the user to change.
REFUSED = {
    **{("factored-r-max", world): "use sysadmin" for world in WORLDS if world != "sysadmin"},
    ("r-max", "line"): "set a small m",
    ("e3", "line"): "set a small m",
    ("interval-halting", "line"): "set budget",
    ("robust", "line"): "set budget",
    ("mdp-bandit", "line"): "use fewer states",
    ("mdp-bandit", "gymnasium"): "raise epsilon",
}
QUICK = {("metric-r-max", "line"), ("sparse-sampling", "riverswim"), ("r-max", "line")}


def cases():
    for method in METHODS:
        for world in WORLDS:
            marks = [] if (method, world) in QUICK else [pytest.mark.slow]
            yield pytest.param(method, world, marks=marks)


@pytest.mark.parametrize(("method", "world"), list(cases()))
def test_the_defaults_give_an_answer_or_say_what_to_change(method, world):
    if world == "gymnasium":
        pytest.importorskip("gymnasium")
    options = f"-p {world} -a {method}"
    if (method, world) in REFUSED:
        with pytest.raises(InputError, match=REFUSED[method, world]):
            result(options)
        return
    found = result(options)
    runs, epsilon = found["agents"][0]["runs"], found["experiment"]["epsilon"]
    if method == "robust":
        assert all(run["value"] / 2 < run["certified"] <= run["value"] for run in runs)
    else:
        assert all(run["halted"] and run["loss"] <= epsilon for run in runs)


def test_sparse_sampling_says_that_it_is_memoised_and_a_width_gives_the_tree():
    found = result("-a sparse-sampling -a sparse-sampling:width=2 --horizon 3 --runs 1")["agents"]
    assert [a["label"] for a in found] == ["sparse-sampling memoised", "sparse-sampling width=2"]
    assert found[1]["samples"]["mean"] == 4 + 4**2 + 4**3
