"""The verdict on a table's data, in plain words, for the screen, figures and results alike."""

import math
from decimal import ROUND_CEILING, Context

from bandit_tui.data.verdict import DataVerdict, Subject, verdict_of

SIMULATED = "simulated"


def rounded_up(value: float, digits: int = 2) -> str:
    """A limit stays a limit only if it is rounded up."""
    rounded = Context(digits, ROUND_CEILING).create_decimal(f"{value:.12g}").normalize()
    return f"{rounded:,f}" if 1e-7 <= value < 1e13 else f"{rounded:g}"


def confidence(verdict: DataVerdict) -> str:
    level = f"{100 * (1 - verdict.delta):.8g}%"
    if verdict.delta < 1e-7:
        level = f"1 − {verdict.delta:g}"
    return (
        f"{level} confidence"
        if verdict.guarantee == "proven"
        else f"approximate {level} confidence"
    )


def flag(verdict: DataVerdict) -> str:
    if verdict.runner_up is None:
        return "ONE ARM"
    return "DECIDED" if verdict.decided else "NOT DECIDED"


def standing(verdict: DataVerdict) -> str:
    if verdict.runner_up is None:
        return f"{verdict.leader} has nothing to be compared with."
    if verdict.decided:
        return f"{verdict.leader} is the best. You can stop."
    if verdict.doubts:
        return "The file leaves a doubt." if len(verdict.doubts) == 1 else "The file leaves doubts."
    if verdict.tied:
        return f"{verdict.leader} and {verdict.runner_up} are tied."
    if any(arm.thin and arm.name == verdict.leader for arm in verdict.arms):
        return f"{verdict.leader} leads, but from too few rows."
    unbeaten = [arm for arm in verdict.arms if not arm.beaten and arm.name != verdict.leader]
    if len(verdict.arms) > 2 and len(unbeaten) == 1 and unbeaten[0].thin:
        return f"{verdict.leader} beats every arm but {unbeaten[0].name}, which has too few rows."
    return f"{verdict.leader} leads, but that could still be chance."


def _means(verdict: DataVerdict) -> list[str]:
    """The leader's and the runner-up's, with the digits that tell them apart."""
    scale, sign = (100, "%") if verdict.is_rate else (1, "")
    means = [scale * arm.mean for arm in verdict.best_first[:2]]
    digits = next((d for d in range(3, 12) if len({f"{m:.{d}g}" for m in means}) > 1), 3)
    largest = max(map(abs, means)) or 1
    decimals = max(digits - 1 - math.floor(math.log10(largest)), 0)
    return [f"{mean:,.{decimals}f}{sign}" for mean in means]


def measured(verdict: DataVerdict) -> str:
    """What was measured, and which way is better."""
    if verdict.runner_up is None or verdict.tied:
        return ""
    way = "low" if verdict.better == "lower" else "high"
    way += "er" if len(verdict.arms) == 2 else "est"
    what = f"mean {verdict.measure}".strip()
    if verdict.is_rate:
        what = f"rate of {verdict.measure}" if verdict.measure else "rate"
    first, second = _means(verdict)
    rival = f" for {verdict.runner_up}" if len(verdict.arms) > 2 else ""
    better = f" {verdict.better.capitalize()} is better." if verdict.better else ""
    return f"{verdict.leader} has the {way} {what}, {first} against {second}{rival}.{better}"


def bandit(verdict: DataVerdict) -> str:
    """What a bandit would have earned in the test's place."""
    if verdict.bandit_gain is None:
        return ""
    gain = float(f"{abs(verdict.bandit_gain):.2g}")
    more = (verdict.bandit_gain > 0) == (verdict.better == "higher")
    what, less = verdict.measure or "reward", "fewer" if verdict.is_rate else "less"
    amount = f"about {gain:,.10g} {'more' if more else less} {what} than this split"
    if gain < (1 if verdict.is_rate else 1e-12):
        amount = "about the same as this split"
    samples = sum(arm.n for arm in verdict.arms)
    return (
        f"Over these {samples:,} samples, a bandit would have had {amount}, if the means are true."
    )


