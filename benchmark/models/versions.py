"""Dataset versions."""

from typing import Any

from django.db import models
from django.urls import reverse

from annotation.models import Project
from benchmark.conventions import convention_of
from modeling.examples import SPLITS
from modeling.exports.provenance import Contents, Part, Record, parts
from modeling.exports.release import LICENCES
from modeling.parts import PRODUCT_KINDS


class Version(models.Model):
    """An immutable snapshot of a project's finished items."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)  # SHA-256 of examples_file
    examples_file = models.FileField(max_length=200)
    labels_file = models.FileField(max_length=200)  # gzipped JSON Lines
    shares = models.JSONField()
    seed = models.PositiveIntegerField()
    sizes = models.JSONField()  # {split: examples}
    statistics = models.JSONField()  # rows of modeling.dataset_statistics
    audit = models.JSONField(default=dict)  # as benchmark.audits computes it
    empty_references = models.PositiveIntegerField()
    imported = models.PositiveIntegerField()  # examples that came finished
    rewritten = models.JSONField(default=dict)  # {split: seeds that have rewrites}
    provenance = models.JSONField(default=dict)  # a modeling.exports.provenance.Record, if any
    has_sources = models.BooleanField(default=True)  # not if files of outputs made it
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_version")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A version never changes. Freeze another.")
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("version", args=[self.project.slug, self.number])

    @property
    def leaderboard_url(self) -> str:
        return f"{self.get_absolute_url()}leaderboard/"

    @property
    def splits(self) -> list[str]:
        """Those that have examples."""
        return [split for split in SPLITS if self.sizes.get(split)]

    @property
    def size(self) -> int:
        return sum(self.sizes.values())

    @property
    def kinds(self) -> frozenset[str]:
        """The kinds of summary that its examples call for."""
        return convention_of(self.project).kinds

    @property
    def of_products(self) -> bool:
        return self.kinds == PRODUCT_KINDS

    @property
    def made_by(self) -> list[Part]:
        """Which of its text and labels came from people, and which from models."""
        contents = Contents(self.size, self.imported, self.of_products, self.project.is_sample)
        return parts(contents, Record.read(self.provenance)) if self.has_sources else []


class Entry(models.Model):
    """Where one example lies in its version's file."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="entries", db_index=False)
    position = models.PositiveIntegerField()  # from 0, through train, dev and test
    key = models.TextField()
    title = models.TextField()
    split = models.CharField(max_length=10)
    offset = models.BigIntegerField()  # in bytes

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["version", "position"], name="one_entry")]

    def __str__(self) -> str:
        return self.title


class Omission(models.Model):
    """An item that a version left out."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="omissions")
    title = models.TextField()
    reason = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title


class Terms(models.Model):
    """What the lead wants every dataset card of a project to say."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    licence = models.CharField(max_length=30, blank=True, choices=LICENCES)
    credit = models.TextField(blank=True, max_length=2000)

    def __str__(self) -> str:
        return f"Terms of {self.project}"
