"""What a run trains: its curve, its weights, and how they were made."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from django.urls import path
from rest_framework import serializers

from annotation.api.base import File, Paged, endpoint
from benchmark import downloads, loading
from benchmark.api.base import AnalystView
from benchmark.checkpoints import pruning, usable
from benchmark.models import Checkpoint
from benchmark.reading import run_facts


class CheckpointReply(serializers.ModelSerializer):
    version = serializers.IntegerField(source="run.version.number")
    name = serializers.CharField(source="run.title")
    size = serializers.IntegerField(help_text="In bytes.")

    class Meta:
        model = Checkpoint
        fields = ["version", "run", "name", "system", "size", "is_kept", "finished_at", "pruned_at"]


class CurvePointReply(serializers.Serializer):
    model = serializers.CharField()
    stage = serializers.CharField()
    step = serializers.IntegerField()
    loss = serializers.FloatField()
    dev_rouge1 = serializers.FloatField(allow_null=True)


class TuningTrialReply(serializers.Serializer):
    setting = serializers.CharField()
    value = serializers.FloatField()
    metric = serializers.CharField()
    quality = serializers.FloatField()
    overlap = serializers.FloatField()
    is_chosen = serializers.BooleanField()


class TrainingFindingsReply(serializers.Serializer):
    kept_steps = serializers.DictField(child=serializers.IntegerField(), help_text="By model.")
    trials = TuningTrialReply(many=True)
    examples = serializers.IntegerField()
    examples_cut = serializers.IntegerField()
    tokens_cut = serializers.IntegerField()
    seconds = serializers.FloatField()
    hardware = serializers.CharField()


class TrainingReply(serializers.Serializer):
    checkpoint = CheckpointReply()
    curve = CurvePointReply(many=True, help_text="It grows while the run trains.")
    findings = TrainingFindingsReply(allow_null=True, help_text="Null until training ends.")
    notes = serializers.ListField(child=serializers.CharField())
    libraries = serializers.DictField(child=serializers.CharField())


class KeepCheckpointBody(serializers.Serializer):
    is_kept = serializers.BooleanField(help_text="Whether it is spared when old ones are pruned.")


class Checkpoints(AnalystView):
    @endpoint(reply=Paged(CheckpointReply))
    def get(self) -> QuerySet[Checkpoint]:
        """List the checkpoints that are trained and not pruned."""
        return usable(self.project).order_by("-pk")


class OneCheckpoint(AnalystView):
    @endpoint(reply=TrainingReply)
    def get(self, version: int, run: int) -> dict[str, Any]:
        """Read the checkpoint that a run trains or decodes with, and its curve."""
        if (checkpoint := loading.run(self.member, version, run).weights) is None:
            raise Http404
        facts = run_facts.describe(checkpoint.run, checkpoint)
        return {
            "checkpoint": checkpoint,
            "curve": checkpoint.history,
            "findings": facts.record and facts.record.findings,
            "notes": facts.notes,
            "libraries": facts.record.libraries if facts.record else {},
        }

    @endpoint(body=KeepCheckpointBody, reply=CheckpointReply)
    def patch(self, version: int, run: int) -> Checkpoint:
        """Keep the checkpoint that a run trained for good, or let it be pruned."""
        checkpoint = loading.checkpoint(self.member, version, run)
        pruning.keep(checkpoint, **self.body())
        return checkpoint


class Weights(AnalystView):
    @endpoint(reply=File(downloads.ZIP))
    def get(self, version: int, run: int) -> HttpResponseBase:
        """Download the checkpoint that a run trained."""
        return downloads.weights(loading.checkpoint(self.member, version, run))


class TradeOff(AnalystView):
    @endpoint(reply=File("*/*"))
    def get(self, version: int, run: int, extension: str) -> HttpResponseBase:
        """Download the plot of a run's tuning, as `svg` or `pdf`."""
        return downloads.trade_off(loading.checkpoint(self.member, version, run), extension)


urlpatterns = [
    path("checkpoints/", Checkpoints.as_view()),
    path("versions/<int:version>/runs/<int:run>/checkpoint/", OneCheckpoint.as_view()),
    path("versions/<int:version>/runs/<int:run>/checkpoint.zip", Weights.as_view()),
    path("versions/<int:version>/runs/<int:run>/trade-off.<slug:extension>", TradeOff.as_view()),
]
