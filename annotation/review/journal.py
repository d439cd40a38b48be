"""Noting what an action does to a task and its item, so that `reverting` can put it back."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import orjson
from django.db import transaction
from django.db.models import Count, Q

from annotation.engine import advancing
from annotation.models import Desk, Item, LogEntry, Seed, Slot, Task
from annotation.task_types.base import Json

Rows = dict[str, Json]  # by id
TASK_COLUMNS = ("state", "basis", "changed_basis", "decision", "corrections", "is_reviewed")
ASSIGNMENT_COLUMNS = ("state", "revision", "comment", "flag", "is_poor")


@contextmanager
def holding(task: Task) -> Iterator[Item | None]:
    """Lock a task, and the desks of those who have it, so that none of them submits meanwhile."""
    with transaction.atomic():
        desks = Desk.objects.filter(
            stage=task.stage_id, member__in=task.assignments.values("member")
        )
        list(desks.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        item = advancing.lock_task(task)
        task.refresh_from_db()
        yield item


@contextmanager
def step(entry: LogEntry, task: Task) -> Iterator[Item | None]:
    """Add what the body does to a task, and all that follows in its item, to an entry."""
    with holding(task) as item:
        tasks, assignments, seeds = task_rows(task), assignment_rows(task), seed_rows(task)
        yield item
        changes = {
            "tasks": _changed(tasks, task_rows(task)),
            "assignments": _changed_columns(assignments, assignment_rows(task)),
            "seeds": _changed(seeds, seed_rows(task)),
        }
        if any(changes.values()):
            was_withdrawn = {"was_withdrawn": advancing.is_withdrawn(item)}
            entry.steps.create(task=task, changes=changes | was_withdrawn)


def task_rows(task: Task) -> Rows:
    tasks = Task.objects.filter(Q(item=task.item_id) if task.item_id else Q(pk=task.pk))
    rows = _by_id(tasks.values("id", "result", *TASK_COLUMNS))
    counts = (
        Slot.objects.filter(task__in=tasks)
        .values_list("task")
        .annotate(
            places=Count("pk", filter=~Q(state=Slot.State.CLOSED)),
            filled=Count("pk", filter=Q(state=Slot.State.FILLED)),
        )
    )
    for row in rows.values():
        row |= {"result": digest(row["result"]), "places": 0, "filled": 0}
    for pk, places, filled in counts:
        rows[str(pk)] |= {"places": places, "filled": filled}
    return rows


def assignment_rows(task: Task) -> Rows:
    return _by_id(task.assignments.values("id", *ASSIGNMENT_COLUMNS))


def seed_rows(task: Task) -> Rows:
    """Return the seeds that have held each position of a product. A result can replace one."""
    rows: Rows = {}
    for seed in Seed.objects.filter(item=task.item_id).values() if task.item_id else []:
        rows.setdefault(str(seed["position"]), {"seeds": []})["seeds"].append(seed)
    return rows


def digest(result: Json | None) -> str:
    encoded = orjson.dumps(result, option=orjson.OPT_SORT_KEYS)
    return hashlib.blake2b(encoded, digest_size=8).hexdigest()


def _by_id(rows: Any) -> Rows:
    return {str(row.pop("id")): row for row in rows}


def _changed(before: Rows, after: Rows) -> dict[str, list[Json | None]]:
    return {pk: [before.get(pk), row] for pk, row in after.items() if row != before.get(pk)}


def _changed_columns(before: Rows, after: Rows) -> dict[str, Json]:
    """Keep no more than is needed, since flags and comments may name people."""
    return {
        pk: {name: [was, after[pk][name]] for name, was in row.items() if was != after[pk][name]}
        for pk, row in before.items()
        if row != after[pk]
    }
