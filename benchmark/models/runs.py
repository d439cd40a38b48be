"""The runs made on a version, and their outputs."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.db import models
from django.urls import reverse

from annotation.models import Member
from benchmark import allowed_models
from benchmark.models.checkpoints import Checkpoint
from benchmark.models.versions import Entry, Version
from jobs.models import Job
from modeling.examples import SPLITS

if TYPE_CHECKING:
    from modeling.summarizers.base import Summarizer
    from modeling.summarizers.settings import Option


class Run(models.Model):
    """One system, with its settings, on one version."""

    UPLOADED = "uploaded"  # the system of a run that was made elsewhere
    HELD_OUT = "held-out"  # as a split: dev and test
    LONGEST_NAME = 100

    version = models.ForeignKey(Version, models.CASCADE, related_name="runs", db_index=False)
    number = models.PositiveIntegerField()  # within its version
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME, blank=True)  # distinct within its version
    system = models.CharField(max_length=100)
    split = models.CharField(max_length=10, blank=True)  # empty for all, or for an upload's several
    settings = models.JSONField()  # as asked for
    fitted_settings = models.JSONField(null=True)  # with what was left open filled in
    libraries = models.JSONField(default=dict)  # {name: version} where a network decoded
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
    def leaderboard_url(self) -> str:
        return f"{self.version.leaderboard_url}?split={self.splits[-1]}"

    @property
    def side_by_side_url(self) -> str:
        page = reverse("side_by_side", args=[self.version.project.slug, self.version.number])
        return f"{page}?run={self.pk}" + (f"&split={self.split}" if self.split in SPLITS else "")

    @classmethod
    def splits_of(cls, version: Version, split: str) -> list[str]:
        """Return the splits with examples that a choice of split stands for."""
        named = {"": SPLITS, cls.HELD_OUT: ("dev", "test")}.get(split, (split,))
        return [name for name in version.splits if name in named]

    @property
    def splits(self) -> list[str]:
        return self.upload["splits"] if self.upload else self.splits_of(self.version, self.split)

    @property
    def summarizer(self) -> "type[Summarizer] | None":
        """None once the system is uninstalled. Its outputs can still be read."""
        from modeling.summarizers import SYSTEMS  # Here, to spare every command pydantic's import.

        return SYSTEMS.get(self.system)

    @property
    def title(self) -> str:
        return self.name or (self.summarizer.title if self.summarizer else self.system)

    @property
    def weights(self) -> Checkpoint | None:
        """The checkpoint that it decodes with: another run's, or its own."""
        return self.source or Checkpoint.objects.filter(run=self).first()

    @property
    def is_neural(self) -> bool:
        from modeling.summarizers.learner import Learner

        return bool(self.summarizer and issubclass(self.summarizer, Learner))

    @property
    def trains(self) -> bool:
        if self.source_id or not (self.summarizer and self.is_neural):
            return False
        learner: Any = self.summarizer(
            self.summarizer.settings_type.model_construct(**self.settings)
        )
        return learner.trains

    @property
    def described_settings(self) -> list[tuple[str, Any]]:
        """Its main settings, and those details that were chosen."""
        return self._described(
            o for o in self._options if not o.is_detail or self.settings.get(o.name) != o.default
        )

    @property
    def all_settings(self) -> list[tuple[str, Any]]:
        """Less the details of training, where a model was taken as it is."""
        is_trained = self.trains or self.source_id
        return self._described(o for o in self._options if is_trained or not self._is_idle(o))

    @property
    def settings_by_name(self) -> dict[str, Any]:
        """With what was left open filled in, and with no model's path on the server."""
        models = {option.name for option in self._options if option.names_model}
        return {
            name: allowed_models.name_of(value) if name in models else value
            for name, value in (self.fitted_settings or self.settings).items()
        }

    def _is_idle(self, option: "Option") -> bool:
        return (
            option.trains and option.is_detail and self.settings.get(option.name) == option.default
        )

    @property
    def _options(self) -> "list[Option]":
        return self.summarizer.settings_type.options() if self.summarizer else []

    def _described(self, options: "Iterable[Option]") -> list[tuple[str, Any]]:
        values = self.settings_by_name
        return [(o.title, values[o.name]) for o in options if values.get(o.name) not in (None, "")]


class Output(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="outputs", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="outputs")
    summaries = models.JSONField()  # {part: text}
    notes = models.JSONField(default=dict)  # as modeling.summarizers.running.notes gives them

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "entry"], name="one_output")]

    def __str__(self) -> str:
        return f"Run {self.run_id} on entry {self.entry_id}"
