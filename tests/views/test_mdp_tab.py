"""What the MDP tab says, in both settings and for every sort of method."""

import re

import pytest

from tests.helpers import User, agents

SIZES = [(120, 36), (80, 24)]


def test_the_tab_shows_every_discovery_and_the_halt():
    options = "-a r-max:m=200 --budget 10000 --runs 2"
    user, first = User(options), agents(options)[0]["runs"][0]
    screens = []
    for _ in range(20):
        screens.append(user.text)
        user.state.tick(0.3)
    assert all(any(f"{known} of 6 states known" in text for text in screens) for known in range(6))
    text = user.press("G").text
    assert f"HALTED  at state {first['state']} after {first['samples']:,} samples" in text
    assert "m = 200 proves nothing" in text
    # A small terminal gives the river all of its room.
    assert "V*" in User(options).press("G").text


def test_in_episodes_the_claim_is_about_the_start_and_terminal_states_are_not_explored():
    user = User("-p frozen-lake -a r-max:m=20 --runs 2")
    text = user.press("g").text
    assert "0 episodes" in text and "0 of 11 states known" in text
    text = user.press("G").text
    assert re.search(r"HALTED  for the start after [\d,]+ samples in [\d,]+ episodes", text)
    assert len(re.findall(r"Value at the start|V\(start\)", text)) == 1


@pytest.mark.parametrize("size", SIZES)
def test_a_run_that_certified_a_trap_says_so(size):
    text = User("-p frozen-lake -a r-max:m=20 --no-episodic --runs 2", size).press("G").text
    assert "only certified a trap, not the start" in text and "HALTED" not in text


def test_interval_halting_shows_g_against_epsilon():
    user = User("-a interval-halting --runs 2").press("G")
    last = user.state.context.visible()[0].record.frames[-1].now
    assert last.gap[last.state] <= 0.1
    text = user.press(",").text
    assert re.search(r"loss bound G [\d.]+ .* halts at ε = 0.1", text) and "V* − ε" in text
    assert "known" not in text


@pytest.mark.parametrize("rival", ["", "-a r-max:m=5"])
def test_a_learner_that_never_halts_shows_its_estimate_and_cannot_fail(rival):
    user = User(f"-a q-learning {rival} --budget 500 --runs 7")
    text = (user if rival else user.press("m")).press("G").text
    assert "its estimate" in text and "FINISHED  500 steps" in text
    row = next(line for line in text.splitlines()[::-1] if "● Q-learning" in line)
    assert "STOPPED" not in text and "of 7" not in row


def test_a_race_in_episodes_shows_reward_regret_and_the_return():
    options = "-p cliff -a q-learning -a sarsa --budget 1000 --runs 5"
    text, found = User(options).press("G").text, agents(options)[0]
    assert re.search("gathered +regret +episode return", text)
    assert f" {found['episode_return']['mean']:.3g} " in text


def test_a_long_walk_counts_its_true_steps():
    options = "-a r-max --epsilon 0.0001 --runs 1"
    samples = agents(options)[0]["runs"][0]["samples"]
    assert samples > 1e13
    assert f"after {samples:,} samples" in User(options).press("G").text


def test_robust_shows_the_certificate_of_the_run_on_screen():
    options = "robust --budget 3000 --runs 5"
    first, text = agents(options)[0]["runs"][0], User(options).press("G").text
    assert f"value ≥ {first['certified']:.3f} from 3,000 steps" in text
    assert f"promises {first['promised']:.3f}." in text
    assert f"true value is {first['value']:.3f}" in text


def test_a_log_shows_its_names_and_neither_an_audit_nor_a_truth(tmp_path):
    log = tmp_path / "log.csv"
    rows = "home,walk,0,park\npark,rest,1,park\npark,walk,0,home\nhome,rest,0,home\n"
    log.write_text("state,action,reward,next_state\n" + rows * 200)
    text = User(f"-p mdp-log:path={log} -a robust --horizon 5").press("G").text
    assert "CERTIFIED" in text and re.search(
        r"home .* walk .* → park \(100%\)\s.*park .* rest", text, re.S
    )
    assert not re.search(r"failed|true value|V\*", text)


def test_e3_shows_its_switch():
    user = User("-a e3:m=30,halt=false --runs 1").press("m")
    stages = [frame.now.stage for frame in user.state.context.visible()[0].record.frames]
    assert set(stages[:100]) >= {"WANDER", "EXPLORE"} and stages[-1] == "EXPLOIT"
    assert "EXPLOIT" in user.press("G", ",").text


def test_setting_gamma_in_the_form_replaces_the_horizon():
    user = User("-a value-iteration -p forest").set("gamma", "0.9").press("G")
    assert user.experiment.kind.horizon is None and "V*(0) = 0.656100" in user.text
