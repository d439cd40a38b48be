"""When somebody's recent work is reason to stop them."""

from math import comb

from django.db.models import QuerySet

from annotation import task_types
from annotation.models import Assignment, Desk, Task
from annotation.models.tasks import MARKED

# Only so many of the newest responses are weighed, so a good start does not excuse a bad run.
RECENT_RESPONSES, RECENT_CHECKS = 50, 20
# The rows of one task go wrong together, so one or two checks say little.
FEWEST_CHECKS = 3
# Somebody who works exactly at the mark does this badly no more often than this.
BAD_LUCK = 0.025
HURRIED, HURRIED_AMONG = 5, 10


def broken_by(desk: Desk, assignment: Assignment) -> str | None:
    """Return the reason to stop the author of a response that was just stored, if there is one."""
    if desk.member.is_lead or assignment.task.state == Task.State.PRACTICE:
        return None
    return (
        (assignment.is_hurried and _too_fast(desk))
        or (assignment.right != assignment.asked and _fails_checks(desk))
        or (task_types.of(desk.stage).judges and desk.stage.stop_after and _often_poor(desk))
        or None
    )


def is_clearly_below(right: int, asked: int, mark: float) -> bool:
    """A one-sided binomial test, so that a careful person's bad luck does not stop them."""
    chance = sum(comb(asked, k) * mark**k * (1 - mark) ** (asked - k) for k in range(right + 1))
    return chance < BAD_LUCK and right < mark * asked


def _recent(desk: Desk) -> QuerySet[Assignment]:
    own = Assignment.objects.filter(member=desk.member_id, stage=desk.stage_id)
    own = own.filter(pk__gt=desk.excused_until).exclude(task__state=Task.State.PRACTICE)
    return own.order_by("-pk")


def _too_fast(desk: Desk) -> str | None:
    answered = _recent(desk).filter(revision__gt=0)
    recent = list(answered.values_list("is_hurried", flat=True)[:HURRIED_AMONG])
    if sum(recent) < HURRIED:
        return None
    return f"{sum(recent)} of their last {len(recent)} responses came faster than anyone reads."


def _fails_checks(desk: Desk) -> str | None:
    recent = list(_recent(desk).filter(MARKED).values_list("right", "asked")[:RECENT_CHECKS])
    if len(recent) < FEWEST_CHECKS:
        return None
    right, asked = map(sum, zip(*recent, strict=True))
    if not is_clearly_below(right, asked, desk.stage.gold_mark / 100):
        return None
    return f"{right} of {asked} answers were right in their last {len(recent)} hidden checks."


def _often_poor(desk: Desk) -> str | None:
    stage = desk.stage
    judged = _recent(desk).filter(is_poor__isnull=False).values_list("is_poor", flat=True)
    recent = list(judged[: max(RECENT_RESPONSES, stage.stop_after)])
    poor = recent.count(True)
    if len(recent) < stage.stop_after or 100 * poor < stage.stop_percent * len(recent):
        return None
    return f"{poor} of their last {len(recent)} responses were poor."
