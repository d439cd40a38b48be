"""A run is one system, with its settings, on one version. It is scored as it finishes."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.urls import path
from rest_framework import serializers

from annotation.api import bodies
from annotation.api.base import JobReply, Paged, endpoint
from benchmark import allowed_models, loading, run_checks, runs
from benchmark.api.base import AnalystView
from benchmark.models import Output, Run, Version
from benchmark.reading import run_facts
from benchmark.run_forms import DecodeForm, RunForm
from modeling.summarizers import find_system
from modeling.summarizers.base import Summarizer
from modeling.summarizers.learner import Learner
from modeling.summarizers.settings import Option


class SystemSettingReply(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    type = serializers.CharField(help_text="As JSON Schema names it.")
    default = serializers.JSONField(allow_null=True, help_text="Null leaves it to the system.")
    minimum = serializers.FloatField(allow_null=True)
    maximum = serializers.FloatField(allow_null=True)
    choices = serializers.ListField(allow_null=True)
    trains = serializers.BooleanField(help_text="It shapes the weights, so a checkpoint fixes it.")


class SystemReply(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    learns = serializers.BooleanField()
    splits = serializers.ListField(
        child=serializers.CharField(), help_text="The first is the default. Empty stands for all."
    )
    settings = SystemSettingReply(many=True)


class SettingsBody(serializers.Serializer):
    split = serializers.CharField(required=False, allow_blank=True)
    settings = serializers.DictField(default=dict, help_text="Those left out keep their defaults.")


class RunBody(SettingsBody):
    system = serializers.CharField(help_text="The `name` of one of the version's systems.")


class DecodeBody(SettingsBody):
    version = serializers.IntegerField(required=False, help_text="By default, the run's own.")


class RunReply(serializers.ModelSerializer):
    version = serializers.IntegerField(source="version.number")
    name = serializers.CharField(source="title")
    splits = serializers.ListField(child=serializers.CharField())
    settings = serializers.DictField(source="settings_by_name")
    job = JobReply(allow_null=True)

    class Meta:
        model = Run
        fields = [
            *("id", "version", "number", "name", "system", "splits", "settings", "job"),
            *("created_at", "finished_at"),
        ]


class InputCutReply(serializers.Serializer):
    examples = serializers.IntegerField()
    examples_cut = serializers.IntegerField()
    tokens_cut = serializers.IntegerField()


class RunDetailReply(RunReply):
    cut = InputCutReply(allow_null=True, help_text="How much input did not fit the model.")
    libraries = serializers.DictField(child=serializers.CharField())

    class Meta(RunReply.Meta):
        fields = [*RunReply.Meta.fields, "cut", "libraries", "upload"]


class RunOutputReply(serializers.ModelSerializer):
    position = serializers.IntegerField(source="entry.position")
    key = serializers.CharField(source="entry.key")
    split = serializers.CharField(source="entry.split")
    summaries = serializers.DictField(child=serializers.CharField(), help_text="By part.")

    class Meta:
        model = Output
        fields = ["position", "key", "split", "summaries", "notes"]


def _setting(option: Option) -> dict[str, Any]:
    if not option.names_model:
        return asdict(option)
    names = list(allowed_models.by_name())
    return asdict(option) | {"default": allowed_models.name_of(option.default), "choices": names}


def _system(version: Version, system: type[Summarizer]) -> dict[str, Any]:
    form = RunForm(version=version, system=system)
    return {
        "name": system.name,
        "title": system.title,
        "description": system.description,
        "learns": issubclass(system, Learner),
        "splits": [split for split, _ in form.fields["split"].choices],  # type: ignore[attr-defined]
        "settings": list(map(_setting, form.options.values())),
    }


def _start(
    view: AnalystView, shape: type[RunForm | DecodeForm], body: dict[str, Any], **on: Any
) -> Run:
    """Check a body with the page's form, which has the settings beside the other fields."""
    run = bodies.valid_form(shape, body.pop("settings") | body, **on).save(view.member)
    runs.start(run)
    return run


class Systems(AnalystView):
    @endpoint(reply=SystemReply(many=True))
    def get(self, version: int) -> list[dict[str, Any]]:
        """List the systems that can run on a version, with their settings."""
        found = self.dataset(version)
        offered = run_checks.systems_for(found).values() if found.has_sources else []
        return [_system(found, system) for system in offered]


class Runs(AnalystView):
    @endpoint(reply=Paged(RunReply))
    def get(self, version: int) -> QuerySet[Run]:
        """List a version's runs."""
        return self.dataset(version).runs.select_related("job").order_by("number")

    @endpoint(body=RunBody, reply=RunReply, status=202)
    def post(self, version: int) -> Run:
        """Run or train a system.

        Poll the reply's `job`. If a run has the same system, settings and split, it is the reply.
        """
        found, body = self.dataset(version), self.body()
        system = find_system(body.pop("system"))
        return _start(self, RunForm, body, version=found, system=system)


class OneRun(AnalystView):
    @endpoint(reply=RunDetailReply)
    def get(self, version: int, run: int) -> Run:
        """Read a run."""
        found = loading.run(self.member, version, run)
        found.cut = run_facts.describe(found, None).cut_in_decoding  # type: ignore[attr-defined]
        return found

    @endpoint()
    def delete(self, version: int, run: int) -> None:
        """Remove a run, with its outputs, scores and checkpoint.

        Only a lead or whoever started it can.
        """
        runs.remove(loading.run(self.member, version, run), by=self.member)


class Decode(AnalystView):
    @endpoint(body=DecodeBody, reply=RunReply, status=202)
    def post(self, version: int, run: int) -> Run:
        """Decode again with a run's checkpoint, as a new run that trains nothing."""
        found = loading.run(self.member, version, run)
        if not ((checkpoint := found.weights) and checkpoint.record):
            raise Http404
        body = self.body()
        body["version"] = self.dataset(body.get("version", version)).pk
        return _start(self, DecodeForm, body, checkpoint=checkpoint, run=found)


class Outputs(AnalystView):
    @endpoint(reply=Paged(RunOutputReply))
    def get(self, version: int, run: int) -> QuerySet[Output]:
        """List a run's summaries."""
        found = loading.run(self.member, version, run)
        return found.outputs.select_related("entry").order_by("entry_id")


urlpatterns = [
    path("versions/<int:version>/systems/", Systems.as_view()),
    path("versions/<int:version>/runs/", Runs.as_view()),
    path("versions/<int:version>/runs/<int:run>/", OneRun.as_view()),
    path("versions/<int:version>/runs/<int:run>/decode/", Decode.as_view()),
    path("versions/<int:version>/runs/<int:run>/outputs/", Outputs.as_view()),
]
