"""What annotators are told, and what their answers are held against."""

from django.db import models

from annotation.models.projects import Member
from annotation.models.tasks import Stage, Task


class Guideline(models.Model):
    """One version of a stage's guidelines. It never changes."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    text = models.TextField()
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="one_guideline")]

    def __str__(self) -> str:
        return f"Version {self.number} of the guidelines of {self.stage}"


class Check(models.Model):
    """A task with a known answer: a hidden check or a practice task, as its state says.

    The task is a copy, so that answers to it can reach no vote, result or dataset.
    """

    task = models.OneToOneField(Task, models.CASCADE, related_name="as_check")
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="checks")
    origin = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="checks")
    key = models.JSONField()  # as the task type's `answer_key` gives it
    explanation = models.TextField(blank=True)  # shown after a practice answer
    is_in_use = models.BooleanField(default=True)
    # The ids of the responses that its key came from, until a lead has gone over the key.
    rests_on = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.task)


class Voters(models.Model):
    """How each of a stage's voters errs, as Dawid-Skene last estimated it."""

    stage = models.OneToOneField(Stage, models.CASCADE, related_name="voters")
    estimate = models.JSONField()  # a modeling.dawid_skene.Estimate, by pseudonym
    findings = models.JSONField(default=dict)  # how its labels compare with the majority's
    fitted_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Voters of {self.stage}"
