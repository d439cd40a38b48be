"""Choosing resolved tasks that would make good hidden checks."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation import task_types
from annotation.models import Assignment, Check, Item, Member, Response, Role, Stage, Task
from annotation.models.tasks import FLAGGED
from annotation.quality import checks
from annotation.review import log
from annotation.task_types.base import Json
from annotation.task_types.labelling import Labelling
from modeling.errors import InputError

MOST_AT_ONCE = 50
# Candidates are read in so many runs from across the stage, so that its size does not matter.
RUNS = 20
# A long task is seldom unanimous in every row. Its key holds only the rows that are.
LEAST_UNANIMOUS = 2 / 3


@dataclass(frozen=True)
class Candidate:
    task: Task
    merit: tuple[bool, bool, float]  # its labels are mixed; all rows are unanimous; how mixed


@transaction.atomic
def add_checks(stage: Stage, count: int, by: Member | None = None) -> list[Check]:
    """Make up to `count` hidden checks. There are fewer where too few tasks are fit for it."""
    stage.project.lock()
    stage.refresh_from_db(fields=["gold_size", "is_closed"])
    checks.refuse_more(stage, checks.GOLD)
    count = min(count, checks.LIMITS[checks.GOLD] - stage.gold_size)
    size = 3 * count + RUNS if task_types.of(stage).is_writing else 6 * count + 5 * RUNS
    tasks = _spread(stage, _candidates(stage, _sample(stage, size)), count)
    if not tasks:
        raise InputError(
            "No resolved task is fit for a check yet. Answer a task yourself, "
            "and make a check of your response on its page."
        )
    made = [checks.make(task, checks.GOLD) for task in tasks]
    log.record(stage.project, by, f"{stage}: made {checks.counted(len(made), checks.GOLD)}.")
    return made


def _sample(stage: Stage, size: int) -> set[int]:
    resolved = stage.tasks.filter(state=Task.State.RESOLVED).order_by("pk")
    ids = resolved.values_list("pk", flat=True)
    free = ids.filter(~Exists(Check.objects.filter(origin=OuterRef("pk"))))
    first = list(free[: size + 1])
    if len(first) <= size:
        return set(first)
    step = ((ids.last() or 0) - first[0]) / RUNS
    dice = random.Random(stage.gold_size)
    starts = [first[0] + int(step * (run + dice.random())) for run in range(RUNS)]
    return {pk for start in starts for pk in free.filter(pk__gte=start)[: size // RUNS + 1]}


def _candidates(stage: Stage, task_ids: set[int]) -> list[Candidate]:
    answers, by_lead = defaultdict(list), set()
    for task_id, role, answer in _counted(task_ids).values_list(
        "assignment__task", "assignment__member__role", "data"
    ):
        answers[task_id].append(answer)
        if role == Role.LEAD:
            by_lead.add(task_id)
    flagged = Assignment.objects.filter(FLAGGED, task=OuterRef("pk"))
    sound = Task.objects.filter(~Exists(flagged), pk__in=task_ids, changed_basis="")
    found = []
    for task in sound.exclude(item__state=Item.State.WITHDRAWN).order_by("pk"):
        task.stage = stage
        # One person's labels agree with nothing.
        is_vouched = len(answers[task.pk]) > 1 or task.pk in by_lead
        if merit := _merit(task, answers[task.pk], is_vouched=is_vouched):
            found.append(Candidate(task, merit))
    return found


def _counted(task_ids: set[int]) -> QuerySet[Response]:
    return Response.objects.filter(
        assignment__task__in=task_ids,
        assignment__state=Assignment.State.COUNTED,
        revision=F("assignment__revision"),
    )


def _merit(task: Task, answers: list[Json], *, is_vouched: bool) -> tuple[bool, bool, float] | None:
    kind, key = task_types.of(task.stage), checks.agreed_key(task, answers)
    if key is None:
        return None
    if not isinstance(kind, Labelling):
        return (True, True, len(key["models"])) if all(key["models"].values()) else None
    labels, rows = Counter(key["labels"].values()), len(kind.rows(task.payload))
    if not is_vouched or labels.total() < LEAST_UNANIMOUS * rows:
        return None
    return len(labels) > 1, labels.total() == rows, 1 - max(labels.values()) / labels.total()


def _spread(stage: Stage, candidates: list[Candidate], count: int) -> list[Task]:
    """Take mixed keys first, since one label throughout passes the others; then unused items."""
    items = stage.checks.exclude(origin__item=None).values_list("origin__item", flat=True)
    used: Counter[int | None] = Counter(items)
    chosen: list[Task] = []
    while candidates and len(chosen) < count:
        best = max(candidates, key=lambda c: (c.merit[0], -used[c.task.item_id], c.merit))
        candidates.remove(best)
        chosen.append(best.task)
        used[best.task.item_id] += 1
    return chosen
