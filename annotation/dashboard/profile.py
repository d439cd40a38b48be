"""How one person is doing, beside the rest of the team."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from math import sqrt
from statistics import mean
from typing import Any

from django.db.models import F, OuterRef, Q, Subquery

from annotation.crowd import identity
from annotation.dashboard import earnings, throughput, work
from annotation.dashboard.earnings import Account
from annotation.dashboard.throughput import Throughput
from annotation.dashboard.work import Work
from annotation.engine import tallies
from annotation.models import Assignment, Desk, Member, Rate, Response, Stage, Task
from annotation.review import reading
from modeling import agreement

RECENT = 50  # tasks handed to them in each stage, from which skips, pasting and agreement are read
SHOWN = 8
Z = 1.96


@dataclass(frozen=True)
class Accuracy:
    right: int
    asked: int

    @property
    def share(self) -> float:
        return self.right / self.asked

    @property
    def low(self) -> float:
        return max(self._wilson(-Z), 0)

    @property
    def high(self) -> float:
        return min(self._wilson(Z), 1)

    def _wilson(self, z: float) -> float:
        spread = sqrt(self.right * (1 - self.share) + z**2 / 4)
        return (self.right + z**2 / 2 + z * spread) / (self.asked + z**2)


@dataclass(frozen=True)
class InStage:
    desk: Desk
    work: Work
    team_pace: float | None
    accuracy: Accuracy | None
    removed: int
    # Of their recent tasks:
    recent: int
    skipped: int
    pasted: float | None
    agreement: float | None  # the share of other people's votes that match theirs
    team_agreement: float | None

    @property
    def pace_scale(self) -> float:
        """The end of an axis that has the team in its middle, unless they are slower still."""
        return max(2 * (self.team_pace or 0), self.work.pace or 0)


@dataclass(frozen=True)
class Submitted:
    task_id: int
    title: str
    stage: Stage
    check_id: int | None
    standing: str
    seconds: float | None
    at: datetime

    @property
    def is_check(self) -> bool:
        return self.check_id is not None


@dataclass(frozen=True)
class Profile:
    person: Member
    platform: str
    platform_id: str
    every_stage: list[Stage]
    stages: list[InStage]
    throughput: Throughput | None
    account: Account
    own_rates: list[Rate]
    submitted: list[Submitted]

    @property
    def last_at(self) -> datetime | None:
        return max(filter(None, (part.desk.last_at for part in self.stages)), default=None)

    @property
    def lines(self) -> list[tuple[Stage, earnings.Line]]:
        lines = self.account.lines
        return [(s, line) for s in self.every_stage for line in lines if line.stage_id == s.pk]


def of(person: Member) -> Profile:
    stages = {stage.pk: stage for stage in person.project.stages.all()}
    books = earnings.books(person.project, stages.values(), person)
    newest = _newest(person, stages.values())
    return Profile(
        person,
        *identity.platform_ids([person]).get(person.pk, ("", "")),
        every_stage=list(stages.values()),
        stages=_by_stage(person, stages, newest),
        throughput=throughput.measure(stages.values(), person),
        account=books.account(person.pk),
        own_rates=[rate for (pk, _), rate in books.rates.items() if pk == person.pk],
        submitted=_submitted(stages, newest),
    )


def _newest(person: Member, stages: Iterable[Stage]) -> list[int]:
    """Return their recent assignments' ids, in one query of a short index range for each stage."""
    own = Assignment.objects.filter(member=person).order_by("-pk").values("pk")
    ranges = (Q(pk__in=own.filter(stage=stage)[:RECENT]) for stage in stages)
    return list(Assignment.objects.filter(Q(*ranges, _connector=Q.OR)).values_list("pk", flat=True))


def _by_stage(person: Member, stages: dict[int, Stage], newest: list[int]) -> list[InStage]:
    works = work.at(Desk.objects.filter(stage__in=stages))
    topics, matches = tallies.by_topic(stages.values()), _matches(newest)
    removed = earnings.removed(stages.values(), person)
    handed = Assignment.objects.filter(pk__in=newest).exclude(state=Assignment.State.BARRED)
    recent = list(handed.only("stage", "state", "pasted"))
    found = []
    for desk in person.desks.order_by("stage__position"):
        desk.member, desk.stage, place = person, stages[desk.stage_id], (person.pk, desk.stage_id)
        own = [row for row in recent if row.stage_id == desk.stage_id]
        if place in works or own:
            found.append(
                InStage(
                    desk=desk,
                    work=works.get(place, Work()),
                    team_pace=work.typical_pace(work.in_stage(works, desk.stage_id).values()),
                    accuracy=_accuracy(desk),
                    removed=removed.get(place, 0),
                    recent=len(own),
                    skipped=sum(row.state == Assignment.State.SKIPPED for row in own),
                    pasted=_mean([row.pasted for row in own if row.pasted is not None]),
                    agreement=_mean(matches[desk.stage_id]),
                    team_agreement=agreement.observed(tallies.total(topics[place[1]].values())),
                )
            )
    return found


def _accuracy(desk: Desk) -> Accuracy | None:
    return Accuracy(desk.gold_right, desk.gold_asked) if desk.gold_asked else None


def _mean(values: list[float]) -> float | None:
    return mean(values) if values else None


def _matches(assignment_ids: list[int]) -> dict[int, list[float]]:
    """Return, by stage and for each row that they voted on, the share of others who agreed."""
    voted = Response.objects.filter(
        assignment__in=assignment_ids,
        assignment__state__in=(Assignment.State.COUNTED, Assignment.State.REMOVED),
        assignment__task__agreement__isnull=False,
        revision=F("assignment__revision"),
    )
    columns = ("assignment__stage", "assignment__state", "assignment__task__result", "data")
    found = defaultdict(list)
    for stage, state, result, answer in voted.values_list(*columns):
        own = int(state == Assignment.State.COUNTED)  # a removed vote is not among the task's
        for row, votes in result["votes"].items():
            if others := sum(votes.values()) - own:
                found[stage].append((votes.get(answer["labels"][row], 0) - own) / others)
    return found


def _submitted(stages: dict[int, Stage], assignment_ids: list[int]) -> list[Submitted]:
    newest = Response.objects.filter(assignment=OuterRef("pk"), revision=OuterRef("revision"))
    answered = Assignment.objects.filter(pk__in=assignment_ids, revision__gt=0).order_by("-pk")
    answered = answered.annotate(at=Subquery(newest.values("created_at")))
    columns = ("task", "task__title", "task__state", "stage", "state", "right", "asked", "seconds")
    return [
        Submitted(
            task_id=row.task,
            title=row.task__title,
            stage=stages[row.stage],
            check_id=row.task__as_check,
            standing=_standing(row),
            seconds=row.seconds,
            at=row.at,
        )
        for row in answered.values_list(*columns, "task__as_check", "at", named=True)[:SHOWN]
    ]


def _standing(row: Any) -> str:
    if row.task__state in (Task.State.GOLD, Task.State.PRACTICE):
        marks = f": {row.right} of {row.asked} right" if row.asked else ""
        return Task.State(row.task__state).label + marks
    return reading.STANDINGS.get(row.state, "")
