"""Scores of runs, and the leaderboard that is worked out from them."""

from array import array
from dataclasses import dataclass

from django.db import models

from benchmark.models.runs import Run
from benchmark.models.versions import Version


@dataclass(frozen=True, slots=True)
class Label:
    """Names a column. Scores share one only if all of this is the same."""

    key: str
    group: str
    title: str
    signature: str
    higher_is_better: bool | None


class Score(models.Model):
    """One column's value for each example of one split."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="scores")
    # Empty for the human upper bound.
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="scores", db_index=False)
    split = models.CharField(max_length=10)
    metric = models.CharField(max_length=100)
    key = models.CharField(max_length=100)
    group = models.CharField(max_length=100)
    title = models.CharField(max_length=200)
    higher_is_better = models.BooleanField(null=True)
    signature = models.TextField()
    start = models.PositiveIntegerField()  # the position of the split's first entry
    covered = models.PositiveIntegerField()  # examples that have the summaries which it scores
    packed = models.BinaryField()  # doubles, NaN where there is no value

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "split", "key"], name="one_score")]

    def __str__(self) -> str:
        return f"{self.key} of run {self.run_id} on {self.split}"

    @property
    def label(self) -> Label:
        return Label(self.key, self.group, self.title, self.signature, self.higher_is_better)

    @property
    def values(self) -> "array[float]":
        return array("d", bytes(self.packed))


class Verdict(models.Model):
    """Which sentences of one output its source entails."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="verdicts", db_index=False)
    position = models.PositiveIntegerField()  # of its entry
    supported = models.JSONField()  # {part: [bool]}

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="one_verdict")]

    def __str__(self) -> str:
        return f"Verdicts of run {self.run_id} at {self.position}"


class Board(models.Model):
    """A version's leaderboard. It is replaced whole when a run or a score comes or goes."""

    version = models.OneToOneField(Version, models.CASCADE, related_name="+")
    stamp = models.CharField(max_length=64)  # of what it was worked out from
    runs = models.JSONField()  # [[id, number, name]]
    splits = models.JSONField()  # [[split, [family]]], those that have scores
    first_split = models.CharField(max_length=10)
    lacking = models.JSONField()  # [[metric, how many runs lack it]], of those run on request

    def __str__(self) -> str:
        return f"Leaderboard of {self.version}"


class Standing(models.Model):
    """One column of a leaderboard, on one split or on all."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="standings", db_index=False)
    split = models.CharField(max_length=10)
    family = models.CharField(max_length=100)
    slug = models.CharField(max_length=120)  # names it in an address
    head = models.JSONField()  # the fields of its Label, with its group and title as shown
    results = models.JSONField()  # rows of benchmark.scores.results.Result, the whole runs first
    p_values = models.BinaryField()  # doubles: a square over the whole runs, corrected
    categories = models.JSONField()  # [[name, examples]]
    # Doubles: the mean and the interval's ends, NaN if none, for each result in each category.
    by_category = models.BinaryField()
    plot = models.BinaryField(null=True)  # a PDF, once asked for

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["board", "split", "family"], name="standings_of_a_table")]

    def __str__(self) -> str:
        return f"{self.slug} on {self.split}"
