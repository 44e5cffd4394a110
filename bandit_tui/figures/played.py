"""A slide after its run, as it is printed and exported. This module does not need matplotlib."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.verdicts import Ruling
from bandit_tui.figures.on_screen import OnScreen
from bandit_tui.work.outcome import Outcome


@dataclass(frozen=True)
class Played:
    """It has `results`, an `error`, or the `text` of a text slide, whose title may be empty."""

    source: str
    title: str
    results: Results | None = None
    outcomes: Mapping[Job, Outcome] = field(default_factory=dict)
    screen: OnScreen = field(default_factory=OnScreen)
    error: str = ""
    text: str | None = None


def rulings(slides: Iterable[Played]) -> list[Ruling]:
    """The verdict on every claim of every slide that ran."""
    finished = [slide.results for slide in slides if slide.results]
    return [judgement.verdict for results in finished for judgement in results.judgements]
