"""A uniform project of labelling tasks, like the peers'. Needs Django set up."""

import random
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation import projects
from annotation.accounts import links
from annotation.engine import tallies
from annotation.models import Assignment, Desk, Item, Response, Role, Slot, Stage, Task
from perf.peers import OVERLAP, WORDS
from perf.rows import Rows

TASKS_AN_ITEM = 10
TOPIC = "room"
FRESH, FILLED = Slot.State.FRESH.value, Slot.State.FILLED.value


def payloads(sentences: int) -> list[dict[str, Any]]:
    rng = random.Random(0)

    def side(first: int) -> list[dict[str, str]]:
        texts = [" ".join(rng.choices(WORDS, k=20))[:50] for _ in range(sentences)]
        return [
            {"id": str(first + i), "text": text, "source": "1/0-50", "words": text[:25]}
            for i, text in enumerate(texts)
        ]

    names = {"aspect": TOPIC, "entity": "Hotel A", "other_entity": "Hotel B"}
    sides = ({"sentences": side(0), "other_sentences": side(sentences)} for _ in range(997))
    return [names | both for both in sides]


def _outcome(stage: Stage, result: dict[str, Any] | None) -> dict[str, Any]:
    """Return the columns of a task that is open, or resolved with this result."""
    task = Task(stage=stage, state="resolved" if result else "open", result=result)
    return {
        "state": task.state,
        "result": result,
        "agreement": 1.0 if result else None,
        "tallied": tallies.share(task, places=OVERLAP),
    }


@transaction.atomic
def fill(slug: str, tasks: int, sentences: int, done: int, ahead: int, last_vote: bool) -> None:
    project = projects.create(name=slug, slug=slug, workflow="comparative", lead=links.owner())
    owner, stage = project.members.get().pk, project.stages.all()[0]
    users = [User.objects.create_user(f"{slug}-{number}") for number in range(1, OVERLAP)]
    others = [projects.add_member(project, user=user, role=Role.ANNOTATOR).pk for user in users]
    labels = {str(i): "common" for i in range(sentences)}
    result = {"labels": labels, "votes": {i: {"common": OVERLAP} for i in labels}}
    resolved, unresolved = _outcome(stage, result), _outcome(stage, None)
    desks = {member: Desk(member_id=member, stage=stage) for member in (owner, *others)}
    rows, screens = Rows(), payloads(sentences)
    for number in range(tasks):
        if number % TASKS_AN_ITEM == 0:
            item = rows.add(
                Item,
                project_id=project.pk,
                key=f"a{number}|b{number}",
                title=f"Pair {number}",
                state=Item.State.ACTIVE.value,
                stage_id=stage.pk,
            )
        task = rows.add(
            Task,
            stage_id=stage.pk,
            item_id=item,
            key=str(number),
            title=f"Task {number}",
            topic=TOPIC,
            payload=screens[number % len(screens)],
            **(resolved if number < done else unresolved),
        )
        members = [owner] * (number < done + ahead) + others * (number < done or last_vote)
        for member in members:
            place = {"task_id": task, "stage_id": stage.pk, "member_id": member}
            desks[member].cursor = rows.add(Slot, **place, state=FILLED)
            desks[member].done += 1
            assignment = rows.add(Assignment, **place, state="counted", revision=1)
            rows.add(Response, assignment_id=assignment, revision=1, data={"labels": labels})
        for _ in range(OVERLAP - len(members)):
            rows.add(Slot, task_id=task, stage_id=stage.pk, member_id=None, state=FRESH)
    rows.finish()
    _book(stage, list(desks.values()))
    shares = [resolved["tallied"]] * done + [unresolved["tallied"]] * (tasks - done)
    responses = {tallies.RESPONSES: sum(desk.done for desk in desks.values())}
    stage.tallies.create(topic=TOPIC, counts=tallies.total([*shares, responses]))


def _book(stage: Stage, desks: list[Desk]) -> None:
    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    for desk in Desk.objects.bulk_create(desks):
        stage.shifts.create(member_id=desk.member_id, hour=hour, done=desk.done)
