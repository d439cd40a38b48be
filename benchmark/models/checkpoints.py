"""What a run trains: its curve, its weights and the record of how they were made."""

from typing import TYPE_CHECKING

from django.db import models

from annotation.models import Project

if TYPE_CHECKING:
    from modeling.training.record import Record


class Checkpoint(models.Model):
    """It is made when training starts, and holds the state to resume from until that ends."""

    # Too large to load for a list.
    BULKY = ("record", "history", "corpus", "trade_off_svg", "trade_off_pdf")

    project = models.ForeignKey(Project, models.CASCADE, related_name="checkpoints")
    run = models.OneToOneField("benchmark.Run", models.CASCADE, related_name="checkpoint")
    system = models.CharField(max_length=100)
    # Raised by whoever takes the files over, so that an earlier attempt can write no more.
    attempt = models.PositiveIntegerField(default=0)
    files = models.JSONField(default=dict)  # {name: {"path", "size", "sha256"}}
    history = models.JSONField(default=list)  # the fields of each watching.Point
    corpus = models.JSONField(null=True)  # as benchmark.checkpoints.corpus pins it, while training
    record = models.JSONField(null=True)  # its checkpoint.json
    trade_off_svg = models.BinaryField(null=True)
    trade_off_pdf = models.BinaryField(null=True)
    is_kept = models.BooleanField(default=False)  # never pruned
    saved_at = models.DateTimeField(null=True)  # when its files last changed
    finished_at = models.DateTimeField(null=True)  # set together with the record
    pruned_at = models.DateTimeField(null=True)  # when its files were deleted

    def __str__(self) -> str:
        return f"{self.run.title} on version {self.run.version.number}"

    def get_absolute_url(self) -> str:
        return self.run.get_absolute_url()

    @property
    def is_usable(self) -> bool:
        return bool(self.finished_at and not self.pruned_at)

    @property
    def size(self) -> int:
        return sum(file["size"] for file in self.files.values())

    def read_record(self) -> "Record":
        from modeling.training.record import Record  # Here, to spare commands pydantic's import.

        return Record.model_validate(self.record)
