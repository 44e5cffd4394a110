"""A run that is opened is the very run that the results count."""

import numpy as np
import pytest

from bandit_tui.experiments.film import film_job
from bandit_tui.files.experiments import load
from bandit_tui.work.pools import Pool
from bandit_tui.work.session import Session
from tests.helpers import User


def records(*jobs):
    session = Session(Pool(), 1)
    session.want(jobs)
    while session.busy:
        session.pump()
    assert [session.outcomes[job].error for job in jobs] == [""] * len(jobs)
    return [session.outcomes[job].record for job in jobs]


def first_job(tmp_path, settings, problem, agent):
    path = tmp_path / "experiment.toml"
    path.write_text(f"{settings}\n[problem]\n{problem}\n[[agents]]\n{agent}\n")
    return load(str(path)).points[0].job


@pytest.mark.parametrize("method", ["naive", "eb-tc", "sequential-halving"])
@pytest.mark.parametrize("run", [16, 1002])
def test_a_filmed_pac_run_is_the_one_that_was_counted(tmp_path, method, run):
    settings = "runs = 1005\nepsilon = 0.3"
    job = first_job(tmp_path, settings, "type = 'bernoulli'\narms = 3", f"type = '{method}'")
    whole, film = records(job, film_job(job, run))
    last = film.frames[-1]
    assert last.samples == whole.finished.samples[run]
    assert last.search.leader[0] == whole.finished.arm[run]
    assert last.means.max() - last.means[last.search.leader[0]] == whole.finished.loss[run]
    assert film.finished.loss.tolist() == [whole.finished.loss[run]]


@pytest.mark.parametrize("method", ["type = 'q-learning'", "type = 'r-max'\nm = 5"])
def test_a_filmed_mdp_run_is_the_one_that_was_counted(tmp_path, method):
    job = first_job(tmp_path, "runs = 9\nbudget = 600", "type = 'riverswim'", method)
    whole, film = records(job, film_job(job, 6))
    assert film.frames[-1].samples == whole.finished.samples[6]
    assert film.frames[-1].now.regret == whole.finished.regret[6] != whole.finished.regret[0]
    np.testing.assert_array_equal(film.finished.policies[0], whole.finished.policies[6])


def test_the_worst_run_may_be_in_any_group():
    user = User("-a greedy --runs 6000 --steps 12")
    worst = user.state.context.visible()[0].record.endings.spread.regret[-1]
    user.press("I", "enter")
    (job,) = user.state.tab.view.extra_jobs(user.experiment, 0)
    pulls = user.state.session.outcomes[job].record.pulls
    assert sum(pull.means.max() - pull.means[pull.arm] for pull in pulls) == pytest.approx(worst)


def test_the_next_failure_is_opened_in_turn():
    user = User("-a sequential-halving --budget 60 --runs 40")
    failed = np.flatnonzero(user.state.context.visible()[0].record.finished.failed) + 1
    for run in failed[failed > 1][:2]:
        assert f"run {run} of 40" in user.press("I", "up", "up", "enter").text
    assert len(failed) > 2


def test_a_sweep_opens_a_run_of_the_setting_under_its_cursor():
    user = User("--kind sweep -a ucb:c=[1,2,4] --runs 30 --steps 50").press("end", "right", "right")
    worst = user.state.context.visible()[2].record.endings.spread.run[-1]
    user.press("I", "enter")
    assert user.state.tab.entry.agent.c == 4
    assert f"run {worst + 1} of 30" in user.text
