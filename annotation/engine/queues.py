"""The tasks that wait on a lead. Each queue is read along one index, a few rows at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from annotation.engine import claiming, slots
from annotation.models import Assignment, Item, Member, Role, Slot, Stage, Task
from annotation.models.tasks import AWAITING, FLAGGED, PASSED_OVER, STALE, UNDECIDED, UNREVIEWED

State = Assignment.State
# With so many people beyond its overlap, a stage is not searched for stuck tasks.
AMPLE_PEOPLE = 30


@dataclass(frozen=True)
class Place:
    """Where a task stands in a queue. It still marks that spot once the task has left."""

    stage: int
    task: int
    agreement: float = 0

    @classmethod
    def of(cls, task: Task) -> "Place":
        return cls(task.stage_id, task.pk, task.agreement or 0)


@dataclass(frozen=True)
class Queue:
    key: str
    name: str
    explanation: str
    rows: Callable[[Sequence[Stage]], QuerySet[Any]]
    task_column: str = "pk"
    is_worst_first: bool = False
    needs_decision: bool = True

    def count(self, stages: Sequence[Stage], limit: int) -> int:
        return len(self._ids(self.rows(stages))[:limit])

    def tasks(self, stages: Sequence[Stage], limit: int, after: Place | None = None) -> list[Task]:
        """Return tasks stage by stage, the oldest or the worst first."""
        later = [stage for stage in stages if after is None or stage.pk > after.stage]
        wanted = Q(pk__in=self._ids(self.rows(later))[:limit])
        if after:
            rest = self.rows([stage for stage in stages if stage.pk == after.stage])
            wanted |= Q(pk__in=self._ids(rest.filter(self._beyond(after)))[:limit])
        found = Task.objects.select_related("stage", "item").filter(wanted)
        found = found.defer("payload", "result", "item__references", "item__extras")
        return sorted(found, key=attrgetter(*self._order("pk")))[:limit]

    def holds(self, task: Task) -> bool:
        return self.rows([task.stage]).filter(**{self.task_column: task.pk}).exists()

    def _order(self, task_column: str) -> list[str]:
        return ["stage_id", *(["agreement"] if self.is_worst_first else []), task_column]

    def _ids(self, rows: QuerySet[Any]) -> QuerySet[Any, int]:
        return rows.order_by(*self._order(self.task_column)).values_list(
            self.task_column, flat=True
        )

    def _beyond(self, place: Place) -> Q:
        newer = Q(**{f"{self.task_column}__gt": place.task})
        if not self.is_worst_first:
            return newer
        return Q(agreement__gte=place.agreement) & (Q(agreement__gt=place.agreement) | newer)


def _tasks(stages: Sequence[Stage], *conditions: Q | Exists) -> QuerySet[Task]:
    tasks = Task.objects.filter(*conditions, stage__in=[s.pk for s in stages if not s.is_closed])
    return tasks.exclude(item__state=Item.State.WITHDRAWN)


def short_of_people(stage: Stage) -> QuerySet[Task]:
    """Return the open tasks that too few may still do, since some are barred or were rejected."""
    return _stuck([stage])


def _stuck(stages: Sequence[Stage]) -> QuerySet[Task]:
    short = Q(pk=0)  # none
    for stage in stages:
        people = _people(stage, stage.overlap + AMPLE_PEOPLE)
        if len(people) < stage.overlap + AMPLE_PEOPLE:
            short |= Q(pk__in=_too_few(stage, people).values("pk"))
    return Task.objects.filter(short).exclude(item__state=Item.State.WITHDRAWN)


def _people(stage: Stage, limit: int) -> list[int]:
    members = Member.objects.filter(project=stage.project_id, is_active=True, stop_reason="")
    members = members.exclude(role=Role.RESEARCHER)
    if stage.is_for_writers:
        members = members.filter(is_writer=True)
    admitted = members.values_list("pk", "stage_ids")
    return [pk for pk, ids in admitted if ids is None or stage.pk in ids][:limit]


def _too_few(stage: Stage, people: list[int]) -> QuerySet[Task]:
    ruled_out = stage.assignments.filter(state__in=(State.REMOVED, State.BARRED))
    spent = Assignment.objects.filter(member__in=people, state__in=claiming.SETTLED)
    spent = spent.exclude(state=State.SENT_BACK)  # They have yet to fill their slot.
    unfilled = Slot.objects.filter(state__in=slots.UNFILLED)
    tasks = Task.objects.filter(state=Task.State.OPEN, pk__in=ruled_out.values("task"))
    return tasks.alias(wanted=_count(unfilled), spent=_count(spent)).filter(
        wanted__gt=len(people) - F("spent")
    )


def _count(rows: QuerySet[Any]) -> Subquery:
    counted = rows.filter(task=OuterRef("pk")).annotate(n=Func("pk", function="COUNT"))
    return Subquery(counted.values("n"), output_field=IntegerField())


def _disputed(stages: Sequence[Stage]) -> QuerySet[Task]:
    # The first bound is the one that the index can use.
    highest = Q(agreement__lt=max((stage.review_below for stage in stages), default=0) / 100)
    own = Q(pk__in=[])
    for stage in stages:
        own |= Q(stage=stage.pk, agreement__lt=stage.review_below / 100)
    return _tasks(stages, UNREVIEWED, highest, own)


def _flagged(stages: Sequence[Stage]) -> QuerySet[Assignment]:
    flags = Assignment.objects.filter(FLAGGED, stage__in=[stage.pk for stage in stages])
    # The stage lets the index of flags serve: a hidden check has hundreds of assignments.
    earlier = Assignment.objects.filter(
        FLAGGED, stage=OuterRef("stage"), task=OuterRef("task"), pk__lt=OuterRef("pk")
    )
    flags = flags.filter(~Exists(earlier)).exclude(task__state=Task.State.RETIRED)
    return flags.exclude(task__item__state=Item.State.WITHDRAWN)


def _skipped(stages: Sequence[Stage]) -> QuerySet[Task]:
    skips = Assignment.objects.filter(task=OuterRef("pk"), state=State.SKIPPED)
    return _tasks(stages, PASSED_OVER, Exists(skips))


_QUEUES = [
    Queue(
        "stuck",
        "Stuck",
        "Too few people are left who may do these. Invite more, or offer them again.",
        _stuck,
    ),
    Queue(
        "tied",
        "Ties",
        "The votes are even, so you decide.",
        lambda stages: _tasks(stages, Q(state=Task.State.TIED)),
    ),
    Queue(
        "stale",
        "Stale",
        "An earlier result changed after work on these began.",
        lambda stages: _tasks(stages, UNDECIDED),
    ),
    Queue("flagged", "Flags", "An annotator reported a problem.", _flagged, task_column="task_id"),
    Queue(
        "low_agreement",
        "Low agreement",
        "These have a result, but the voters differed. The worst come first.",
        _disputed,
        is_worst_first=True,
    ),
    Queue("skipped", "Skipped", "These are unfinished, and somebody passed them over.", _skipped),
    Queue(
        "waiting",
        "Waiting",
        "These rest on work that is being done again, and need nothing from you. "
        "One moves to Stale only if that work comes out differently.",
        lambda stages: _tasks(stages, STALE, AWAITING),
        needs_decision=False,
    ),
]
QUEUES = {queue.key: queue for queue in _QUEUES}
