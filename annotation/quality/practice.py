"""A stage's practice round, and who gets past it."""

from django.db import transaction
from django.db.models import F

from annotation.engine import claiming
from annotation.models import Assignment, Desk, Member, Stage, Task
from annotation.review import log


@transaction.atomic
def let_pass(member: Member, stage: Stage, by: Member | None = None) -> None:
    stage.project.lock()
    desk = claiming.sit_down(member, stage)
    desk.practice = Desk.Practice.PASSED
    if desk.current and desk.current.state == Task.State.PRACTICE:
        desk.current = None
    claiming.save(desk)
    log.record(stage.project, by, f"{stage}: let pass the practice round", member=member)


@transaction.atomic
def let_retry(member: Member, stage: Stage, by: Member | None = None) -> None:
    """Hand them the round again, with empty screens. Their earlier answers stay as revisions."""
    stage.project.lock()
    desk = claiming.sit_down(member, stage)
    desk.practice = Desk.Practice.DUE
    claiming.save(desk)
    tasks = stage.checks.filter(task__state=Task.State.PRACTICE).values("task")
    member.assignments.filter(task__in=tasks, state=Assignment.State.CHECKED).update(
        state=Assignment.State.OPEN, right=None, asked=None, draft={}, version=F("version") + 1
    )
    log.record(stage.project, by, f"{stage}: let retry the practice round", member=member)
