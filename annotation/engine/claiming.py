"""Handing a member their next task."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.engine import checking, slots
from annotation.models import Assignment, Check, Desk, Member, Project, Slot, Stage, Task

# A late response is not here: its author may have the task again and make it count.
SETTLED = [
    state
    for state in Assignment.State
    if state not in (Assignment.State.OPEN, Assignment.State.LATE)
]


def sit_down(member: Member, stage: Stage) -> Desk:
    """Return the member's desk, locked until the transaction ends."""
    desks = Desk.objects.select_for_update(no_key=True)
    desk, _ = desks.get_or_create(member=member, stage=stage)
    desk.member, desk.stage = member, stage
    desk.as_read = {field.attname: vars(desk)[field.attname] for field in Desk._meta.fields}
    return desk


def save(desk: Desk) -> None:
    """Write what has changed of a desk that `sit_down` returned."""
    changed = {name: now for name, was in desk.as_read.items() if (now := vars(desk)[name]) != was}
    if changed:
        Desk.objects.filter(pk=desk.pk).update(**changed)
        desk.as_read |= changed


@transaction.atomic
def claim(member: Member, stage: Stage) -> tuple[Desk, Assignment | None]:
    """Return the task that the member holds, or lease them a new one."""
    desk = sit_down(member, stage)
    held = desk.current
    if held and member.may_work_in(stage) and (held.is_check or slots.hold(held, member, stage)):
        return desk, _assign(desk, held)
    return desk, move_on(desk)


def move_on(desk: Desk) -> Assignment | None:
    """Hand a new task to a locked desk that holds none, and save the desk."""
    is_running = desk.member.project.state == Project.State.RUNNING
    task = _next_task(desk) if is_running and desk.member.may_work_in(desk.stage) else None
    desk.current = task
    save(desk)
    return _assign(desk, task) if task else None


def _next_task(desk: Desk) -> Task | None:
    if desk.has_sent_back and (task := _sent_back(desk)):
        return task
    if desk.tasks_allowed == 0:
        return None
    if checking.owes_practice(desk) and (task := checking.next_practice(desk)):
        return task
    if desk.practice == Desk.Practice.FAILED:
        return None
    # With no real work left, a check would only cost money.
    if checking.gold_is_due(desk) and _first_free(desk) and (task := checking.next_gold(desk)):
        return task
    slot = _lease_next(desk)
    return slot.task if slot else None


def _sent_back(desk: Desk) -> Task | None:
    own = desk.stage.slots.filter(state=Slot.State.LEASED, member=desk.member).order_by("pk")
    slot = own.select_for_update(skip_locked=True, no_key=True).first()
    desk.has_sent_back = slot is not None or own.exists()  # It may be locked just now.
    return slot.task if slot and slots.lease(slot, desk.member, desk.stage) else None


def eligible(member: Member, stage: Stage) -> QuerySet[Slot]:
    """Return the stage's slots in tasks that this member has neither answered nor skipped.

    Nobody is set to work on a stale task, nor on one whose item has gone back a stage.
    """
    settled = Assignment.objects.filter(task=OuterRef("task"), member=member, state__in=SETTLED)
    current = Task.objects.filter(pk=OuterRef("task"), changed_basis="", item__stage=stage)
    found = Slot.objects.filter(~Exists(settled), stage=stage)
    return found if stage.is_standalone else found.filter(Exists(current))


def _lease_next(desk: Desk) -> Slot | None:
    leap = checking.leap(desk)
    while slot := _first_free(desk, leap):
        if slots.lease(slot, desk.member, desk.stage):
            if slot.state == Slot.State.FRESH and not leap:
                desk.cursor = max(desk.cursor, slot.pk)
            return slot
    return None


def _first_free(desk: Desk, leap: int = 0) -> Slot | None:
    """Oldest first, so that items finish one by one and the next stage can begin."""
    queue = eligible(desk.member, desk.stage).order_by("state", "pk")
    queue = queue.select_for_update(skip_locked=True, no_key=True)
    given_back = Q(state=Slot.State.RETURNED) | Q(expires_at__lte=timezone.now())
    return (
        queue.filter(given_back, state__in=(Slot.State.RETURNED, Slot.State.LEASED)).first()
        or (_fresh_beyond(queue, desk.cursor + leap) if leap else None)
        or queue.filter(state=Slot.State.FRESH, pk__gt=desk.cursor).first()
        # The cursor is a shortcut: a slot behind it may have been locked or uncommitted then.
        or queue.filter(state=Slot.State.FRESH, pk__lte=desk.cursor).first()
    )


def _fresh_beyond(queue: QuerySet[Slot], place: int) -> Slot | None:
    """A check's original waits its turn, since whoever has done it cannot have the check."""
    is_original = Exists(Check.objects.filter(origin=OuterRef("task")))
    return queue.filter(~is_original, state=Slot.State.FRESH, pk__gt=place).first()


def _assign(desk: Desk, task: Task) -> Assignment:
    assignment = Assignment.objects.filter(task=task, member=desk.member).first() or (
        Assignment.objects.create(
            task=task,
            member=desk.member,
            stage=desk.stage,
            handed_at=timezone.now(),
            guidelines_version=desk.stage.guidelines_version,
        )
    )
    assignment.task = task
    return assignment
