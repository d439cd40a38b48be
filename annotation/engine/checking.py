"""Handing out practice tasks and hidden checks, and marking the answers to them."""

import random

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet, Sum

from annotation import task_types
from annotation.models import Assignment, Check, Desk, Member, Stage, Task
from annotation.task_types.base import Json, Mark

# A newcomer's first check comes within so many tasks, whatever the rate.
FIRST_CHECK_WITHIN = 4
# About ten items' worth of slots, and how often the oldest is taken all the same.
LONGEST_LEAP, OLDEST_SHARE = 300, 0.2


def in_use(stage: Stage, kind: Task.State) -> QuerySet[Check]:
    return Check.objects.filter(stage=stage, is_in_use=True, task__state=kind)


def owes_practice(desk: Desk) -> bool:
    is_due = desk.practice == Desk.Practice.DUE
    return bool(desk.stage.practice_size) and is_due and not desk.member.is_lead


def practice_left(member: Member, stage: Stage) -> QuerySet[Check]:
    answered = member.assignments.filter(task=OuterRef("task"), state=Assignment.State.CHECKED)
    return in_use(stage, Task.State.PRACTICE).filter(~Exists(answered)).order_by("pk")


def practice_marks(member: Member, stage: Stage) -> tuple[int, int]:
    """Return how many of their practice answers were right, and how many they gave."""
    tasks = in_use(stage, Task.State.PRACTICE).values("task")
    sums = member.assignments.filter(task__in=tasks).aggregate(
        rights=Sum("right", default=0), asks=Sum("asked", default=0)
    )
    return sums["rights"], sums["asks"]


def passes(stage: Stage, right: int, asked: int) -> bool:
    return 100 * right >= stage.pass_percent * asked


def next_practice(desk: Desk) -> Task | None:
    """Return a locked desk's next practice task. With none left, it has passed or failed."""
    if check := practice_left(desk.member, desk.stage).select_related("task").first():
        return check.task
    has_passed = passes(desk.stage, *practice_marks(desk.member, desk.stage))
    desk.practice = Desk.Practice.PASSED if has_passed else Desk.Practice.FAILED
    return None


def gold_is_due(desk: Desk) -> bool:
    if not desk.stage.hides_checks or desk.member.is_lead:
        return False
    if desk.next_check is None:
        desk.next_check = desk.done + min(_gap(desk), _dice(desk).randint(0, FIRST_CHECK_WITHIN))
    return desk.done >= desk.next_check


def next_gold(desk: Desk) -> Task | None:
    """Draw a check that a locked desk's member has seen neither as a check nor as a task."""
    desk.next_check = desk.done + 1 + _gap(desk)
    seen = (desk.member.assignments.filter(task=OuterRef(name)) for name in ("task", "origin"))
    unseen = in_use(desk.stage, Task.State.GOLD).filter(*(~Exists(rows) for rows in seen))
    tasks = list(unseen.order_by("pk").values_list("task", flat=True))
    return Task.objects.get(pk=_dice(desk).choice(tasks)) if tasks else None


def leap(desk: Desk) -> int:
    """Draw how far down the queue to look for a task.

    In a run of tasks on one item, a check on another would stand out. So items are mixed.
    """
    if not desk.stage.hides_checks or desk.stage.is_standalone or desk.member.is_lead:
        return 0
    dice = _dice(desk, "leap")
    return 0 if dice.random() < OLDEST_SHARE else dice.randint(1, LONGEST_LEAP)


def marks(task: Task, stage: Stage, answer: Json) -> list[Mark]:
    return task_types.of(stage).mark(task.payload, task.as_check.key, answer)


def mark(desk: Desk, assignment: Assignment, answer: Json) -> None:
    """Mark an answer to a check, or mark it again. The caller saves the desk and the assignment."""
    task = assignment.task
    found = marks(task, desk.stage, answer) if task.as_check.is_in_use else []
    right, asked = sum(mark.is_right for mark in found), len(found)
    if task.state == Task.State.GOLD:
        desk.gold_right += right - (assignment.right or 0)
        desk.gold_asked += asked - (assignment.asked or 0)
    assignment.right, assignment.asked = (right, asked) if asked else (None, None)


def _gap(desk: Desk) -> int:
    """Draw how many tasks lie between two checks, so that counting does not find the next."""
    mean = 100 / desk.stage.gold_percent - 1
    dice = _dice(desk)
    return int(dice.uniform(0, 2 * mean) + dice.random())


def _dice(desk: Desk, use: str = "") -> random.Random:
    place = f"{desk.member.pseudonym}:{desk.stage.key}:{desk.done}{use}"
    return random.Random(f"{settings.SECRET_KEY}:{place}")
