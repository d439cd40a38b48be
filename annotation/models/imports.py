"""Uploaded files and what came of importing them."""

from django.db import models
from django.urls import reverse

from annotation.models.projects import Project
from jobs.models import Job


class Import(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    title = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    # An upload, until it is imported.
    files = models.JSONField(default=list)  # [[its own name, its name in storage], ...]
    preview = models.JSONField(null=True)
    choices = models.JSONField(default=dict)  # the lead's corrections to the guessed columns
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    # What it added.
    is_done = models.BooleanField(default=False)
    entities = models.PositiveIntegerField(default=0)
    documents = models.PositiveIntegerField(default=0)
    items = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    columns = models.JSONField(default=list)  # [{"file", "layout", "fields"}, ...] of its tables
    notes = models.JSONField(default=list)
    # A project's imports take turns, so its documents with ids in this range are this import's.
    first_document = models.BigIntegerField(default=0)
    last_document = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.project.slug, self.pk])

    def skipped_by_reason(self) -> list[tuple[str, int]]:
        counted = self.skipped_rows.values_list("reason").annotate(rows=models.Count("pk"))
        return list(counted.order_by("-rows", "reason"))


class SkippedRow(models.Model):
    source = models.ForeignKey(Import, models.CASCADE, related_name="skipped_rows")
    place = models.TextField()
    reason = models.TextField()
    # [entity key, review key, text] of a junk review, which a finished dataset may yet name.
    review = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


class Region(models.Model):
    """The name given to a source's region code, so that later imports give it the same one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="regions", db_index=False)
    code = models.TextField()
    name = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "code"], name="one_region_a_code")
        ]

    def __str__(self) -> str:
        return self.name
