"""Files of outputs that wait to be checked and stored."""

from django.db import models
from django.urls import reverse

from annotation.models import Member, Project
from benchmark.models.versions import Version
from jobs.models import Job


class Upload(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="output_uploads")
    # Empty where the files are to make a version of their own, until they have.
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    files = models.JSONField()  # [{"name", "path"}], the path being in the storage
    split = models.CharField(max_length=10, blank=True)
    findings = models.JSONField(null=True)  # as benchmark.uploads.checking describes them
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    stored_at = models.DateTimeField(null=True)  # set together with its runs

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        more = f" and {len(self.files) - 3:,} more" if self.files[3:] else ""
        return ", ".join(file["name"] for file in self.files[:3]) + more

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.project.slug, self.pk])
