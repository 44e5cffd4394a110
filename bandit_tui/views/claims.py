"""A lesson's claims, each with the verdict of the run on screen."""

from functools import lru_cache
from typing import Any

from bandit_tui.experiments.claims import Claim
from bandit_tui.experiments.spec import Experiment
from bandit_tui.experiments.verdicts import FAILS, HOLDS, UNCLEAR, judge
from bandit_tui.views.numbers import compact, fixed, places
from bandit_tui.views.stage import Scene
from bandit_tui.views.text import Line, Span, cells

_SIGNS = {HOLDS: ("✓", "good"), FAILS: ("✗", "bad"), UNCLEAR: ("≈", "warn")}


def claim_lines(scene: Scene, width: int) -> list[Line]:
    """A verdict appears once playback ends."""
    experiment = scene.experiment
    if not experiment.claims:
        return []
    outcomes = [scene.outcomes[point.job] for point in experiment.points]
    if scene.position < 1 or not all(outcome.done for outcome in outcomes):
        return [[Span(" ? Claim: ", "muted"), Span(claim.text)] for claim in experiment.claims]
    records = tuple(outcome.record for outcome in outcomes)
    lines = [_line(claim, experiment, records) for claim in experiment.claims]
    return [line if cells(line) <= width else line[:-1] for line in lines]


@lru_cache(maxsize=4)
def _line(claim: Claim, experiment: Experiment, records: tuple[Any, ...]) -> Line:
    verdict, gap, margin = judge(claim, experiment, records)
    sign, style = _SIGNS.get(verdict, ("?", "muted"))
    percent = claim.measure == "optimal" or claim.explains
    gap, margin = (value * (100 if percent else 1) for value in (gap, margin))
    decimals = places(margin or gap / 100)
    size, error = (compact(v) if abs(gap) >= 1e4 else fixed(v, decimals) for v in (gap, margin))
    unit = "points" if percent else claim.measure
    allowed = f", near is {claim.within:g}" * (claim.direction == "near")
    evidence = f" (gap {size.lstrip('-')} ± {error} {unit}{allowed})" * (margin >= 0)
    return [
        Span(f" {sign} {verdict.capitalize()}: ", f"{style} bold"),
        Span(claim.text),
        Span(evidence, "muted"),
    ]
