"""Stopping a member whose work is poor, and what a lead can do about it afterwards."""

from django.db import transaction
from django.db.models import Max

from annotation import task_types
from annotation.engine import rules, settling, slots
from annotation.models import Assignment, Desk, LogEntry, Member, Stage, Task
from annotation.review import log
from jobs.models import Job
from jobs.queue import enqueue

REOPEN = "annotation.reopen"


def check(desk: Desk, assignment: Assignment) -> None:
    """Stop the author of a response that was just stored, if it makes them break a rule."""
    reason = rules.broken_by(desk, assignment)
    if reason and stop(desk.member, f"{desk.stage}: {reason}") and desk.stage.redoes_stopped:
        queue_reopening(desk.member)


@transaction.atomic
def stop(member: Member, reason: str, by: Member | None = None) -> LogEntry | None:
    """Stop a member, by a lead's hand or by a rule. Return None if they were stopped already."""
    if not block(member, reason):
        return None
    summary = "Stopped them." if by else f"Stopped them. {reason}"
    return log.record(member.project, by, summary, member=member, undo={"kind": "stop"})


def block(member: Member, reason: str) -> bool:
    is_new = Member.objects.filter(pk=member.pk, stop_reason="").update(stop_reason=reason)
    member.stop_reason = reason
    # Afterwards, so that this transaction waits for no slot of another item.
    transaction.on_commit(lambda: slots.release_held_by(member))
    return bool(is_new)


@transaction.atomic
def queue_reopening(member: Member, by: Member | None = None, stage: Stage | None = None) -> Job:
    """Have a job remove the work that a member has been handed until now."""
    undo = {"kind": "remove_work", "stage": stage and stage.pk, "until": _last_handed(member)}
    summary = f"Removed their work in {stage or 'all open stages'}."
    entry = log.record(member.project, by, summary, member=member, undo=undo)
    title, scope = f"Reopen the tasks of {member.pseudonym}", member.project.job_scope
    job = enqueue(REOPEN, title=title, scope=scope, arguments={"entry_id": entry.pk})
    return log.attach(entry, job)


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
def resume(member: Member) -> list[int]:
    """Let a member work again, and redo what was removed. Return those assignments' ids."""
    excuse(member)
    removed = member.assignments.filter(state=Assignment.State.REMOVED, task__state=Task.State.OPEN)
    offered = list(removed.values_list("pk", flat=True))
    removed.update(state=Assignment.State.OPEN)
    lift(member)
    return offered


def excuse(member: Member) -> None:
    """Have them start afresh, or the same responses would stop them at once."""
    member.desks.update(excused_until=_last_handed(member))


def lift(member: Member) -> None:
    list(member.desks.select_for_update(no_key=True).order_by("pk"))  # before any slot
    member.stop_reason = ""
    member.save(update_fields=["stop_reason"])
    # The stop gave away the slots that were kept for them.
    for assignment in member.assignments.filter(state=Assignment.State.SENT_BACK).order_by("task"):
        settling.hand_back(assignment.task, assignment)


def _last_handed(member: Member) -> int:
    return member.assignments.aggregate(last=Max("pk", default=0))["last"]
