"""All that a lead's first page says."""

from dataclasses import dataclass

from django.db.models import Count, Q

from annotation import access
from annotation.dashboard import agreement, costs, earnings, forecast, progress, team, throughput
from annotation.engine import status
from annotation.models import Member, Project, Stage

NAMES_SHOWN = 3


@dataclass(frozen=True)
class Attention:
    review: dict[str, int]  # capped at status.COUNT_LIMIT
    stopped: int
    lacks_writer: bool

    @property
    def is_needed(self) -> bool:
        return any(self.review.values()) or bool(self.stopped) or self.lacks_writer


@dataclass(frozen=True)
class Overview:
    stages: list[Stage]
    funnel: progress.Funnel
    attention: Attention
    annotators: int
    working_now: int
    some_working: list[Member]
    throughput: throughput.Throughput | None
    time_left: forecast.TimeLeft
    agreement: list[agreement.StageAgreement]
    cost: costs.Cost

    @property
    def overlap(self) -> int:
        return max(step.stage.first_places for step in self.funnel.steps)

    @property
    def has_open_work(self) -> bool:
        return bool(self.funnel.items.active or self.funnel.open_studies)

    @property
    def is_starting(self) -> bool:
        """Until work is under way, and while too few people are there to finish a task."""
        items = self.funnel.items
        is_short = self.annotators < self.overlap and items.done < items.total
        return is_short or not self.throughput


def of(project: Project) -> Overview:
    stages = list(project.stages.all())
    funnel, books = progress.funnel(project, stages), earnings.books(project, stages)
    recent, working = throughput.measure(stages), team.working_now(project)
    people = project.members.filter(is_active=True).aggregate(
        annotators=Count("pk", filter=Q(role__in=access.ANNOTATORS)),
        stopped=Count("pk", filter=team.STOPPED),
        writers=Count("pk", filter=Q(is_writer=True)),
    )
    needs_writer = any(s.stage.is_for_writers and s.here + s.coming for s in funnel.steps)
    lacks_writer = needs_writer and not people["writers"]
    return Overview(
        stages=stages,
        funnel=funnel,
        attention=Attention(status.review_counts(project), people["stopped"], lacks_writer),
        annotators=people["annotators"],
        working_now=working.count(),
        some_working=list(working.order_by("pk")[:NAMES_SHOWN]),
        throughput=recent,
        time_left=forecast.time_left(project, funnel, books.works, recent),
        agreement=agreement.by_stage(funnel.steps),
        cost=costs.cost(project, books, funnel),
    )
