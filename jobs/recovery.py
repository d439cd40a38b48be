"""What happens to jobs whose process died or whose message was lost."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from jobs import queue, running
from jobs.models import SILENCE, Job, State

MAX_CRASHES = 3
RESEND_AFTER = timedelta(seconds=10)


@transaction.atomic
def release(job: Job, *, reason: str, is_crash: bool) -> None:
    """Settle an attempt that stopped without recording an end. Any other is left alone."""
    current = job.this_attempt().select_for_update().first()
    if current is None:
        return
    crashes = current.crashes + is_crash
    if current.is_cancelling:
        running.finish(job, State.CANCELLED)
    elif crashes >= MAX_CRASHES:
        error = f"{reason} It was tried {crashes} times. The machine may have too little memory."
        running.finish(job, State.FAILED, error=error)
    else:
        now = timezone.now()
        job.this_attempt().update(state=State.QUEUED, crashes=crashes, sent_at=now, **queue.FRESH)
        job.log(f"{reason} Queued again.")
        queue.send(job)


def release_silent() -> None:
    """Take running jobs back from workers that were killed or cut off."""
    for job in Job.objects.filter(state=State.RUNNING, heartbeat_at__lt=timezone.now() - SILENCE):
        release(job, reason="Its worker stopped answering.", is_crash=True)


def resend_waiting(queue_name: str, *, places: int) -> None:
    """Announce the oldest waiting jobs again: if they wait beside free places, nobody was told.

    Sending no more than there are places keeps a long queue from filling the broker.
    """
    now = timezone.now()
    waiting = Job.objects.filter(state=State.QUEUED, queue=queue_name)
    for job in list(waiting.filter(sent_at__lt=now - RESEND_AFTER).order_by("pk")[:places]):
        waiting.filter(pk=job.pk).update(sent_at=now)
        queue.send(job)


def resend_kind(kind: str) -> None:
    for job in list(Job.objects.filter(state=State.QUEUED, kind=kind).order_by("pk")):
        queue.send(job)
