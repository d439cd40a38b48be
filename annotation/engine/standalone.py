"""Stages outside the workflow, such as a study's. Their tasks are given, and belong to no item."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction

from annotation.engine import slots, tallies
from annotation.models import Assignment, Slot, Stage, Task
from annotation.task_types.base import Json


@dataclass(frozen=True)
class Request:
    payload: Json
    barred: Collection[int] = ()  # members who must never be handed it


def add_tasks(stage: Stage, requests: list[Request]) -> list[Task]:
    tasks = [
        Task(stage=stage, key=str(n), title=f"Task {n}", payload=request.payload)
        for n, request in enumerate(requests, start=1)
    ]
    slots.create_with(tasks, stage)
    Assignment.objects.bulk_create(
        Assignment(task=task, stage=stage, member_id=member, state=Assignment.State.BARRED)
        for task, request in zip(tasks, requests, strict=True)
        for member in request.barred
    )
    return tasks


@transaction.atomic
def close(stage: Stage) -> None:
    """Hand out no more, and take no revisions. Work that is under way is kept, uncounted."""
    stage.is_closed = True
    stage.save(update_fields=["is_closed"])
    unresolved = stage.tasks.filter(state=Task.State.OPEN)
    task_ids = list(unresolved.select_for_update(no_key=True).values_list("pk", flat=True))
    unfilled = stage.slots.filter(state__in=slots.UNFILLED)
    unfilled.update(state=Slot.State.CLOSED, member=None, expires_at=None)
    unresolved.update(state=Task.State.RESOLVED)
    tallies.refresh(task_ids)
