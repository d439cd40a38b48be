"""Each stage's counts, kept up as its tasks change.

A change is a new row, so that nobody waits for a shared counter. Now and then they are summed.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Count, Q

from annotation import task_types
from annotation.models import Item, Slot, Stage, Tally, Task
from modeling import agreement

Counts = defaultdict[str, float]
# Besides these, counts have each task state, and the terms of modeling.agreement.kappa_terms.
TASKS, PLACES, RESPONSES = "tasks", "places", "responses"
FOLD_EVERY = 100
TASKS_A_QUERY = 500


def by_topic(stages: Collection[Stage]) -> dict[int, dict[str, Counts]]:
    """Return the counts of each stage's topics, by the stage's id."""
    found: dict[int, dict[str, Counts]] = {stage.pk: {} for stage in stages}
    rows = Tally.objects.filter(stage__in=found).values_list("stage", "topic", "counts")
    for (stage, topic), counts in _sums(rows).items():
        found[stage][topic] = counts
    return found


def total(parts: Iterable[Mapping[str, float]]) -> Counts:
    summed: Counts = defaultdict(int)
    for part in parts:
        for name, count in part.items():
            summed[name] += count
    return summed


def share(task: Task, *, places: int) -> dict[str, float]:
    """Return what a task in play adds to its stage's counts, but for its responses."""
    votes = task_types.of(task.stage).votes(task.result) if task.result else []
    return {TASKS: 1, str(task.state): 1, PLACES: places, **agreement.kappa_terms(votes)}


def count_response(task: Task, change: int) -> None:
    _record([(task.stage_id, task.topic, {RESPONSES: change})])


def count_new(tasks: list[Task], *, places: int) -> None:
    """Count tasks that are about to be saved for the first time."""
    _record([_change(task, share(task, places=places)) for task in tasks])


def restate(task: Task, *, places: int) -> None:
    """Count a locked task as it is about to be saved, `tallied` included."""
    _record([_change(task, share(task, places=places))])


def refresh(task_ids: list[int]) -> None:
    """Count locked tasks as they are stored."""
    counted = Task.objects.select_related("stage", "item").only(
        "stage__task_type", "item__state", "topic", "state", "result", "tallied"
    )
    counted = counted.annotate(
        places=Count("slots", filter=~Q(slots__state=Slot.State.CLOSED)),
        filled=Count("slots", filter=Q(slots__state=Slot.State.FILLED)),
    )
    for first in range(0, len(task_ids), TASKS_A_QUERY):
        tasks = list(counted.filter(pk__in=task_ids[first : first + TASKS_A_QUERY]))
        _record([_change(task, _stored_share(task)) for task in tasks])
        Task.objects.bulk_update(tasks, ["tallied"])


def _stored_share(task: Any) -> dict[str, float]:
    if task.state == Task.State.RETIRED or (task.item and task.item.state == Item.State.WITHDRAWN):
        return {RESPONSES: -task.filled}  # They were counted as they came in.
    return share(task, places=task.places)


def _change(task: Task, new: dict[str, float]) -> tuple[int, str, Counts]:
    old, task.tallied = task.tallied or {}, new
    return task.stage_id, task.topic, total([new, {name: -count for name, count in old.items()}])


def _sums(rows: Iterable[tuple[int, str, Mapping[str, float]]]) -> dict[tuple[int, str], Counts]:
    parts = defaultdict(list)
    for stage, topic, counts in rows:
        parts[stage, topic].append(counts)
    return {place: total(found) for place, found in parts.items()}


def _record(changes: list[tuple[int, str, Any]]) -> None:
    for (stage, topic), counts in _sums(changes).items():
        if changed := {name: count for name, count in counts.items() if count}:
            row = Tally.objects.create(stage_id=stage, topic=topic, counts=changed)
            if row.pk % FOLD_EVERY == 0:
                transaction.on_commit(_fold, robust=True)


@transaction.atomic
def _fold() -> None:
    """Replace the rows of the stages that changed lately by their sums."""
    lately = set(Tally.objects.order_by("-pk").values_list("stage", flat=True)[: 2 * FOLD_EVERY])
    free = Tally.objects.filter(stage__in=lately).select_for_update(skip_locked=True)
    rows = list(free.values_list("pk", "stage", "topic", "counts")[: 9 * FOLD_EVERY])
    Tally.objects.filter(pk__in=[row[0] for row in rows]).delete()
    Tally.objects.bulk_create(
        Tally(stage_id=stage, topic=topic, counts=counts)
        for (stage, topic), counts in _sums(row[1:] for row in rows).items()
    )
