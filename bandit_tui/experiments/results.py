"""A finished experiment: its claims as judged, its open questions, and what is exported."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple

import numpy as np

from bandit_tui import __version__, data
from bandit_tui.components import FromFile
from bandit_tui.data import verdict_of
from bandit_tui.experiments.axes import describe
from bandit_tui.experiments.experiment import Experiment, Point
from bandit_tui.experiments.kind import A_co, K_co, P_co, R
from bandit_tui.experiments.lesson import Claim
from bandit_tui.experiments.margins import RunValues
from bandit_tui.experiments.report import Fields, Report, Row
from bandit_tui.experiments.serialize import FORMAT, to_table
from bandit_tui.experiments.stats import Estimate
from bandit_tui.experiments.verdicts import Judgement, Ruling, judge_everywhere, judge_shares


class Question(NamedTuple):
    """Something undecided, and about how many runs would decide it."""

    runs: int
    subject: str


@dataclass(frozen=True)
class Results(Generic[K_co, P_co, A_co, R]):
    experiment: Experiment[K_co, P_co, A_co]
    # One for each of the experiment's points.
    records: tuple[R, ...]

    @cached_property
    def reports(self) -> Sequence[Report]:
        return self.experiment.kind.reports(self.experiment, self.records)

    @cached_property
    def judgements(self) -> list[Judgement]:
        """One for each of the experiment's claims."""
        return [self._judge(claim) for claim in self.experiment.claims]

    def _judge(self, claim: Claim) -> Judgement:
        experiment = self.experiment
        places = {
            shared: {entry: list[RunValues]() for entry in claim.agents}
            for shared in experiment.places
        }
        for point, record in zip(experiment.points, self.records, strict=True):
            if point.entry in claim.agents:
                kind, problem = experiment.places[point.at]
                values = kind.claimed_values(claim, problem, point.job.agent, record)
                if values is None:
                    return Judgement(Ruling.UNKNOWABLE, where=describe(point.at))
                places[point.at][point.entry].append(values)
        if not claim.explains:
            sides = {
                describe(shared): [settings[entry] for entry in claim.agents]
                for shared, settings in places.items()
            }
            return judge_everywhere(claim, sides)
        own = places[()][claim.agents[0]]
        down, across = experiment.axes_of(claim.agents[0])
        width = len(across.values)
        rows = [own[start : start + width] for start in range(0, len(own), width)]
        columns = [own[start::width] for start in range(width)]
        return judge_shares(claim, rows if claim.explains == down.key else columns)

    @cached_property
    def next_question(self) -> Question | None:
        """Of the claims and rankings still open, the one that the fewest runs would settle."""
        experiment, questions = self.experiment, []
        if "runs" in experiment.lists_of("settings"):
            return None
        for number, judgement in enumerate(self.judgements, 1):
            if runs := judgement.runs_to_settle:
                subject = f"claim {number}" if len(experiment.claims) > 1 else "the claim"
                questions.append(Question(runs, subject))
        ranking = experiment.kind.ranking(experiment, self.records)
        points = experiment.points
        leaders = {points[i].at: points[i].label for i in ranking if ranking[i].leader}
        for index, standing in ranking.items():
            if not standing.leader and (runs := standing.runs_to_settle):
                point = points[index]
                subject = f"{leaders[point.at]} against {point.label}"
                # Where the sign test has decided, only the means are still open.
                questions.append(Question(runs, "the gap in means" if standing.tally else subject))
        most = experiment.kind.params["runs"].high
        return min((q for q in questions if q.runs <= most), key=lambda q: q.runs, default=None)

    @cached_property
    def estimates(self) -> list[dict[str, Estimate]]:
        """For each point, the measures that are exported, by key."""
        estimates = []
        for point, record in zip(self.experiment.points, self.records, strict=True):
            job = point.job
            exported = [measure for measure in job.kind.measures_for(job) if measure.is_exported]
            found = {measure.key: measure.read(job, record, None) for measure in exported}
            estimates.append({key: Estimate(r.mean, r.se) for key, r in found.items() if r})
        return estimates

    def agent_fields(self) -> list[Fields]:
        agents = []
        parts = zip(self.experiment.points, self.reports, self.estimates, strict=True)
        for point, report, estimates in parts:
            agent, own = point.job.agent, self._qualified(report.fields())
            fields: Fields = {"label": point.label, "type": agent.name, "params": agent.values()}
            fields |= self._place_fields(point)
            fields |= {key: value for key, value in estimates.items() if key not in own}
            agents.append(fields | own)
        return agents

    def _qualified(self, fields: Fields) -> Fields:
        if "guarantee" not in fields:
            return fields
        return fields | {
            "guarantee": data.words.exported_guarantee(self.experiment, str(fields["guarantee"]))
        }

    def _place_fields(self, point: Point) -> Fields:
        fields: Fields = {"at": dict(point.at)} | point.job.kind.facts(point.job.problem)
        settings = point.job.kind.values()
        if following := sorted(self.experiment.following):
            fields["fitted"] = {key: settings.get(key) for key in following}
        if point.at and (names := point.job.problem.names()) != self.experiment.problem.names():
            fields["names"] = names
        return fields

    def claim_fields(self) -> list[Fields]:
        pairs = zip(self.experiment.claims, self.judgements, strict=True)
        return [{"text": claim.text} | judgement.fields() for claim, judgement in pairs]

    def to_json(self) -> Fields:
        """The whole result, in plain lists and dicts."""
        problem = self.experiment.problem
        fields: Fields = {"format": FORMAT, "version": __version__}
        fields["experiment"] = to_table(self.experiment)
        if isinstance(problem, FromFile):
            fields["checksum"] = problem.checksum
        if verdict := verdict_of(self.experiment):
            fields["data"] = verdict.fields()
        first, *others = (kind.facts(place) for kind, place in self.experiment.places.values())
        # A fact that differs along an axis stands only with each point.
        for key, value in first.items():
            fields[key] = value if all(other.get(key) == value for other in others) else None
        fields["agents"] = self.agent_fields()
        notes = [
            note for place in self.experiment.places.values() for note in place.problem.caveats()
        ]
        if caveat := data.words.simulation_caveat(self.experiment):
            notes.append(caveat)
        fields["notes"], fields["names"] = list(dict.fromkeys(notes)), problem.names()
        fields["claims"] = self.claim_fields()
        return {key: strict(value) for key, value in fields.items()}

    def csv_rows(self) -> Iterator[Row]:
        pairs = list(zip(self.experiment.points, self.reports, strict=True))
        own_axes = [axis for axis in self.experiment.axes if isinstance(axis.owner, int)]
        taken = {"agent", "type", *(axis.key for axis in own_axes)}
        if self.experiment.shared_axes:
            taken.update(key for _, report in pairs for key in next(report.csv_rows(), {}))
        for (point, report), estimates in zip(pairs, self.estimates, strict=True):
            place: Row = {f"at_{key}" if key in taken else key: value for key, value in point.at}
            if not self.experiment.kind.takes_axes:
                # A sweep's own rows hold every parameter already.
                place |= dict(point.setting[: len(point.setting) - len(point.at)])
            for row in report.csv_rows():
                for key in [key for key in estimates if key not in row]:
                    row[key], row[f"{key}_se"] = estimates[key]
                values = {key: strict(value) for key, value in self._qualified(row).items()}
                yield {"agent": point.label, "type": point.job.agent.name} | place | values


def strict(value: object) -> object:
    """`value` in plain lists and dicts, with None for a number that is not finite."""
    if isinstance(value, Estimate):
        value = value._asdict()
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind != "f" or np.isfinite(value).all():
            return value.tolist()
        value = value.tolist()
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
