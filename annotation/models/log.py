"""What leads and rules have done to a project, with what it takes to undo it."""

from django.db import models

from annotation.models.projects import Member, Project
from annotation.models.tasks import Task
from jobs.models import Job


class LogEntry(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="log")
    actor = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")  # or a rule
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")  # to whom
    task = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="+")
    summary = models.TextField()  # names nobody, so that erasing a person leaves no trace
    undo = models.JSONField(null=True)  # {"kind": ..., and whatever that kind needs}
    is_undone = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # that does it
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.summary

    @property
    def can_undo(self) -> bool:
        return self.undo is not None and not self.is_undone


class LogStep(models.Model):
    """What an entry did by way of one task: the rows that changed, before and after."""

    entry = models.ForeignKey(LogEntry, models.CASCADE, related_name="steps")
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    changes = models.JSONField(null=True)  # empty once it has been undone

    def __str__(self) -> str:
        return f"Step {self.pk} of entry {self.entry_id}"
