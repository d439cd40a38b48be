"""What lies ahead of one member in a stage: how many tasks, or why there are none."""

from dataclasses import dataclass

from django.db.models import Q
from django.utils import timezone

from annotation.engine import claiming, slots, status
from annotation.models import Assignment, Member, Stage, Task
from annotation.models.tasks import STALE

COUNT_LIMIT = 1000


@dataclass(frozen=True)
class Idle:
    reason: str
    title: str
    message: str
    may_change: bool  # asking again later may bring a task


HELD = Idle(
    "held",
    "Others are holding the remaining tasks",
    "A task comes back if its holder skips it or stays away. This page will pick it up.",
    may_change=True,
)
WAITING = Idle(
    "waiting",
    "Waiting on an earlier stage",
    "Tasks arrive here as the stage before finishes. This page will pick them up.",
    may_change=True,
)
SKIPPED = Idle(
    "skipped",
    "Only tasks that you skipped are left",
    "You can still open and submit them from your list of work.",
    may_change=False,
)
NOT_STARTED = Idle(
    "not_started",
    "No tasks yet",
    "The project's lead has not started this work. This page will pick it up when they do.",
    may_change=True,
)
STOPPED = Idle(
    "stopped",
    "Your work is paused",
    "Either the project's lead has paused it, or many of your recent answers did not pass the "
    "checks. The lead can let you go on. All that you submitted is kept.",
    may_change=True,
)
NOT_A_WRITER = Idle(
    "not_a_writer",
    "This stage is for writers",
    "The project's lead chooses who writes, on the People page.",
    may_change=False,
)
DONE = Idle(
    "done", "All done", "There is nothing left for you in this stage. Thank you!", may_change=False
)


def tasks_left(member: Member, stage: Stage) -> int:
    """Count, up to a limit, the tasks that the member holds or could be handed now."""
    if not member.may_work_in(stage):
        return 0
    unfilled = claiming.eligible(member, stage).filter(state__in=slots.UNFILLED)
    held_by_others = Q(expires_at__gt=timezone.now()) & ~Q(member=member)
    return unfilled.exclude(held_by_others).values("task").distinct()[:COUNT_LIMIT].count()


def why_idle(member: Member, stage: Stage) -> Idle:
    if stage.is_closed:
        return DONE
    if not member.may_work_in(stage):
        return STOPPED if member.stop_reason else NOT_A_WRITER
    if claiming.eligible(member, stage).filter(state__in=slots.UNFILLED).exists():
        return HELD
    stale = stage.tasks.filter(STALE, state=Task.State.OPEN, item__stage=stage)
    if status.waiting_for(stage).exists() or stale.exists():
        return WAITING
    skips = member.assignments.filter(stage=stage, state=Assignment.State.SKIPPED)
    if skips.filter(task__slots__state__in=slots.UNFILLED).exists():
        return SKIPPED
    return DONE if stage.tasks.exists() else NOT_STARTED
