"""Replies that many areas give."""

from dataclasses import dataclass

from rest_framework import serializers

from annotation import access
from jobs.models import Job


@dataclass(frozen=True)
class File:
    """A download. The handler returns the `HttpResponse` itself."""

    media_type: str


class JobReply(serializers.ModelSerializer):
    url = serializers.SerializerMethodField(help_text="Poll this until `is_active` is false.")
    is_active = serializers.BooleanField(help_text="Whether it is queued or running.")

    class Meta:
        model = Job
        fields = [
            *("id", "url", "kind", "title", "state", "is_active", "done", "total", "note", "error"),
            *("created_at", "started_at", "finished_at"),
        ]

    def get_url(self, job: Job) -> str:
        path = f"/api/projects/{self.context['member'].project.slug}/jobs/{job.pk}/"
        return access.shareable(self.context["request"], path)


class DeletedReply(serializers.Serializer):
    deleted = serializers.IntegerField(help_text="How many documents were deleted.")
