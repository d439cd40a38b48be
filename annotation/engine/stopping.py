"""Stopping a member whose work is poor, and what a lead can do about it afterwards."""

from django.db import transaction

from annotation import task_types
from annotation.engine import slots, steering
from annotation.models import Assignment, Member, Stage, Task
from modeling.progress import Progress, silent

# Only so many of the newest responses are weighed, so a good start does not excuse a bad run.
RECENT = 50


def check(member: Member, stage: Stage) -> None:
    """Stop a member who has enough judged responses in a stage, too many of them poor."""
    if member.is_lead or not stage.stop_after:
        return
    judged = Assignment.objects.filter(member=member, stage=stage, is_poor__isnull=False)
    newest = judged.order_by("-pk")[: max(RECENT, stage.stop_after)]
    recent = list(newest.values_list("is_poor", flat=True))
    poor = recent.count(True)
    if len(recent) >= stage.stop_after and 100 * poor >= stage.stop_percent * len(recent):
        stop(member, f"{stage}: {poor} of their last {len(recent)} responses were poor.")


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
    member.assignments.filter(is_poor__isnull=False).update(is_poor=None)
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
