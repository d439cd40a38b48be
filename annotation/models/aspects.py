"""The sentences of a project's pairs, and the aspects that they are grouped by."""

from django.db import models

from annotation.models.corpus import Document, Side
from annotation.models.projects import Project


class Aspect(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="aspects")
    name = models.CharField(max_length=40)
    position = models.PositiveSmallIntegerField()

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

    def __str__(self) -> str:
        return self.text
