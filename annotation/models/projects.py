"""Projects and the people in them."""

from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

if TYPE_CHECKING:
    from annotation.models.tasks import Stage


class Role(models.TextChoices):
    LEAD = "lead"
    RESEARCHER = "researcher"
    ANNOTATOR = "annotator"


class Project(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"  # nobody is handed a new task; those in hand still count
        ARCHIVED = "archived"  # it can be read, and nothing in it changes

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    workflow = models.CharField(max_length=30)
    # A sample's reviews, labels and summaries are model-written; its pages and exports say so.
    is_sample = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    # As corpus.browsing.recount last found it. Empty until the first import.
    corpus_size = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])

    @property
    def is_archived(self) -> bool:
        return self.state == self.State.ARCHIVED

    @property
    def workflow_stages(self) -> "models.QuerySet[Stage]":
        return self.stages.filter(is_standalone=False)

    def lock(self) -> None:
        """Make changes to this project's set-up take turns until the transaction ends."""
        Project.objects.select_for_update(no_key=True).get(pk=self.pk)

    @property
    def job_scope(self) -> str:
        """What this project's jobs are filed under: the jobs app knows no projects."""
        return f"project:{self.pk}"


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    pseudonym = models.CharField(max_length=30)
    is_writer = models.BooleanField(default=False)  # may work in stages kept for writers
    stop_reason = models.TextField(blank=True)  # while it is set, they are handed no work
    stage_ids = models.JSONField(null=True)  # the only stages open to them; empty for all
    is_model = models.BooleanField(default=False)  # a program works under this account
    # Removing a member only clears this, so that their work stays.
    is_active = models.BooleanField(default=True)
    is_erased = models.BooleanField(default=False)  # its account is a stand-in that names nobody
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_membership"),
            models.UniqueConstraint(fields=["project", "pseudonym"], name="distinct_pseudonyms"),
        ]

    def __str__(self) -> str:
        return self.user.get_username()

    @property
    def is_lead(self) -> bool:
        return self.role == Role.LEAD

    def may_work_in(self, stage: "Stage") -> bool:
        annotates = self.is_active and self.role != Role.RESEARCHER and not self.stop_reason
        is_open = not stage.is_closed and (self.is_writer or not stage.is_for_writers)
        return annotates and is_open and self.is_admitted_to(stage)

    def is_admitted_to(self, stage: "Stage") -> bool:
        return self.stage_ids is None or stage.pk in self.stage_ids


class SecretLink(models.Model):
    """A link that grants something. Only its hash is stored, so a backup grants nothing."""

    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Invite(SecretLink):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invites")
    issuer = models.ForeignKey(Member, models.CASCADE, related_name="+")
    role = models.CharField(max_length=20, choices=Role)
    places = models.PositiveIntegerField()
    taken = models.PositiveIntegerField(default=0)
    is_revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Invite to {self.project} as {self.role}"


class SignInLink(SecretLink):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # The lead who made it to reset a password; empty when the operator printed it.
    issuer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"
