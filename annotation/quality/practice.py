"""A stage's practice round, and who gets past it."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, QuerySet

from annotation.engine import claiming
from annotation.models import Assignment, Check, Desk, Member, Stage, Task
from annotation.quality import built_in, checks, remarking
from annotation.review import log


@dataclass(frozen=True)
class Standing:
    desk: Desk
    right: int = 0
    asked: int = 0


@transaction.atomic
def turn_on(stage: Stage, by: Member | None = None) -> None:
    """Put the built-in round in use. What a lead has changed in it before is kept."""
    stage.project.lock()
    exercises = built_in.exercises(stage)
    titles = [exercise.title for exercise in exercises]
    stored = tasks(stage).filter(origin=None, task__title__in=titles)
    known = set(stored.values_list("task__title", flat=True))
    restored = checks.switch(stage, stored, is_in_use=True)
    new = [exercise for exercise in exercises if exercise.title not in known]
    for exercise in new:
        checks.add(stage, checks.PRACTICE, **vars(exercise))
    if restored or new:
        log.record(stage.project, by, f"{stage}: turned on the built-in practice round.")


@transaction.atomic
def turn_off(stage: Stage, by: Member | None = None) -> None:
    if checks.switch(stage, tasks(stage), is_in_use=False):
        stage.desks.filter(current__state=Task.State.PRACTICE).update(current=None)
        log.record(stage.project, by, f"{stage}: turned off the practice round.")


def is_built_in_on(stage: Stage) -> bool:
    return tasks(stage).filter(origin=None, is_in_use=True).exists()


def tasks(stage: Stage) -> QuerySet[Check]:
    return stage.checks.filter(task__state=Task.State.PRACTICE)


def takers(stage: Stage) -> QuerySet[Desk]:
    """Return the desks of those who have begun the round, or were let past it."""
    desks = stage.desks.exclude(practice=Desk.Practice.DUE, practised=0)
    return desks.select_related("member__user")


def standings(stage: Stage, desks: list[Desk]) -> list[Standing]:
    marks = remarking.practice_marks(stage, [desk.member_id for desk in desks])
    return [Standing(desk, *marks.get(desk.member_id, ())) for desk in desks]


@transaction.atomic
def let_pass(member: Member, stage: Stage, by: Member | None = None) -> None:
    stage.project.lock()
    desk = claiming.sit_down(member, stage)
    desk.practice = Desk.Practice.PASSED
    if desk.current and desk.current.state == Task.State.PRACTICE:
        desk.current = None
    claiming.save(desk)
    log.record(stage.project, by, f"{stage}: let pass the practice round.", member=member)


@transaction.atomic
def let_retry(member: Member, stage: Stage, by: Member | None = None) -> None:
    """Hand them the round again, with empty screens. Their earlier answers stay as revisions."""
    stage.project.lock()
    desk = claiming.sit_down(member, stage)
    desk.practice = Desk.Practice.DUE
    claiming.save(desk)
    own = member.assignments.filter(task__in=tasks(stage).values("task"))
    own.filter(state=Assignment.State.CHECKED).update(
        state=Assignment.State.OPEN, right=None, asked=None, draft={}, version=F("version") + 1
    )
    log.record(stage.project, by, f"{stage}: let retry the practice round.", member=member)
