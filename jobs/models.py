"""The Job row is the truth. A broker's message only says "look at this row"."""

import math
from datetime import timedelta

from django.db import models
from django.utils import timezone

HEARTBEAT = timedelta(seconds=3)
# A worker or a running job that has been silent for this long is taken for dead.
SILENCE = timedelta(seconds=20)


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Queue(models.TextChoices):
    CPU = "cpu"
    GPU = "gpu"


ACTIVE = (State.QUEUED, State.RUNNING)
RETRYABLE = (State.FAILED, State.CANCELLED)


class Job(models.Model):
    kind = models.CharField(max_length=100)
    title = models.TextField()
    scope = models.CharField(max_length=100, db_index=True)
    queue = models.CharField(max_length=10, choices=Queue, default=Queue.CPU)
    arguments = models.JSONField(default=dict)
    link = models.TextField(blank=True)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    # Each claim raises this, so a run that was taken for dead cannot write over its successor.
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    is_cancelling = models.BooleanField(default=False)

    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True)
    note = models.TextField(blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True)

    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.state in RETRYABLE

    @property
    def lacks_worker(self) -> bool:
        return self.is_active and not Worker.is_present(self.queue)

    @property
    def duration(self) -> str:
        if self.started_at is None:
            return ""
        elapsed = (self.finished_at or timezone.now()) - self.started_at
        minutes, seconds = divmod(math.ceil(elapsed.total_seconds()), 60)
        if minutes >= 60:
            return f"{minutes // 60} h {minutes % 60} min"
        return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"

    def this_attempt(self) -> models.QuerySet["Job"]:
        """Select this row only while the attempt that was loaded is still the one running."""
        return Job.objects.filter(pk=self.pk, attempt=self.attempt, state=State.RUNNING)

    def log(self, text: str) -> None:
        self.lines.create(text=storable(text))


class LogLine(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="lines")
    created_at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Worker(models.Model):
    name = models.CharField(max_length=300, unique=True)
    queue = models.CharField(max_length=10, choices=Queue)
    seen_at = models.DateTimeField()
    # The kind of job for which it keeps a process. It then looks for jobs without being told.
    warm_kind = models.CharField(max_length=100, blank=True, db_default="")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def present(cls, queue: str) -> models.QuerySet["Worker"]:
        return cls.objects.filter(queue=queue, seen_at__gt=timezone.now() - SILENCE)

    @classmethod
    def is_present(cls, queue: str) -> bool:
        return cls.present(queue).exists()


def storable(text: str) -> str:
    """Errors quote users' files, and databases refuse NUL characters and lone surrogates."""
    return text.replace("\0", "\\0").encode(errors="backslashreplace").decode()
