"""What a result says when it is shown: the verdict on its data, its agents, and its claims."""

import math
from collections.abc import Sequence

from bandit_tui import data
from bandit_tui.data import ArmReading, DataVerdict, verdict_of
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.report import Fields
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.stats import Estimate
from bandit_tui.present.charts import Block, Sentence, Table
from bandit_tui.present.numbers import fixed, places, with_error
from bandit_tui.present.showing import Played
from bandit_tui.present.terms import title_of

MOST_ROWS = 60


def summary(results: Results) -> list[Block]:
    # Imported here, so that a script which shows no result does not load Rich.
    from bandit_tui.views.claims import claim_line
    from bandit_tui.views.leaderboard import verdict_words

    experiment = results.experiment
    blocks: list[Block] = []
    if experiment.notes.title:
        blocks.append(Sentence(experiment.notes.title, bold=True))
    if verdict := verdict_of(experiment):
        blocks += _data(verdict)
    settings = ", ".join(
        f"{key} {value}"
        for key, value in experiment.values_of("settings").items()
        if value is not None
    )
    blocks.append(Sentence(f"Simulated on {experiment.problem_label}; {settings}"))
    blocks += [Sentence(f"Note: {note}") for note in experiment.problem.caveats()]
    if caveat := data.words.simulation_caveat(experiment):
        blocks.append(Sentence(f"Note: {caveat}"))
    agents = results.agent_fields()
    for agent, report in zip(agents, results.reports, strict=True):
        if "guarantee" in agent:
            own = str(report.fields()["guarantee"])
            agent["guarantee"] = data.words.shown_guarantee(experiment, own)
        if standing := getattr(report, "standing", None):
            agent["verdict"] = verdict_words(standing)
    if (gain := experiment.kind.facts(experiment.problem).get("gain")) is not None:
        blocks.append(Sentence(f"The optimal gain is {gain:.4g} reward per step."))
    blocks += _agents(agents, _headings(experiment))
    for claim, judgement in zip(experiment.claims, results.judgements, strict=True):
        line = claim_line(claim, judgement, edited=False)
        blocks.append(Sentence("".join(span.text for span in line).strip()))
    if question := results.next_question:
        blocks.append(Sentence(f"About {question.runs:,} runs may settle {question.subject}."))
    return blocks


def deck_summary(title: str, slides: Sequence[Played]) -> list[Block]:
    blocks: list[Block] = [Sentence(title, bold=True)]
    for number, slide in enumerate(slides, 1):
        heading = Sentence(f"{number} of {len(slides)}: {slide.title}".removesuffix(": "), True)
        own: list[Block] = [Sentence(line) for line in (slide.text or "").expandtabs().splitlines()]
        if slide.results:
            own = summary(slide.results)[1 if slide.results.experiment.notes.title else 0 :]
        blocks += [Sentence(""), heading, *own]
    return blocks


def _data(verdict: DataVerdict) -> list[Block]:
    is_rate = verdict.is_rate
    best_first = verdict.best_first
    rows = [_arm_row(arm, is_rate) for arm in best_first[:MOST_ROWS]]
    sentences = [data.words.outlook(verdict), data.words.fixed_size(verdict)]
    if verdict.runner_up is not None:
        sentences[:0] = [data.words.measured(verdict), *verdict.doubts, data.words.risk(verdict)]
    if verdict.p_value is not None and not verdict.decided:
        sentences.append(data.words.WHY_THEY_DIFFER)
    if verdict.decided:
        sentences.append(data.words.ASSUMED)
    sentences += [data.words.why_approximate(verdict), data.words.bandit(verdict)]
    if len(best_first) > len(rows):
        sentences.append(f"The table has the best {len(rows)} of {len(best_first):,} arms.")
    return [
        Sentence(f"{data.words.flag(verdict)}: {data.words.standing(verdict)}", bold=True),
        Sentence(f"Read as {verdict.reading}."),
        Table(["Arm", "Samples", "Rate" if is_rate else "Mean", "Interval"], rows),
        *(Sentence(text) for text in sentences if text),
        Sentence(""),
    ]


def _arm_row(arm: ArmReading, is_rate: bool) -> list[str]:
    scale, unit = (100, "%") if is_rate else (1, "")
    decimals = places(scale * (arm.high - arm.low), 3)
    mean, low, high = (fixed(scale * at, decimals) + unit for at in (arm.mean, arm.low, arm.high))
    interval = f"{low} to {high}" if math.isfinite(arm.high - arm.low) else "unknown"
    return [arm.name, f"{arm.n:,}", mean, interval]


def _headings(experiment: Experiment) -> dict[str, str]:
    """By key of the JSON result. One that no agent has makes no column."""
    measures = [measure for measure in experiment.kind.measures if measure.is_exported]
    titles = {measure.key: title_of(measure, experiment.problem) for measure in measures}
    last = {"halted": "Halted", "failures": "Failures", "sweeps": "Sweeps", "verdict": "Verdict"}
    return {"guarantee": "Guarantee", **titles, **last}


def _agents(agents: Sequence[Fields], headings: dict[str, str]) -> list[Block]:
    shown = agents[:MOST_ROWS]
    columns = {"Agent": [str(agent["label"]) for agent in shown]}
    for key, heading in headings.items():
        cells = [_cell(agent, key) for agent in shown]
        if any(cells):
            columns[heading] = cells
    blocks: list[Block] = [Table(list(columns), list(zip(*columns.values(), strict=True)))]
    if len(agents) > len(shown):
        blocks.append(Sentence(f"These are {len(shown)} of {len(agents):,}; to_frame() has all."))
    if any("±" in cell for cells in list(columns.values())[1:] for cell in cells):
        blocks.append(Sentence("Numbers are means over the runs, ± two standard errors."))
    for agent in shown:
        notes = agent.get("notes")
        if isinstance(notes, list | tuple):
            blocks += [Sentence(f"{agent['label']}: {note}") for note in notes]
    return blocks


def _cell(agent: Fields, key: str) -> str:
    value, runs = agent.get(key), agent.get("runs")
    if key == "halted" and isinstance(runs, list):
        return f"{sum(run['halted'] for run in runs):,} of {len(runs):,}"
    if key == "failures" and isinstance(value, dict):
        return f"{value['failed']:,} of {value['runs']:,}"
    if key == "optimal" and isinstance(value, Estimate):
        return with_error(100 * value.mean, 100 * value.se) + "%"
    if isinstance(value, Estimate):
        return with_error(*value)
    return "" if value is None else str(value)
