"""Starting, cancelling and retrying jobs."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from jobs import messages, registry
from jobs.models import RETRYABLE, Job, State
from modeling.errors import InputError

# What an earlier attempt left on the row, and a waiting job should not show.
FRESH = {"done": 0, "total": None, "note": "", "error": "", "started_at": None, "finished_at": None}


def enqueue(
    kind: str, *, title: str, scope: str, arguments: dict[str, Any] | None = None, link: str = ""
) -> Job:
    job = Job.objects.create(
        kind=kind,
        queue=registry.find(kind).queue,
        title=title,
        scope=scope,
        arguments=arguments or {},
        link=link,
    )
    send(job)
    return job


def send(job: Job) -> None:
    """Tell the workers about a job once its row is committed. Telling them twice is harmless."""
    transaction.on_commit(lambda: messages.announce(job.pk, job.queue), robust=True)


@transaction.atomic
def cancel(job: Job) -> None:
    """Cancel a queued job at once, or ask a running one to stop."""
    row = Job.objects.filter(pk=job.pk)
    if row.filter(state=State.QUEUED).update(state=State.CANCELLED, finished_at=timezone.now()):
        job.log("Cancelled before it started.")
    elif not row.filter(state=State.RUNNING).update(is_cancelling=True):
        raise InputError("This job has already ended.")


@transaction.atomic
def retry(job: Job) -> None:
    ended = Job.objects.filter(pk=job.pk, state__in=RETRYABLE)
    now = timezone.now()
    if not ended.update(state=State.QUEUED, sent_at=now, crashes=0, is_cancelling=False, **FRESH):
        raise InputError("Only a failed or cancelled job can be retried.")
    job.log("Queued again.")
    send(job)
