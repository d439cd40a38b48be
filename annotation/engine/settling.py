"""The steps that a lead's actions share: moving responses in and out of slots, and what follows."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation.engine import advancing, slots
from annotation.models import Assignment, Desk, Item, Slot, Task
from modeling.errors import InputError

State = Assignment.State
TIME_TO_MEND = timedelta(days=2)


def is_in_play(task: Task, item: Item | None) -> bool:
    is_idle = task.state == Task.State.RETIRED or task.is_check
    return not (is_idle or advancing.is_withdrawn(item) or task.stage.is_closed)


@contextmanager
def locked(task: Task) -> Iterator[Item | None]:
    with transaction.atomic():
        item = advancing.lock_task(task)
        task.refresh_from_db()
        if not is_in_play(task, item):
            raise InputError("This task is no longer part of the project's work.")
        yield item


def places(task: Task) -> int:
    return task.slots.exclude(state=Slot.State.CLOSED).count()


def count(assignment: Assignment, task: Task, slot: Slot) -> None:
    slots.fill(slot, assignment.member, task)
    task.assignments.filter(pk=assignment.pk).update(state=State.COUNTED)


def vacate(task: Task, member_id: int, *, closes: bool = False) -> None:
    """Free the slot that a member has filled or holds."""
    state = Slot.State.CLOSED if closes else Slot.State.RETURNED
    slots.empty(task, member_id, state=state, member=None)
    slots.release(task.slots.filter(member=member_id))
    Desk.objects.filter(member=member_id, stage=task.stage_id, current=task).update(current=None)


def hand_back(task: Task, assignment: Assignment) -> None:
    """Keep a slot for the author of a response that was sent back, if there is one to keep."""
    if slot := slots.own_or_free(slots.lock_all(task), assignment.member):
        slot.state, slot.member = Slot.State.LEASED, assignment.member
        slot.expires_at = timezone.now() + TIME_TO_MEND
        slot.save(update_fields=["state", "member", "expires_at"])
        assignment.member.desks.filter(stage=task.stage_id).update(has_sent_back=True)


def count_late_work(task: Task, *, but: Collection[int] = ()) -> None:
    """Work that found no slot takes one that has come free, before anyone new is asked."""
    late = task.assignments.filter(state=State.LATE).exclude(pk__in=but).select_related("member")
    for assignment in late.order_by("pk"):
        slot = slots.own_or_free(slots.lock_all(task), assignment.member)
        if slot and assignment.member.may_work_in(task.stage):
            count(assignment, task, slot)


def refit(item: Item | None, task: Task, overlap: int) -> None:
    slots.fit(task, overlap)
    count_late_work(task)
    settle(item, task)


def settle(item: Item | None, task: Task, *, by_lead: bool = False) -> None:
    """Resolve a task whose slots have changed, or open it again."""
    if advancing.is_withdrawn(item) or task.slots.filter(state__in=slots.UNFILLED).exists():
        advancing.reopen(item, task)
    else:
        advancing.resolve(item, task.pk, by_lead=by_lead)
