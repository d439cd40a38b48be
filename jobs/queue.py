"""Starting, cancelling and retrying jobs."""

import logging
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from jobs import registry
from jobs.models import RETRYABLE, Job, State
from modeling.errors import InputError

TASK = "jobs.run"
# What an earlier attempt left on the row, and a waiting job should not show.
FRESH = {"done": 0, "total": None, "note": "", "error": "", "started_at": None, "finished_at": None}

logger = logging.getLogger(__name__)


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

    def publish() -> None:
        try:
            # Loaded on first use: most web processes and commands never need Celery.
            import_string(settings.JOBS_CELERY_APP).send_task(TASK, [job.pk], queue=job.queue)
        except Exception as error:
            logger.warning("Job %s waits until the broker can be reached: %s", job.pk, error)

    transaction.on_commit(publish)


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
