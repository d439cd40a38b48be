"""Every task with all that was submitted for it, under pseudonyms, as JSON Lines."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

import orjson
from django.db.models import TextField
from django.db.models.functions import Cast
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation.models import Assignment, Project, Response, Task

MEDIA_TYPE = "application/jsonl"
ITEMS_A_QUERY = 100


def lines(project: Project, item_ids: Collection[int] | None = None) -> Iterator[bytes]:
    """Yield a line for each task of the project, or of these items, in flat memory."""
    stages = dict(project.stages.values_list("pk", "key"))
    for items in _item_batches(project, item_ids):
        responses = _responses(items)
        tasks = Task.objects.filter(item__in=items).order_by("item", "pk")
        for pk, item, stage, state, changed_basis, payload, result in tasks.values_list(
            "pk", "item", "stage", "state", "changed_basis", _raw("payload"), _raw("result")
        ):
            record = {
                "task": pk,
                "item": items[item],
                "stage": stages[stage],
                "state": state,
                "stale": bool(changed_basis),
                "payload": orjson.Fragment(payload),
                "result": orjson.Fragment(result or "null"),
                "responses": responses.get(pk, ()),
            }
            yield orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def blocks(project: Project) -> Iterator[bytes]:
    """Yield the same lines many at a time, since a web server makes a system call for each."""
    remaining = lines(project)
    while block := b"".join(islice(remaining, 200)):
        yield block


def download(project: Project) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{project.slug}-responses.jsonl")
    headers = {"Content-Disposition": disposition}
    return StreamingHttpResponse(blocks(project), MEDIA_TYPE, headers=headers)


def _raw(field: str) -> Cast:
    """Stored JSON goes out as it is: parsing it only to write it again is most of the cost."""
    return Cast(field, TextField())


def _item_batches(project: Project, only: Collection[int] | None) -> Iterator[dict[int, str]]:
    everything = project.items.order_by("pk").values_list("pk", flat=True)
    ids = list(everything) if only is None else sorted(only)
    for first in range(0, len(ids), ITEMS_A_QUERY):
        batch = project.items.filter(pk__in=ids[first : first + ITEMS_A_QUERY])
        yield dict(batch.values_list("pk", "key"))


def _responses(items: Collection[int]) -> dict[int, list[Any]]:
    rows = Response.objects.filter(assignment__task__item__in=items).order_by("pk")
    by_task = defaultdict(list)
    for task, task_state, pseudonym, is_model, state, newest, *own in rows.values_list(
        "assignment__task",
        "assignment__task__state",
        "assignment__member__pseudonym",
        "assignment__member__is_model",
        "assignment__state",
        "assignment__revision",
        "revision",
        _raw("data"),
        "created_at",
        "guidelines_version",
        "seconds",
        "pasted",
        "edited_by",
    ):
        revision, answer, time, guidelines_version, seconds, pasted, editor = own
        counts = state == Assignment.State.COUNTED and task_state != Task.State.RETIRED
        by_task[task].append(
            {
                "annotator": pseudonym,
                "revision": revision,
                "counted": counts and revision == newest,
                "submitted_at": time,
                "answer": orjson.Fragment(answer),
                "guidelines_version": guidelines_version,
                "seconds": seconds,
                "pasted": pasted,
                "edited_by_lead": editor is not None,
                "by_model": is_model and editor is None,
            }
        )
    return by_task
