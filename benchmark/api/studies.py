"""Blind human studies of a version's outputs. Each method is a stage, with all of its controls."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import path
from rest_framework import serializers

from annotation.api.base import File, JobReply, Paged, endpoint
from benchmark import downloads, loading
from benchmark.api.base import AnalystView, ReportTableReply
from benchmark.models import Study
from benchmark.studies import launching, progress, results
from benchmark.studies.design import Design
from benchmark.studies.forms import StudyForm
from modeling.studies import power


class StudySystemReply(serializers.Serializer):
    name = serializers.CharField()
    run = serializers.IntegerField(allow_null=True, help_text="Null for the references.")


class StudyDesignReply(serializers.Serializer):
    methods = serializers.ListField(child=serializers.CharField())
    split = serializers.CharField()
    examples = serializers.IntegerField()
    judges = serializers.IntegerField()
    per_screen = serializers.IntegerField()
    criteria = serializers.DictField(child=serializers.CharField())
    seed = serializers.IntegerField()

    def to_representation(self, stored: dict[str, Any]) -> dict[str, Any]:
        return super().to_representation(Design.load(stored))


class StudyReply(serializers.ModelSerializer):
    systems = StudySystemReply(many=True)
    design = StudyDesignReply()
    job = JobReply(allow_null=True, help_text="It makes the tasks.")

    class Meta:
        model = Study
        fields = [
            *("id", "name", "systems", "design", "job"),
            *("created_at", "launched_at", "closed_at"),
        ]


class StudyStageReply(serializers.Serializer):
    key = serializers.CharField(source="stage.key")
    method = serializers.CharField(source="stage.task_type")
    judgments = serializers.IntegerField()
    planned = serializers.IntegerField()


class StudyProgressReply(serializers.Serializer):
    stages = StudyStageReply(many=True)
    short_of_people = serializers.IntegerField(help_text="Tasks that the members cannot finish.")


class MethodForecastReply(serializers.Serializer):
    method = serializers.CharField()
    examples = serializers.IntegerField()
    tasks = serializers.IntegerField()
    judgments = serializers.IntegerField()
    detectable = serializers.CharField(help_text="The smallest difference it is likely to find.")


class StudyForecastReply(serializers.Serializer):
    methods = MethodForecastReply(many=True)
    judges = serializers.IntegerField(help_text="Members who may judge.")
    assumption = serializers.CharField()


class StudyFindingsReply(serializers.Serializer):
    answers = serializers.IntegerField()
    wanted = serializers.IntegerField()
    status = serializers.CharField(help_text="What must be said wherever a table is shown.")
    paragraph = serializers.CharField(help_text="The methods paragraph, for a paper.")
    tables = serializers.DictField(child=ReportTableReply(), help_text="By name.")
    plots = serializers.ListField(child=serializers.CharField(), help_text="Their names.")


class StudyResultsReply(serializers.Serializer):
    job = JobReply(allow_null=True, help_text="It brings results that are behind up to date.")
    results = StudyFindingsReply(allow_null=True)


def _findings(stored: dict[str, Any]) -> dict[str, Any]:
    return stored | {"tables": {table["name"]: results.table(table) for table in stored["tables"]}}


class Studies(AnalystView):
    @endpoint(reply=Paged(StudyReply))
    def get(self, version: int) -> QuerySet[Study]:
        """List a version's studies, newest first."""
        return self.dataset(version).studies.select_related("job").defer("results").order_by("-pk")

    @endpoint(body=StudyForm, reply=StudyReply, status=202)
    def post(self, version: int) -> Study:
        """Launch a study.

        `systems` holds the ids of finished runs, by default all, and may hold `references`.
        `methods` are `best_worst`, `content_overlap`, `content_support` and `ratings`.
        """
        form = self.form(version=self.dataset(version))
        form.forecast()
        return form.save(self.member)


class Forecast(AnalystView):
    when_archived = True

    @endpoint(body=StudyForm, reply=StudyForecastReply)
    def post(self, version: int) -> dict[str, Any]:
        """Work out a study's size and power from the body that would launch it. Nothing changes."""
        return {
            "methods": self.form(version=self.dataset(version)).forecast(),
            "judges": progress.judges(self.project),
            "assumption": power.ASSUMPTION,
        }


class OneStudy(AnalystView):
    @endpoint(reply=StudyReply)
    def get(self, version: int, study: int) -> Study:
        """Read a study."""
        return loading.study(self.member, version, study)


class Progress(AnalystView):
    @endpoint(reply=StudyProgressReply)
    def get(self, version: int, study: int) -> dict[str, Any]:
        """Read a study's stages, and how many judgments each has."""
        found = loading.study(self.member, version, study)
        short = progress.short_of_people(found)
        return {"stages": progress.of_stages(found), "short_of_people": short}


class Close(AnalystView):
    @endpoint(reply=StudyReply)
    def post(self, version: int, study: int) -> Study:
        """Close a study for good. Only a lead or whoever launched it can."""
        launching.close_as(loading.study(self.member, version, study), self.member)
        return loading.study(self.member, version, study)


class Results(AnalystView):
    @endpoint(reply=StudyResultsReply)
    def get(self, version: int, study: int) -> dict[str, Any]:
        """Read a study's results.

        If they are behind the judgments, this starts a job. Wait for it and read again.
        """
        found = loading.study(self.member, version, study)
        return {
            "job": results.refresh(found),
            "results": found.results and _findings(found.results),
        }


class Tables(AnalystView):
    @endpoint(reply=File("*/*"))
    def get(self, version: int, study: int, name: str, extension: str) -> HttpResponseBase:
        """Download a table of a study's results, as `csv`, `md` or `tex`.

        The name `results` gives the main tables, and `all` every one. As CSV, those come in a zip.
        """
        return downloads.study_tables(loading.study(self.member, version, study), name, extension)


class Plot(AnalystView):
    @endpoint(reply=File(downloads.PDF))
    def get(self, version: int, study: int, name: str) -> HttpResponseBase:
        """Download a plot of a study's results."""
        return downloads.study_plot(loading.study(self.member, version, study), name)


class Judgments(AnalystView):
    @endpoint(reply=File(downloads.ZIP))
    def get(self, version: int, study: int) -> HttpResponseBase:
        """Download a study's judgments, instructions and methods paragraph."""
        return downloads.study_judgments(loading.study(self.member, version, study))


_STUDY = "versions/<int:version>/studies/<int:study>/"
urlpatterns = [
    path("versions/<int:version>/studies/", Studies.as_view()),
    path("versions/<int:version>/studies/forecast/", Forecast.as_view()),
    path(_STUDY, OneStudy.as_view()),
    path(f"{_STUDY}progress/", Progress.as_view()),
    path(f"{_STUDY}close/", Close.as_view()),
    path(f"{_STUDY}results/", Results.as_view()),
    path(f"{_STUDY}tables/<slug:name>.<slug:extension>", Tables.as_view()),
    path(f"{_STUDY}plots/<slug:name>.pdf", Plot.as_view()),
    path(f"{_STUDY}judgments.zip", Judgments.as_view()),
]
