"""What lets a program use the API in a person's name."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotation.models.projects import Project


class Token(models.Model):
    """Only its hash is stored, so a backup grants nothing. Revoking one deletes it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    # The only project that it opens; empty for all of its user's.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    is_read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
