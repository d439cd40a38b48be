"""Human studies of a version's outputs."""

from django.db import models
from django.urls import reverse

from annotation.models import Member, Stage, Task
from benchmark.models.versions import Entry, Version
from jobs.models import Job


class Study(models.Model):
    version = models.ForeignKey(Version, models.CASCADE, related_name="studies")
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=100)
    design = models.JSONField()  # the fields of benchmark.studies.design.Design
    # [{"name", "run"}], with distinct names. The run is its id, or null for the references.
    systems = models.JSONField()
    stages = models.ManyToManyField(Stage, related_name="+")  # one for each method
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # makes its tasks
    created_at = models.DateTimeField(auto_now_add=True)
    launched_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    results = models.JSONField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        version = self.version
        return reverse("study", args=[version.project.slug, version.number, self.pk])


class Trial(models.Model):
    """Whose summaries a task shows. It is kept apart from the task, which judges can read."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="trials")
    method = models.CharField(max_length=20)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    part = models.CharField(max_length=20)
    # For each place on the screen, the names of the systems that all gave its very text.
    shown = models.JSONField()
    # Empty where the texts of a comparison were all the same, so that nobody is asked.
    task = models.OneToOneField(Task, models.CASCADE, null=True, related_name="trial")

    def __str__(self) -> str:
        return f"Trial {self.pk} of {self.study}"