def _loss(verdict: DataVerdict) -> str:
    if verdict.is_rate:
        points = rounded_up(100 * verdict.within)
        return f"{points} percentage point{'' if points == '1' else 's'}"
    return f"{rounded_up(verdict.within)} per sample"


def risk(verdict: DataVerdict) -> str:
    if verdict.decided:
        return f"Choosing {verdict.leader} now loses nothing, with {confidence(verdict)}."
    if verdict.doubts:
        return ""
    if math.isinf(verdict.within):
        return f"There is too little to say what choosing {verdict.leader} now can lose."
    choosing = f"Choosing {verdict.leader} now loses at most {_loss(verdict)}"
    return f"{choosing}, with {confidence(verdict)}."


def outlook(verdict: DataVerdict) -> str:
    if verdict.decided or verdict.doubts:
        return ""
    thin = [arm.name for arm in verdict.arms if arm.thin]
    if thin:
        others = f" and {len(thin) - 1:,} more" if len(thin) > 1 else ""
        return f"There are too few different rows to judge {thin[0]}{others}."
    if verdict.more is None:
        return "While they stay level, no number of samples will decide it."
    means = "rates" if verdict.is_rate else "means"
    return f"About {rounded_up(verdict.more)} more samples would decide it, if the {means} hold."


def fixed_size(verdict: DataVerdict) -> str:
    """The usual test's reading, and why it can differ."""
    p = verdict.p_value
    if p is None:
        return ""
    value = "p < 0.0001" if p < 1e-4 else f"p = {rounded_up(p)}"
    reading = "significant" if p < verdict.delta else "not significant"
    pair = f" of {verdict.leader} against {verdict.runner_up}" if len(verdict.arms) > 2 else ""
    return f"A fixed-size test{pair} gives {value}: {reading} at {100 * verdict.delta:.6g}%."


WHY_THEY_DIFFER = (
    "That test allows one look, at a size fixed beforehand; this verdict holds however often you "
    "look, so the two can differ."
)
ASSUMED = "This assumes independent samples, and arms that do not change over time."


def why_approximate(verdict: DataVerdict) -> str:
    if verdict.guarantee == "proven" or math.isinf(verdict.within):
        return ""
    if verdict.is_rate:
        return "It is approximate because the groups are weighted."
    return "It is approximate because the file cannot show how large a reward may be."


def in_brief(verdict: DataVerdict) -> str:
    """What follows the flag, where there is one line."""
    if verdict.runner_up is None:
        return standing(verdict)
    if verdict.decided:
        return f"{verdict.leader} is the best, with {confidence(verdict)}."
    if verdict.doubts:
        return verdict.doubts[0]
    if verdict.tied or math.isinf(verdict.within):
        return standing(verdict)
    hedge = "" if verdict.guarantee == "proven" else " (approximate)"
    return f"{verdict.leader} leads; choosing it loses at most {_loss(verdict)}{hedge}."


def undecided(experiment: Subject) -> bool:
    """Whether its problem is a table whose data do not separate the arms."""
    verdict = verdict_of(experiment)
    return verdict is not None and not verdict.decided


def shown_guarantee(experiment: Subject, guarantee: str) -> str:
    """What is proven of a replay of the rows is not proven of the arms that they came from."""
    return SIMULATED if guarantee == "proven" and undecided(experiment) else guarantee


def exported_guarantee(experiment: Subject, guarantee: str) -> str:
    """For programs, which know only "proven", "heuristic" and "none"."""
    return "none" if shown_guarantee(experiment, guarantee) == SIMULATED else guarantee


def simulation_caveat(experiment: Subject) -> str:
    """What must go with any simulation of data that do not separate the arms."""
    verdict = verdict_of(experiment)
    if verdict is None or verdict.decided:
        return ""
    return (
        "the data do not decide which arm is best; the simulations take the file's means as "
        "exact, so their winners, guarantees and regrets are no evidence about the real arms"
    )
