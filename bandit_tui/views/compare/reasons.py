"""Why an agent chose as it did, in a sentence or two."""

import numpy as np

from bandit_tui.bandits.beliefs import Estimates, Evidence, Optimism, Posterior, Predictions
from bandit_tui.experiments.compare.inspection import Pull
from bandit_tui.present.numbers import compact, fixed, places

_WITHOUT_SCORES = {
    "opening": "It starts by trying every arm, in a random order.",
    "waiting": "It splits its pulls evenly until its first rewards from every arm arrive.",
    "explored": "It explored: its coin said to pull any arm at random.",
    "committed": "It has committed to this arm for good.",
    "own": "It chose by a rule of its own.",
}


def percent(chance: float) -> str:
    """A chance, which rounding never turns into a certainty."""
    if np.isnan(chance):
        return "–"
    if 0 < chance < 0.005:
        return "<1%"
    if 0.995 <= chance < 1:
        return ">99%"
    return f"{chance:.0%}"


def _told_apart(own: float, other: float) -> tuple[str, str]:
    """Two numbers, with enough digits to differ if they do."""
    if own == other or compact(own) != compact(other):
        return compact(own), compact(other)
    decimals = places(own - other)
    return fixed(own, decimals), fixed(other, decimals)


def reason(score: str, pull: Pull, names: list[str]) -> str:
    """`score` is the agent's word for what it compares."""
    arm, belief, scores = pull.arm, pull.belief, pull.belief.scores
    if pull.how in _WITHOUT_SCORES:
        return _WITHOUT_SCORES[pull.how]
    if len(scores) == 1:
        return "There is only one arm."
    if pull.how == "sampled":
        return _by_chance(pull, names)
    if isinstance(belief, Estimates):
        score = belief.name
    tied = scores == scores[arm]
    merits = -scores if isinstance(belief, Evidence) else scores
    rival = int(np.where(tied, -np.inf, merits).argmax())
    own, other = _told_apart(scores[arm], scores[rival])
    fresh = (pull.received == 0) & (scores == belief.initial)
    if fresh[arm] and not tied.all():
        why = "With no reward yet" if pull.awaited[arm] else "Never pulled"
        return f"{why}, it won on its initial estimate: {own} against {names[rival]}'s {other}."
    if isinstance(belief, Optimism) and np.isinf(scores[arm]):
        return "It remembers no reward from this arm, so the arm's bonus is infinite."
    if tied.sum() > 1:
        return f"{tied.sum()} arms tied on {score} {own}, and it picked one at random."
    if fresh[rival]:
        which = "with no reward yet" if pull.awaited[fresh].any() else "never pulled"
        return f"Its estimate {own} beat the initial {other} of the arms {which}."
    runner_up = f"next was {names[rival]} with {other}"
    if isinstance(belief, Predictions) and score == "draw":
        return f"It drew a mean around each prediction. This arm's {own} was highest; {runner_up}."
    if isinstance(belief, Posterior):
        return f"It drew a mean from each posterior. This arm's {own} was highest; {runner_up}."
    if isinstance(belief, Evidence):
        if np.isinf(scores[~tied]).all():
            return "Its record is perfect, so the evidence against every other arm is infinite."
        return f"The evidence against its being the best, {own}, was the least; {runner_up}."
    if isinstance(belief, Optimism) or (isinstance(belief, Predictions) and score == "index"):
        estimate = belief.estimates[arm]
        parts = f"{belief.name} {compact(estimate)} plus bonus {compact(scores[arm] - estimate)}"
        return f"Its {parts} made the highest {score}, {own}; {runner_up}."
    return f"Its {score} {own} was highest; {runner_up}."


def _by_chance(pull: Pull, names: list[str]) -> str:
    chances = pull.belief.scores
    drew = f"It drew an arm at random, and this arm's chance was {percent(chances[pull.arm])}"
    if np.ptp(chances) == 0:
        return f"{drew}, like every other's."
    if chances[pull.arm] == chances.max():
        return f"{drew}, the highest."
    return f"{drew}; the likeliest was {names[chances.argmax()]} with {percent(chances.max())}."
