"""A lesson's claims with their verdicts, and the runs that would settle what is still open."""

import math
from functools import lru_cache
from typing import NamedTuple

from bandit_tui.experiments.lesson import Claim
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.verdicts import Judgement, Ruling
from bandit_tui.present.numbers import with_error
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.text import Line, Span, cells
from bandit_tui.views.view import ViewContext

_SIGNS = {
    Ruling.HOLDS: ("✓", "good"),
    Ruling.FAILS: ("✗", "bad"),
    Ruling.TOO_CLOSE: ("≈", "warn"),
    Ruling.UNKNOWABLE: ("?", "muted"),
}


class _Findings(NamedTuple):
    claims: list[Line]
    question: str
    runs: int | None


def claim_lines(
    context: ViewContext, width: int, key: str = "", edited: frozenset[Claim] = frozenset()
) -> list[Line]:
    """Verdicts appear once playback ends. `key` is the one that runs more, if there is one.

    `edited` are the claims that were made about other values, and so cannot fail here.
    """
    results = context.results() if context.position >= 1 else None
    if results is None:
        claims = context.experiment.claims
        return [[Span(" ? Claim: ", "muted"), Span(claim.text)] for claim in claims]
    findings = _findings(results, edited)
    lines = []
    for verdict, claim, doubt, gap in findings.claims:
        forms = [verdict, claim, doubt, gap], [verdict, claim, doubt]
        lines.append(next((form for form in forms if cells(form) <= width), [verdict, claim]))
    if findings.runs:
        how = f"Press {key} to run them." if key else f"Add --runs {findings.runs}."
        for question in (findings.question, "the closest open question", "it"):
            text = f" About {findings.runs:,} runs may settle {question}. "
            line = [Span(text, "warn"), Span(how, "accent", RunAction("settle"))]
            if cells(line) <= width:
                break
        lines.append(line)
    return lines


@lru_cache(maxsize=4)
def _findings(results: Results, edited: frozenset[Claim]) -> _Findings:
    pairs = zip(results.experiment.claims, results.judgements, strict=True)
    lines = [claim_line(claim, judgement, claim in edited) for claim, judgement in pairs]
    if question := results.next_question:
        return _Findings(lines, question.subject, question.runs)
    return _Findings(lines, "", None)


def claim_line(claim: Claim, judgement: Judgement, edited: bool) -> Line:
    sign, style = _SIGNS[judgement.verdict]
    verdict = judgement.verdict.capitalize()
    if edited and judgement.verdict == Ruling.FAILS:
        sign, style, verdict = "~", "muted", "Not after your edits"
    in_points = claim.measure == "optimal" or claim.explains
    scale, unit = (100, "points") if in_points else (1, claim.measure)
    evidence = ""
    if math.isfinite(judgement.margin):
        gap = with_error(scale * abs(judgement.difference), scale * judgement.se, digits=1)
        named = "; ± is 2 SE" if "±" in gap else ""
        allowed = f", near is {scale * claim.within:g}" if claim.direction == "near" else ""
        evidence = f" (gap {gap} {unit}{allowed}{named})"
    return [
        Span(f" {sign} {verdict}: ", f"{style} bold"),
        Span(claim.text),
        Span(judgement.why, style),
        Span(evidence, "muted"),
    ]
