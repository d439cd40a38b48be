"""Every change to a slot."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotation.engine import tallies
from annotation.models import Member, Slot, Stage, Task

State = Slot.State
UNFILLED = (State.FRESH, State.RETURNED, State.LEASED)


def lock_all(task: Task) -> list[Slot]:
    return list(Slot.objects.filter(task=task).select_for_update(no_key=True).order_by("pk"))


def is_free(slot: Slot) -> bool:
    """An expired lease stays with its holder only until somebody else wants the slot."""
    if slot.state == State.LEASED:
        return slot.expires_at is not None and slot.expires_at <= timezone.now()
    return slot.state in UNFILLED


def own_or_free(slots: list[Slot], member: Member) -> Slot | None:
    own = [slot for slot in slots if slot.member_id == member.pk]
    free = sorted(filter(is_free, slots), key=lambda slot: slot.state == State.LEASED)
    return next(iter(own or free), None)


def lease(slot: Slot, member: Member, stage: Stage) -> bool:
    """Take or renew a slot, provided that it is still as it was read."""
    unchanged = Slot.objects.filter(pk=slot.pk, state=slot.state, member=slot.member_id)
    expiry = timezone.now() + timedelta(minutes=stage.lease_minutes)
    return bool(unchanged.update(state=State.LEASED, member=member, expires_at=expiry))


def hold(task: Task, member: Member, stage: Stage) -> bool:
    """Renew a member's lease on a task. If it went to someone else, take another free slot."""
    slot = own_or_free(lock_all(task), member)
    return slot is not None and slot.state != State.FILLED and lease(slot, member, stage)


def fill(slot: Slot, member: Member, task: Task) -> None:
    if slot.state != State.FILLED:
        slot.state, slot.member, slot.expires_at = State.FILLED, member, None
        slot.save(update_fields=["state", "member", "expires_at"])
        tallies.count_response(task, +1)


def empty(task: Task, member_id: int, **becomes: Any) -> None:
    """Take a member's response out of its slot."""
    if task.slots.filter(member=member_id, state=State.FILLED).update(**becomes):
        tallies.count_response(task, -1)


def release(slots: QuerySet[Slot]) -> None:
    slots.filter(state=State.LEASED).update(state=State.RETURNED, member=None, expires_at=None)


def release_held_by(member: Member) -> None:
    """Give back the slots that a member holds in stages where they may no longer work."""
    stages = [stage for stage in member.project.stages.all() if not member.may_work_in(stage)]
    release(Slot.objects.filter(stage__in=stages, member=member))


def create_with(tasks: list[Task], stage: Stage) -> list[Task]:
    """Store new tasks, each with its slots."""
    tallies.count_new(tasks, places=stage.first_places)
    Task.objects.bulk_create(tasks, batch_size=200)
    Slot.objects.bulk_create(
        Slot(task=task, stage=stage) for task in tasks for _ in range(stage.first_places)
    )
    return tasks


def fit(task: Task, overlap: int) -> None:
    """Add or close unfilled slots to reach an overlap. Leased ones are the last to close."""
    live = [slot for slot in lock_all(task) if slot.state != State.CLOSED]
    Slot.objects.bulk_create(
        Slot(task=task, stage_id=task.stage_id, state=State.RETURNED)
        for _ in range(overlap - len(live))
    )
    unfilled = sorted((s for s in live if s.state in UNFILLED), key=lambda slot: slot.state)
    surplus = [slot.pk for slot in unfilled[: max(len(live) - overlap, 0)]]
    Slot.objects.filter(pk__in=surplus).update(state=State.CLOSED, member=None, expires_at=None)


def put_last(task: Task) -> None:
    """Move the slots that nobody holds to the end of the stage's queue."""
    waiting = [slot.pk for slot in lock_all(task) if slot.state in (State.FRESH, State.RETURNED)]
    Slot.objects.bulk_create(Slot(task=task, stage_id=task.stage_id) for _ in waiting)
    Slot.objects.filter(pk__in=waiting).delete()


def close(task: Task) -> None:
    fit(task, 0)
