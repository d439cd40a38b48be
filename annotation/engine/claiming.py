"""Handing a member their next task."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.engine import slots
from annotation.models import Assignment, Desk, Member, Slot, Stage, Task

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
    return desk


@transaction.atomic
def claim(member: Member, stage: Stage) -> tuple[Desk, Assignment | None]:
    """Return the task that the member holds, or lease them a new one."""
    desk = sit_down(member, stage)
    if desk.current and member.may_work_in(stage) and slots.hold(desk.current, member, stage):
        return desk, _assign(desk, desk.current)
    return desk, move_on(desk)


def move_on(desk: Desk) -> Assignment | None:
    """Lease a new task to a locked desk that holds none, and save the desk."""
    slot = _lease_next(desk) if desk.member.may_work_in(desk.stage) else None
    desk.current = slot.task if slot else None
    desk.save(update_fields=["current", "cursor", "done"])
    return _assign(desk, slot.task) if slot else None


def eligible(member: Member, stage: Stage) -> QuerySet[Slot]:
    """Return the stage's slots in tasks that this member has neither answered nor skipped.

    Nobody is set to work on a stale task, nor on one whose item has gone back a stage.
    """
    settled = Assignment.objects.filter(task=OuterRef("task"), member=member, state__in=SETTLED)
    current = Task.objects.filter(pk=OuterRef("task"), changed_basis="", item__stage=stage)
    found = Slot.objects.filter(~Exists(settled), stage=stage)
    return found if stage.is_standalone else found.filter(Exists(current))


def _lease_next(desk: Desk) -> Slot | None:
    while slot := _first_free(desk):
        if slots.lease(slot, desk.member, desk.stage):
            if slot.state == Slot.State.FRESH:
                desk.cursor = max(desk.cursor, slot.pk)
            return slot
    return None


def _first_free(desk: Desk) -> Slot | None:
    """Oldest first, so that items finish one by one and the next stage can begin."""
    queue = eligible(desk.member, desk.stage).order_by("state", "pk")
    queue = queue.select_for_update(skip_locked=True, no_key=True)
    given_back = Q(state=Slot.State.RETURNED) | Q(expires_at__lte=timezone.now())
    return (
        queue.filter(given_back, state__in=(Slot.State.RETURNED, Slot.State.LEASED)).first()
        or queue.filter(state=Slot.State.FRESH, pk__gt=desk.cursor).first()
        # The cursor is a shortcut: a slot behind it may have been locked or uncommitted then.
        or queue.filter(state=Slot.State.FRESH, pk__lte=desk.cursor).first()
    )


def _assign(desk: Desk, task: Task) -> Assignment:
    assignment = Assignment.objects.filter(task=task, member=desk.member).first() or (
        Assignment.objects.create(task=task, member=desk.member, stage=desk.stage)
    )
    assignment.task = task
    return assignment
