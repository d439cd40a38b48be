"""Running totals, so that a lead's pages need not count a million responses."""

from django.db import models

from annotation.models.projects import Member
from annotation.models.tasks import Stage


class Tally(models.Model):
    """A change in a stage's counts, or a sum of such changes. All of its rows add up to them."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="tallies")
    topic = models.TextField(blank=True)
    counts = models.JSONField()

    def __str__(self) -> str:
        return f"Tally {self.pk} of stage {self.stage_id}"


class Shift(models.Model):
    """What one member did in one stage in one hour. Its desk holds the totals."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="shifts", db_index=False)
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="shifts", db_index=False)
    hour = models.DateTimeField()
    done = models.PositiveIntegerField(default=0)
    practised = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "stage", "hour"], name="one_shift")
        ]
        indexes = [models.Index(fields=["stage", "hour", "done"], name="shifts_by_hour")]

    def __str__(self) -> str:
        return f"Member {self.member_id} in stage {self.stage_id} at {self.hour}"
