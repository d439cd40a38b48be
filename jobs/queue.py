"""Starting, cancelling and retrying jobs."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from jobs import messages, registry
from jobs.models import RETRYABLE, Job, State, Worker
from modeling.errors import InputError

# What an earlier attempt left on the row, and a waiting job should not show.
FRESH = {"done": 0, "total": None, "note": "", "error": "", "started_at": None, "finished_at": None}


def enqueue(
    kind: str, *, title: str, scope: str, arguments: dict[str, Any] | None = None, link: str = ""
) -> Job:
    registered = registry.find(kind)
    job = Job.objects.create(
        kind=kind,
        queue=registered.queue,
        title=title,
        scope=scope,
        arguments=arguments or {},
        link=link,
    )
    if registered.stays_warm:
        transaction.on_commit(lambda: _send_unless_watched_for(job), robust=True)
    else:
        send(job)
    return job


def _send_unless_watched_for(job: Job) -> None:
    """A message costs a second, and could go to a worker that has nothing loaded.

    The job is committed before this looks at the workers, and a worker that lets its process go
    says so before it looks at the jobs. So at least one of the two sends the message.
    """
    if not Worker.present(job.queue).filter(warm_kind=job.kind).exists():
        send(job)


def send(job: Job) -> None:
    """Tell the workers about a job once its row is committed. Telling them twice is harmless."""
    transaction.on_commit(lambda: messages.announce(job.pk, job.queue), robust=True)


def withdraw(jobs: QuerySet[Job]) -> int:
    """Cancel those of the jobs that have not started, and return how many."""
    return jobs.filter(state=State.QUEUED).update(state=State.CANCELLED, finished_at=timezone.now())


@transaction.atomic
def cancel(job: Job) -> None:
    """Cancel a queued job at once, or ask a running one to stop."""
    row = Job.objects.filter(pk=job.pk)
    if withdraw(row):
        job.log("Cancelled before it started.")
    elif not cancel_all(row):
        raise InputError("This job has already ended.")


def cancel_all(jobs: QuerySet[Job]) -> int:
    """Cancel those of the jobs that have not ended, and return how many."""
    return withdraw(jobs) + jobs.filter(state=State.RUNNING).update(is_cancelling=True)


@transaction.atomic
def retry(job: Job) -> None:
    ended = Job.objects.filter(pk=job.pk, state__in=RETRYABLE)
    now = timezone.now()
    if not ended.update(state=State.QUEUED, sent_at=now, crashes=0, is_cancelling=False, **FRESH):
        raise InputError("Only a failed or cancelled job can be retried.")
    job.log("Queued again.")
    send(job)
