"""The seeds of a project's products, and the questions that resemble each other."""

from django.db import models

from annotation.models.corpus import Document, Item
from annotation.models.projects import Project


class SeedSurvey(models.Model):
    """The rules last applied to a project's QA pairs, and what they removed."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="seed_survey")
    rules = models.JSONField()
    pairs = models.PositiveIntegerField()
    removed = models.JSONField()  # {rule: pairs}
    products = models.JSONField()  # {usable questions: products that have so many}
    too_few = models.JSONField()  # [[entity id, usable questions], ...], fullest first

    def __str__(self) -> str:
        return f"Seed survey of {self.project}"


class Preparation(models.Model):
    """All that a product's tasks can need later, worked out once: no swap waits for a model."""

    item = models.OneToOneField(Item, models.CASCADE, related_name="preparation")
    usable_ids = models.JSONField()  # the documents that pass the rules, in seeded order
    # {id of a document that stands for a question: [ids standing for similar ones, best first]}
    similar = models.JSONField()

    def __str__(self) -> str:
        return f"Preparation of {self.item}"


class Seed(models.Model):
    class Fate(models.TextChoices):
        IN_USE = "", "In use"
        SWAPPED = "swapped", "Swapped by a lead"
        UNUSABLE = "unusable", "Found unusable by annotators"

    item = models.ForeignKey(Item, models.CASCADE, related_name="seeds")
    position = models.PositiveSmallIntegerField()
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    fate = models.CharField(max_length=10, choices=Fate, blank=True)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["item", "position"], condition=models.Q(fate=""), name="one_seed_in_use"
            )
        ]

    def __str__(self) -> str:
        return self.document.question
