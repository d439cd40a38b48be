"""Claiming a job and running it to its end."""

import logging
import time
import traceback
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from jobs import registry
from jobs.models import Job, State, storable
from modeling.errors import InputError

SECONDS_BETWEEN_REPORTS = 0.5
# A new note may come before a long silent step, so a few of those are let through early.
SECONDS_LENT_TO_NEW_NOTES = 2

logger = logging.getLogger(__name__)


class Cancelled(BaseException):
    """Not an Exception, so that a job's own error handling lets it through."""


class JobContext:
    """What a job function gets to report with."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._next_report = 0.0
        self._note = ""

    def progress(self, done: int, total: int | None, note: str = "") -> None:
        """Record a position, about twice a second. This is where a cancelled job stops."""
        lent = SECONDS_LENT_TO_NEW_NOTES if note != self._note else 0
        if time.monotonic() + lent < self._next_report:
            return
        wanted = self.job.this_attempt().filter(is_cancelling=False)
        if not wanted.update(done=done, total=total, note=storable(note)):
            raise Cancelled
        self._note = note
        self._next_report = max(self._next_report, time.monotonic()) + SECONDS_BETWEEN_REPORTS

    def log(self, text: str) -> None:
        self.job.log(text)


@transaction.atomic
def claim(job_id: int) -> Job | None:
    """Take a queued job. Of any number of workers told about it, exactly one gets it."""
    now = timezone.now()
    waiting = Job.objects.filter(pk=job_id, state=State.QUEUED)
    if waiting.update(
        state=State.RUNNING, attempt=F("attempt") + 1, started_at=now, heartbeat_at=now
    ):
        job = Job.objects.get(pk=job_id)
        job.log("Started.")
        return job
    return None


def claim_oldest(queue: str) -> Job | None:
    """Take the job that has waited longest, without being told of it."""
    waiting = Job.objects.filter(state=State.QUEUED, queue=queue).order_by("pk")
    job_id = waiting.values_list("pk", flat=True).first()
    return claim(job_id) if job_id else None


def execute(job: Job) -> bool:
    """Run a claimed job in this process and record how it ended.

    Return whether the process is fit for another. After a CUDA error, for one, it is not.
    """
    try:
        result = registry.find(job.kind).function(JobContext(job), **job.arguments)
        finish(job, State.SUCCEEDED, result=result)
    except Cancelled:
        finish(job, State.CANCELLED)
    except InputError as error:
        finish(job, State.FAILED, error=str(error))
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        job.log(traceback.format_exc())
        finish(job, State.FAILED, error=f"An unexpected error: {type(error).__name__}: {error}")
        return False
    return True


@transaction.atomic
def finish(
    job: Job, state: State, *, result: dict[str, Any] | None = None, error: str = ""
) -> None:
    if job.this_attempt().update(
        state=state, result=result, error=storable(error), finished_at=timezone.now()
    ):
        job.log(f"{state.label}. {error}".strip())
