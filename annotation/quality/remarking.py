"""Bringing stored marks in line with a changed key or pass mark."""

from django.db.models import Sum

from annotation.engine import advancing, checking
from annotation.models import Assignment, Check, Desk, Stage, Task


def mark_again(checks: list[Check]) -> None:
    """Mark the answers to checks of one stage as they now stand. Call it in a transaction."""
    if not checks:
        return
    stage = checks[0].stage
    # Those who hold one unanswered are locked too, so that no answer slips in under the old key.
    handed = Assignment.objects.filter(task__in=[check.task_id for check in checks])
    locked = stage.desks.filter(member__in=handed.values("member")).select_for_update(no_key=True)
    desks = {desk.member_id: desk for desk in locked.order_by("pk")}
    for check in checks:
        _mark_answers(check, desks)
    Desk.objects.bulk_update(desks.values(), ["gold_right", "gold_asked"], batch_size=200)
    if any(check.task.state == Task.State.PRACTICE for check in checks):
        reconsider_failures(stage)


def _mark_answers(check: Check, desks: dict[int, Desk]) -> None:
    task, marked = check.task, []
    task.as_check = check
    answered = advancing.newest_responses(task).filter(
        assignment__state=Assignment.State.CHECKED, assignment__member__in=desks
    )
    for response in answered.select_related("assignment"):
        assignment = response.assignment
        assignment.task = task
        checking.mark(desks[assignment.member_id], assignment, response.data)
        marked.append(assignment)
    Assignment.objects.bulk_update(marked, ["right", "asked"], batch_size=200)


def practice_marks(stage: Stage, members: list[int]) -> dict[int, tuple[int, int]]:
    """Return `checking.practice_marks` for many members at once, where they have any."""
    tasks = list(checking.in_use(stage, Task.State.PRACTICE).values_list("task", flat=True))
    marked = Assignment.objects.filter(task__in=tasks, member__in=members, asked__isnull=False)
    sums = marked.values_list("member").annotate(rights=Sum("right"), asks=Sum("asked"))
    return {member: (right, asked) for member, right, asked in sums}


def reconsider_failures(stage: Stage) -> None:
    """Let in whoever failed and no longer would. Nobody who has passed is turned out."""
    failed = stage.desks.filter(practice=Desk.Practice.FAILED)
    marks = practice_marks(stage, list(failed.values_list("member", flat=True)))
    passing = [m for m, (right, asked) in marks.items() if checking.passes(stage, right, asked)]
    failed.filter(member__in=passing).update(practice=Desk.Practice.PASSED)
    # Nothing that they answered is in use: they take whatever round there is, now or later.
    failed.exclude(member__in=marks).update(practice=Desk.Practice.DUE)
