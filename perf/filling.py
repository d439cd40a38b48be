"""Writing the rows that months of annotation would leave, in seconds. Needs Django set up."""

import json
import random
from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Max, Model
from django.utils import timezone

from annotation import projects
from annotation.accounts import links
from annotation.models import Assignment, Desk, Item, Response, Role, Slot, Task
from perf.peers import OVERLAP, WORDS

TASKS_AN_ITEM = 10
ROWS_A_WRITE = 50_000
FRESH, FILLED = Slot.State.FRESH.value, Slot.State.FILLED.value


class Rows:
    """Buffered inserts with ids known in advance."""

    def __init__(self) -> None:
        self.waiting: dict[tuple[str, tuple[str, ...]], list[tuple[Any, ...]]] = defaultdict(list)
        self.last_ids: dict[type[Model], int] = {}

    def add(self, model: type[Model], **values: Any) -> int:
        if model not in self.last_ids:
            self.last_ids[model] = model._default_manager.aggregate(last=Max("pk"))["last"] or 0
        self.last_ids[model] += 1
        rows = self.waiting[model._meta.db_table, ("id", *values)]
        rows.append((self.last_ids[model], *values.values()))
        if len(rows) == ROWS_A_WRITE:
            self.flush()
        return self.last_ids[model]

    def flush(self) -> None:
        with connection.cursor() as cursor:
            for (table, columns), rows in self.waiting.items():
                names, marks = '", "'.join(columns), ", ".join(["%s"] * len(columns))
                cursor.executemany(f'INSERT INTO {table} ("{names}") VALUES ({marks})', rows)
        self.waiting.clear()


def payloads(sentences: int) -> list[str]:
    rng = random.Random(0)

    def side(first: int) -> list[dict[str, str]]:
        texts = [" ".join(rng.choices(WORDS, k=20))[:50] for _ in range(sentences)]
        return [
            {"id": str(first + i), "text": text, "source": "1/0-50", "words": text[:25]}
            for i, text in enumerate(texts)
        ]

    names = {"aspect": "room", "entity": "Hotel A", "other_entity": "Hotel B"}
    sides = ({"sentences": side(0), "other_sentences": side(sentences)} for _ in range(997))
    return [json.dumps(names | both) for both in sides]


@transaction.atomic
def fill(slug: str, tasks: int, sentences: int, done: int, ahead: int, last_vote: bool) -> None:
    project = projects.create(name=slug, slug=slug, workflow="comparative", lead=links.owner())
    owner, stage = project.members.get().pk, project.stages.all()[0].pk
    users = [User.objects.create_user(f"{slug}-{number}") for number in range(1, OVERLAP)]
    others = [projects.add_member(project, user=user, role=Role.ANNOTATOR).pk for user in users]
    labels = {str(i): "common" for i in range(sentences)}
    answer = json.dumps({"labels": labels})
    result = json.dumps({"labels": labels, "votes": {i: {"common": OVERLAP} for i in labels}})
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    rows, screens, cursor = Rows(), payloads(sentences), 0
    for number in range(tasks):
        if number % TASKS_AN_ITEM == 0:
            item = rows.add(
                Item,
                project_id=project.pk,
                key=f"a{number}|b{number}",
                title=f"Pair {number}",
                state=Item.State.ACTIVE.value,
                stage_id=stage,
                is_imported=False,
            )
        task = rows.add(
            Task,
            stage_id=stage,
            item_id=item,
            key=str(number),
            title=f"Task {number}",
            payload=screens[number % len(screens)],
            basis="",
            changed_basis="",
            state="resolved" if number < done else "open",
            result=result if number < done else None,
        )
        members = [owner] * (number < done + ahead) + others * (number < done or last_vote)
        for member in members:
            place = {"task_id": task, "stage_id": stage, "member_id": member}
            slot = rows.add(Slot, **place, state=FILLED)
            cursor = slot if member == owner else cursor
            assignment = rows.add(Assignment, **place, state="counted", revision=1, flag="")
            stored = {"revision": 1, "data": answer, "request_id": "", "created_at": now}
            rows.add(Response, assignment_id=assignment, **stored)
        for _ in range(OVERLAP - len(members)):
            rows.add(Slot, task_id=task, stage_id=stage, member_id=None, state=FRESH)
    rows.flush()
    Desk.objects.create(member_id=owner, stage_id=stage, cursor=cursor, done=done + ahead)
