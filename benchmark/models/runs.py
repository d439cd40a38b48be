"""The runs made on a version, and their outputs."""

from typing import TYPE_CHECKING, Any

from django.db import models
from django.urls import reverse

from annotation.models import Member
from benchmark.models.checkpoints import Checkpoint
from benchmark.models.versions import Entry, Version
from jobs.models import Job

if TYPE_CHECKING:
    from modeling.summarizers.base import Summarizer


class Run(models.Model):
    """One system, with its settings, on one version."""

    UPLOADED = "uploaded"  # the system of a run that was made elsewhere
    LONGEST_NAME = 100

    version = models.ForeignKey(Version, models.CASCADE, related_name="runs", db_index=False)
    number = models.PositiveIntegerField()  # within its version
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME, blank=True)  # distinct within its version
    system = models.CharField(max_length=100)
    split = models.CharField(max_length=10, blank=True)  # empty for several
    settings = models.JSONField()  # as asked for
    fitted_settings = models.JSONField(null=True)  # with what was left open filled in
    upload = models.JSONField(null=True)  # its "files", "splits" and the "faults" accepted
    # Another run's checkpoint, which this one decodes with and does not train.
    source = models.ForeignKey(Checkpoint, models.RESTRICT, null=True, related_name="decodings")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)  # set together with all of its outputs

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["version", "number"], name="one_run")]

    def __str__(self) -> str:
        return f"{self.title}, run {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.version.project.slug, self.version.number, self.pk])

    @property
    def summarizer(self) -> "type[Summarizer] | None":
        """None once the system is uninstalled. Its outputs can still be read."""
        from modeling.summarizers import SYSTEMS  # Here, to spare every command pydantic's import.

        return SYSTEMS.get(self.system)

    @property
    def title(self) -> str:
        return self.name or (self.summarizer.title if self.summarizer else self.system)

    @property
    def described_settings(self) -> list[tuple[str, Any]]:
        values = self.fitted_settings or self.settings
        options = self.summarizer.settings_type.options() if self.summarizer else []
        return [(o.title, values[o.name]) for o in options if values.get(o.name) is not None]


class Output(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="outputs", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="outputs")
    summaries = models.JSONField()  # {part: text}
    notes = models.JSONField(default=dict)  # as modeling.summarizers.running.notes gives them

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "entry"], name="one_output")]

    def __str__(self) -> str:
        return f"Run {self.run_id} on entry {self.entry_id}"
