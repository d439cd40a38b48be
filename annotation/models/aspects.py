"""The sentences of a project's pairs, the aspects that they are grouped by, and what learns it."""

from django.db import models

from annotation.models.corpus import Document, Side
from annotation.models.projects import Project
from modeling.aspects.definitions import NAME_LENGTH


class Aspect(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="aspects")
    name = models.CharField(max_length=NAME_LENGTH)
    position = models.PositiveSmallIntegerField()
    description = models.TextField(blank=True)
    examples = models.TextField(blank=True)  # one sentence to a line

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name


class Sentence(models.Model):
    side = models.ForeignKey(Side, models.CASCADE, related_name="sentences")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text = models.TextField()
    aspect = models.ForeignKey(Aspect, models.SET_NULL, null=True, related_name="sentences")
    # How sure the classifier was, in percent. Empty where it did not choose the aspect.
    confidence = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return self.text


class LabelFile(models.Model):
    """An upload of labelled sentences."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="label_files")
    name = models.TextField()
    skipped = models.JSONField(default=list)  # [[place, reason], ...]
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class AspectLabel(models.Model):
    """A sentence whose aspect a lead gave: in a file or, without one, by moving it."""

    aspect = models.ForeignKey(Aspect, models.CASCADE, related_name="labels")
    text = models.TextField()
    file = models.ForeignKey(LabelFile, models.CASCADE, null=True, related_name="labels")
    # A move outlives its sentence, so that removing a pair does not lose the lead's work.
    sentence = models.OneToOneField(Sentence, models.SET_NULL, null=True, related_name="move")

    def __str__(self) -> str:
        return self.text


class AspectTraining(models.Model):
    """A project's classifier, and whether its sentences are grouped by all that is known."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="aspect_training")
    encoder = models.TextField(blank=True)  # empty for the default
    file = models.FileField(blank=True)
    aspect_ids = models.JSONField(default=list)  # in the order of the classifier's outputs
    report = models.JSONField(null=True)
    # Each change to the aspects or labels raises the first. Training catches the second up with
    # it, and regrouping the third.
    revision = models.PositiveIntegerField(default=0)
    trained_revision = models.PositiveIntegerField(default=0)
    applied_revision = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Aspect classifier of {self.project}"

    @property
    def is_stale(self) -> bool:
        return self.revision != self.applied_revision
