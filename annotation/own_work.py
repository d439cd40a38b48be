"""What a person is told of their own work. None of it may tell a hidden check from a task."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Min, QuerySet

from annotation.engine import checking, handed, outlook
from annotation.models import Assignment, Desk, Member, Response, Stage, Task

State = Assignment.State


@dataclass(frozen=True)
class OwnStage:
    stage: Stage
    desk: Desk
    left: int
    idle: outlook.Idle | None
    sent_back: int
    owes_practice: bool


@dataclass(frozen=True)
class OwnTask:
    id: int
    title: str
    state: State
    has_draft: bool
    is_practice: bool
    comment: str | None


def stages(member: Member) -> list[OwnStage]:
    found = [s for s in member.project.stages.filter(is_closed=False) if member.is_admitted_to(s)]
    desks = {desk.stage_id: desk for desk in member.desks.all()}
    returned = member.assignments.filter(stage__in=found, state=State.SENT_BACK)
    sent_back = Counter(returned.values_list("stage", flat=True))
    return [_own_stage(member, s, desks.get(s.pk, Desk()), sent_back[s.pk]) for s in found]


def _own_stage(member: Member, stage: Stage, desk: Desk, sent_back: int) -> OwnStage:
    desk.member, desk.stage = member, stage
    left = outlook.tasks_left(member, stage)
    idle = None if left else outlook.why_idle(member, stage)
    return OwnStage(stage, desk, left, idle, sent_back, checking.owes_practice(desk))


def history(member: Member, stage: Stage) -> QuerySet[Assignment]:
    return handed.history(member, stage).defer("task__payload", "task__result").order_by("-pk")


def listed(assignment: Assignment, stage: Stage) -> OwnTask:
    return OwnTask(
        id=handed.number(assignment, stage),
        title=assignment.task.title,
        state=State(handed.shown_state(assignment)),
        has_draft=bool(assignment.draft),
        is_practice=assignment.task.state == Task.State.PRACTICE,
        comment=comment(assignment),
    )


def comment(assignment: Assignment) -> str | None:
    return assignment.comment if assignment.state == State.SENT_BACK else None


def guidelines_read(member: Member, stage: Stage) -> int:
    """Return the version that they last worked under, on any device, or 0 for a newcomer."""
    answered = handed.history(member, stage).filter(revision__gt=0).order_by("-pk")
    responses = Response.objects.filter(assignment__in=answered.values("pk")[:1])
    versions = responses.values_list("guidelines_version", flat=True)
    return max((version or 1 for version in versions), default=0)


def refuse_unmasked(member: Member, stage: Stage, number: int) -> None:
    """Trying out tasks' own ids would show which of a person's tasks are real.

    Such an id still serves for what was handed out before the stage's first hidden check.
    """
    if number > handed.MASK or not stage.hides_checks or member.is_lead:
        return
    checks = stage.checks.filter(task__state=Task.State.GOLD).values("task")
    first = Assignment.objects.filter(task__in=checks).aggregate(pk=Min("pk"))["pk"]
    if first and handed.find(member, stage, number).pk >= first:
        raise Assignment.DoesNotExist
