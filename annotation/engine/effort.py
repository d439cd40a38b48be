"""How long a response took, and how it came about."""

from dataclasses import dataclass
from datetime import datetime

from django.db import connection
from django.utils import timezone

from annotation import task_types
from annotation.models import Assignment, Desk, Task

# The ORM can insert or replace, but not insert or add.
ADD_TO_SHIFT = """
    INSERT INTO annotation_shift AS shift (member_id, stage_id, hour, done, practised, seconds)
    VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (member_id, stage_id, hour) DO UPDATE SET
        done = shift.done + excluded.done,
        practised = shift.practised + excluded.practised,
        seconds = shift.seconds + excluded.seconds
"""


@dataclass(frozen=True)
class Effort:
    """What the annotator's screen reports. A program need report nothing."""

    seconds: float | None = None  # active, since the task was shown or last submitted
    pasted: float | None = None  # the share of its text
    guidelines_version: int | None = None


UNREPORTED = Effort()


def record(desk: Desk, assignment: Assignment, reported: Effort) -> Effort:
    """Add a response that is about to be stored to its author's accounts.

    Return what can be believed of the report. The caller saves the desk and the assignment.
    """
    now, stage, is_first = timezone.now(), desk.stage, not assignment.revision
    kind = task_types.of(stage)
    seconds = _believed_seconds(desk, assignment, reported.seconds, now)
    assignment.seconds = (assignment.seconds or 0) + seconds
    if is_first and stage.fastest_wpm and assignment.handed_at:
        words = kind.words_to_read(assignment.task.payload)
        assignment.is_hurried = seconds * stage.fastest_wpm < 60 * words
    pasted = reported.pasted if kind.is_writing else None
    if pasted is not None:
        assignment.pasted = max(assignment.pasted or 0, pasted)
    is_practice = assignment.task.state == Task.State.PRACTICE
    desk.practice_seconds += seconds * is_practice
    _book(desk, now, seconds, done=is_first and not is_practice, practised=is_first and is_practice)
    version = reported.guidelines_version or assignment.guidelines_version
    return Effort(seconds, pasted, version and min(version, stage.guidelines_version))


def _believed_seconds(
    desk: Desk, assignment: Assignment, reported: float | None, now: datetime
) -> float:
    """The server's clock is the limit, since people may be paid by this."""
    # Tasks that were skipped wait side by side, so their time may only be that since the last.
    is_held = not assignment.revision and assignment.task_id == desk.current_id
    since = assignment.handed_at if is_held else desk.last_at or assignment.handed_at
    lease = 60 * desk.stage.lease_minutes
    passed = max((now - since).total_seconds(), 0) if since else lease
    if reported is not None:
        return min(reported, passed)
    return min(passed, lease) if since and not assignment.revision else 0


def _book(desk: Desk, now: datetime, seconds: float, *, done: bool, practised: bool) -> None:
    desk.done += done
    desk.practised += practised
    desk.seconds += seconds
    desk.last_at = now
    hour = connection.ops.adapt_datetimefield_value(now.replace(minute=0, second=0, microsecond=0))
    with connection.cursor() as cursor:
        row = [desk.member_id, desk.stage_id, hour, int(done), int(practised), seconds]
        cursor.execute(ADD_TO_SHIFT, row)
