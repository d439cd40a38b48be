"""What lies ahead of one member in a stage: how many tasks, or why there are none."""

from dataclasses import dataclass

from django.db.models import Q
from django.utils import timezone

from annotation.engine import checking, claiming, slots, status
from annotation.models import Assignment, Desk, Member, Project, Slot, Stage, Task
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
    "Your work has been stopped",
    "Either the project's lead has stopped it, or many of your recent answers did not pass the "
    "checks. The lead can let you go on. All that you submitted is kept.",
    may_change=True,
)
NOT_A_WRITER = Idle(
    "not_a_writer",
    "This stage is for writers",
    "The project's lead chooses who writes, on the People page.",
    may_change=False,
)
NOT_QUALIFIED = Idle(
    "not_qualified",
    "You did not pass the practice round",
    "Too few of your practice answers were right for this stage. Thank you for trying. The "
    "project's lead can give you another go.",
    may_change=False,
)
QUOTA = Idle(
    "quota", "You have done your share", "That was your last task. Thank you!", may_change=False
)
PAUSED = Idle(
    "paused",
    "The project is paused",
    "The project's lead has paused the work. This page will pick it up when it goes on.",
    may_change=True,
)
ARCHIVED = Idle(
    "archived", "The project is archived", "Its work has ended. Thank you!", may_change=False
)
DONE = Idle(
    "done", "All done", "There is nothing left for you in this stage. Thank you!", may_change=False
)


def tasks_left(member: Member, stage: Stage) -> int:
    """Count, up to a limit, the tasks that the member holds or could be handed now."""
    desk = _desk(member, stage)
    if not member.may_work_in(stage) or member.project.state == Project.State.ARCHIVED:
        return 0
    sent_back = stage.slots.filter(state=Slot.State.LEASED, member=member)
    if _obstacle(desk):
        return sent_back.count() or int(desk.current_id is not None)
    unfilled = claiming.eligible(member, stage).filter(state__in=slots.UNFILLED)
    held_by_others = Q(expires_at__gt=timezone.now()) & ~Q(member=member)
    left = unfilled.exclude(held_by_others).values("task").distinct()[:COUNT_LIMIT].count()
    if left and stage.hides_checks and not member.is_lead:
        left = max(left + _checks_to_come(desk, left), 1)
    left = min(left, desk.tasks_allowed or COUNT_LIMIT)
    if checking.owes_practice(desk):
        left += checking.practice_left(member, stage).count()
    if desk.has_sent_back:
        left = max(left, sent_back.count())
    return min(left, COUNT_LIMIT)


def _checks_to_come(desk: Desk, left: int) -> int:
    """Estimate them so that what is left falls by one for a check, just as it does for a task."""
    stage, rate = desk.stage, min(desk.stage.gold_percent, 90)
    checks = desk.member.assignments.filter(stage=stage, task__state=Task.State.GOLD)
    met = checks.exclude(state=Assignment.State.OPEN).count()
    return min(round((desk.done - met + left) * rate / (100 - rate)), stage.gold_size) - met


def _desk(member: Member, stage: Stage) -> Desk:
    desk = member.desks.filter(stage=stage).first() or Desk(member=member)
    desk.stage = stage
    return desk


def _obstacle(desk: Desk) -> Idle | None:
    if desk.practice == Desk.Practice.FAILED:
        return NOT_QUALIFIED
    if desk.tasks_allowed == 0:
        return QUOTA
    return None if desk.member.project.state == Project.State.RUNNING else PAUSED


def why_idle(member: Member, stage: Stage) -> Idle:
    if member.project.state == Project.State.ARCHIVED:
        return ARCHIVED
    if stage.is_closed or not member.is_admitted_to(stage):
        return DONE
    if not member.may_work_in(stage):
        return STOPPED if member.stop_reason else NOT_A_WRITER
    if obstacle := _obstacle(_desk(member, stage)):
        return obstacle
    if claiming.eligible(member, stage).filter(state__in=slots.UNFILLED).exists():
        return HELD
    stale = stage.tasks.filter(STALE, state=Task.State.OPEN, item__stage=stage)
    if status.waiting_for(stage).exists() or stale.exists():
        return WAITING
    skips = member.assignments.filter(stage=stage, state=Assignment.State.SKIPPED)
    if skips.filter(task__slots__state__in=slots.UNFILLED).exists():
        return SKIPPED
    return DONE if stage.slots.exists() else NOT_STARTED
