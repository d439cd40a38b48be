"""Crowd links, the workers who came in by them, and their visits."""

from django.db import models
from django.db.models.functions import Lower

from annotation.models.projects import Member, Project
from annotation.models.tasks import Desk, Stage


class CrowdLink(models.Model):
    """Lets so many strangers each do so many of a stage's tasks."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="crowd_links")
    # Not hashed: every worker is given it, and a lead must be able to see it again.
    token = models.CharField(max_length=32, unique=True)
    name = models.CharField(max_length=100)
    platform = models.CharField(max_length=20)  # a key of crowd.platforms.PLATFORMS
    id_parameter = models.CharField(max_length=40, blank=True)  # where the platform fixes none
    places = models.PositiveIntegerField()
    tasks_each = models.PositiveIntegerField()
    consent = models.TextField()  # Markdown
    # Where one is empty, each visit gets a code of its own.
    completion_code = models.CharField(max_length=40, blank=True)
    screen_out_code = models.CharField(max_length=40, blank=True)
    is_open = models.BooleanField(default=True)  # to newcomers; those inside may finish
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Consent(models.Model):
    """A text that somebody agreed to. It never changes."""

    link = models.ForeignKey(CrowdLink, models.CASCADE, related_name="consents")
    text = models.TextField()

    def __str__(self) -> str:
        return f"Consent {self.pk} of link {self.link_id}"


class Worker(models.Model):
    """Who a member is on a crowd platform."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="worker")
    project = models.ForeignKey(Project, models.CASCADE, related_name="workers")
    platform = models.CharField(max_length=20)
    # Both are empty once the worker is forgotten.
    platform_id = models.CharField(max_length=100, blank=True)
    resume_hash = models.CharField(max_length=64, blank=True)
    is_locked_out = models.BooleanField(default=False)  # somebody with this id asked for a code

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "project",
                "platform",
                Lower("platform_id"),
                condition=models.Q(platform_id__gt=""),
                name="one_worker_an_id",
            )
        ]

    def __str__(self) -> str:
        return f"Worker {self.pk}"


class Visit(models.Model):
    """One worker's turn through a link: a Prolific submission, or an MTurk assignment."""

    class State(models.TextChoices):
        WORKING = "working"
        COMPLETED = "completed"
        SCREENED_OUT = "screened_out", "Screened out"
        LEFT = "left", "Left early"  # gave up their place, or lost it; they may take another

    link = models.ForeignKey(CrowdLink, models.CASCADE, related_name="visits")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="visits")
    desk = models.ForeignKey(Desk, models.CASCADE, related_name="visits")
    consent = models.ForeignKey(Consent, models.CASCADE, related_name="visits")
    consented_at = models.DateTimeField(auto_now_add=True)
    # As the platform sent them. Nothing vouches for them.
    batch_id = models.CharField(max_length=100, blank=True)  # the study or the HIT
    submission_id = models.CharField(max_length=100, blank=True)
    submit_to = models.CharField(max_length=200, blank=True)

    state = models.CharField(max_length=15, choices=State, default=State.WORKING)
    changed_at = models.DateTimeField()  # when it came into that state
    tasks = models.PositiveIntegerField()  # how many were asked of them
    start = models.PositiveIntegerField(default=0)  # the desk's `done` that is not of this visit
    done_at_end = models.PositiveIntegerField(default=0)
    code = models.CharField(max_length=40, blank=True)  # empty until it is earned

    def __str__(self) -> str:
        return f"Visit {self.pk}"

    @property
    def is_working(self) -> bool:
        return self.state == Visit.State.WORKING

    @property
    def done(self) -> int:
        return self.desk.done - self.start if self.is_working else self.done_at_end
