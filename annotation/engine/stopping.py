"""Stopping a member whose work is poor, and what a lead can do about it afterwards."""

from django.db import transaction
from django.db.models import Max

from annotation import task_types
from annotation.engine import rules, slots, steering
from annotation.models import Assignment, Desk, Member, Stage, Task
from jobs.models import Job
from jobs.queue import enqueue
from modeling.progress import Progress, silent

REOPEN = "annotation.reopen"


def check(desk: Desk, assignment: Assignment) -> None:
    """Stop the author of a response that was just stored, if it makes them break a rule."""
    if reason := rules.broken_by(desk, assignment):
        stop(desk.member, f"{desk.stage}: {reason}")
        if desk.stage.redoes_stopped:
            queue_reopening(desk.member)


def queue_reopening(member: Member) -> Job:
    title, scope = f"Reopen the tasks of {member.pseudonym}", member.project.job_scope
    return enqueue(REOPEN, title=title, scope=scope, arguments={"member_id": member.pk})


def stop(member: Member, reason: str) -> None:
    member.stop_reason = reason
    member.save(update_fields=["stop_reason"])
    # Afterwards, so that this transaction waits for no slot of another item.
    transaction.on_commit(lambda: slots.release_held_by(member))


def examples(member: Member) -> list[tuple[Assignment, str]]:
    """Return a member's newest poor responses, for a lead who must decide about them."""
    poor = member.assignments.filter(is_poor=True).select_related("task", "stage")
    found = []
    for assignment in poor.order_by("-pk")[:5]:
        answer = assignment.responses.get(revision=assignment.revision).data
        first, *_ = task_types.of(assignment.stage).questions(assignment.task.payload, [answer])
        found.append((assignment, first.answers[0]))
    return found


@transaction.atomic
def resume(member: Member) -> None:
    """Let a member work again. They start afresh, or the same responses would stop them at once."""
    member.desks.update(excused_until=member.assignments.aggregate(n=Max("pk", default=0))["n"])
    reopened = member.assignments.filter(
        state=Assignment.State.REMOVED, task__state=Task.State.OPEN
    )
    reopened.update(state=Assignment.State.OPEN)
    member.stop_reason = ""
    member.save(update_fields=["stop_reason"])


def reopen(member: Member, stage: Stage, progress: Progress = silent) -> int:
    """Give each slot that a member filled in a stage to someone else. Return how many."""
    counted = list(member.assignments.filter(stage=stage, state=Assignment.State.COUNTED))
    reopened = 0
    for done, assignment in enumerate(counted):
        progress(done, len(counted), "Reopening tasks")
        reopened += steering.uncount(assignment)
    return reopened
