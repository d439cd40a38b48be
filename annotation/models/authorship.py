"""What was found in a stage's writing. All of it can be worked out again, and it holds no text."""

from django.db import models

from annotation.models.projects import Member
from annotation.models.tasks import Response, Stage


class WritingScan(models.Model):
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="writing_scans")
    mark = models.TextField()  # of the stage's work when the scan began
    finished_at = models.DateTimeField(null=True)  # empty while its rows are being stored
    summary = models.JSONField()  # a modeling.authorship.profiles.Profile of all its writers

    def __str__(self) -> str:
        return f"Scan {self.pk} of stage {self.stage_id}"


class WriterProfile(models.Model):
    """They are stored with the most doubtful writer first."""

    scan = models.ForeignKey(WritingScan, models.CASCADE, related_name="writers")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    summary = models.JSONField()  # a modeling.authorship.profiles.Profile

    def __str__(self) -> str:
        return f"Member {self.member_id} in scan {self.scan_id}"


class WritingFinding(models.Model):
    """They are stored with the strongest of each kind first."""

    class Kind(models.TextChoices):
        PASTED = "pasted", "Mostly pasted"
        FAST = "fast", "Faster than typing"
        SHARED = "shared", "Like someone else's"
        REUSED = "reused", "Used again"
        COPIED = "copied", "Copied from the source"
        UNUSUAL = "unusual", "Unusual time"

    scan = models.ForeignKey(WritingScan, models.CASCADE, related_name="findings")
    kind = models.CharField(max_length=10, choices=Kind)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    response = models.ForeignKey(Response, models.CASCADE, related_name="+")
    value = models.FloatField()  # a share, words a minute, or a multiple of the usual time
    # Of a near-duplicate: the text box, and the response and box that came first.
    piece = models.TextField(blank=True)
    earlier = models.ForeignKey(Response, models.CASCADE, null=True, related_name="+")
    earlier_piece = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["scan", "kind", "id"], name="findings_by_kind"),
            models.Index(fields=["scan", "member", "kind", "id"], name="findings_by_writer"),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: response {self.response_id}"
