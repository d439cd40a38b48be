"""Going through a project's tasks a stretch at a time, so that no answer is long in coming."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import orjson
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast

from annotation import task_types
from annotation.browsing.filters import Filters
from annotation.browsing.matching import Excerpt, Search, texts_in
from annotation.models import Assignment, Response, Stage, Task
from annotation.models.tasks import FLAGGED

# How many tasks are looked at: for a page that somebody waits for, and for each step after it.
GLANCE, STRETCH = 400, 5000
TASK_NUMBER = re.compile(r"#?([0-9]{1,18})")


@dataclass(frozen=True)
class Hit:
    task: Task  # with `counted`, its responses that count, and `is_flagged`
    excerpt: Excerpt


@dataclass(frozen=True)
class Scan:
    hits: list[Hit]
    cursor: int | None  # the last task looked at, unless none is left to look at


def scan(filters: Filters, *, after: int | None = None, limit: int, reach: int) -> Scan:
    """Return up to `limit` tasks that pass, from among the next `reach` that could."""
    ranges = (ids.filter(number__gt=after or 0)[: reach + 1] for ids in filters.candidates())
    ahead = sorted(pk for ids in ranges for pk in ids)
    named, search = _named(filters), Search.of(filters.q)
    tasks = filters.passing([pk for pk in ahead[:reach] if pk not in named])
    if search.terms:
        texts = _texts(tasks, filters.stages)
        found = [pk for pk in texts if search.matches(texts[pk])]
    else:
        texts, found = {}, list(tasks.values_list("pk", flat=True)[: limit + 1])
    found = named + found if after is None else found
    last_seen = ahead[reach - 1] if len(ahead) > reach else None
    cursor = found[limit] - 1 if len(found) > limit else last_seen
    shown = _shown().in_bulk(found[:limit])
    hits = [
        Hit(shown[pk], search.excerpt(texts[pk]) if pk in texts else []) for pk in found[:limit]
    ]
    return Scan(hits, cursor)


def _named(filters: Filters) -> list[int]:
    """Return the task whose number was typed, which comes first whatever its state."""
    number = TASK_NUMBER.fullmatch(filters.q)
    if not number:
        return []
    return list(filters.passing([int(number[1])], Task.State.values).values_list("pk", flat=True))


def _texts(tasks: QuerySet[Task], stages: list[Stage]) -> dict[int, list[str]]:
    """Return what each task shows, what people wrote for it, and what it is called."""
    columns = ("pk", "stage", "title", "item__title", "item__key", _raw("payload"))
    rows = list(tasks.values_list(*columns))
    writing = {stage.pk for stage in stages if task_types.of(stage).is_writing}
    written = _written([row[0] for row in rows], [row[0] for row in rows if row[1] in writing])
    return {
        pk: [*written[pk], *texts_in(orjson.loads(payload)), *filter(None, names)]
        for pk, _, *names, payload in rows
    }


def _written(task_ids: list[int], writing_ids: list[int]) -> dict[int, list[str]]:
    written = defaultdict(list)
    for task, note in Assignment.objects.filter(FLAGGED, task__in=task_ids).values_list(
        "task", "flag"
    ):
        written[task].append(note)
    # The 0 keeps the query from being left out where nothing was written.
    responses = Response.objects.filter(assignment__task__in=[0, *writing_ids]).order_by("-pk")
    for task, answer in responses.values_list("assignment__task", _raw("data")):
        written[task] += texts_in(orjson.loads(answer))
    return written


def _raw(column: str) -> Cast:
    """orjson reads JSON several times as fast as the field would."""
    return Cast(column, TextField())


def _shown() -> QuerySet[Any]:
    tasks = Task.objects.select_related("stage", "item").only(
        *("title", "topic", "state", "changed_basis", "agreement", "corrections"),
        *("stage__key", "stage__name", "stage__review_below", "item__title", "item__state"),
    )
    counted = Q(assignments__state__in=(Assignment.State.COUNTED, Assignment.State.CHECKED))
    return tasks.annotate(
        counted=Count("assignments", filter=counted),
        is_flagged=Exists(Assignment.objects.filter(FLAGGED, task=OuterRef("pk"))),
    )


def percent_seen(filters: Filters, cursor: int) -> int:
    """Estimate how far through the tasks a scan has got."""
    ids = Task.objects.filter(stage=OuterRef("pk")).values("pk")
    ends = Stage.objects.filter(pk__in=[stage.pk for stage in filters.stages]).values_list(
        Subquery(ids.order_by("pk")[:1]), Subquery(ids.order_by("-pk")[:1])
    )
    known = [pk for pair in ends for pk in pair if pk] or [0]
    return min(max(100 * (cursor - min(known)) // (max(known) - min(known) + 1), 0), 99)
