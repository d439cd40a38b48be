"""A version is a snapshot of a project's finished items. It never changes."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api.base import File, JobReply, Paged, endpoint
from benchmark import downloads, exports, freeze_jobs, versions
from benchmark.api.base import AnalystView
from benchmark.forms import FreezeForm, TermsForm
from benchmark.models import Omission, Terms, Version
from jobs.models import Job


class VersionReply(serializers.ModelSerializer):
    sizes = serializers.DictField(child=serializers.IntegerField(), help_text="Examples by split.")

    class Meta:
        model = Version
        fields = ["number", "digest", "sizes", "has_sources", "created_at"]


class MadeByReply(serializers.Serializer):
    name = serializers.CharField()
    made_by = serializers.CharField(source="source")
    detail = serializers.CharField()


class VersionDetailReply(VersionReply):
    provenance = MadeByReply(many=True, source="made_by", help_text="As the dataset card has it.")
    formats = serializers.SerializerMethodField(help_text="What it can be downloaded as.")

    class Meta(VersionReply.Meta):
        fields = [
            *VersionReply.Meta.fields,
            *("shares", "seed", "imported", "empty_references", "formats", "statistics", "audit"),
            "provenance",
        ]

    def get_formats(self, version: Version) -> list[str]:
        return list(exports.offered(version))


class NextVersionReply(serializers.Serializer):
    finished = serializers.IntegerField(help_text="Items that are finished.")
    shares = serializers.DictField(child=serializers.IntegerField())
    seed = serializers.IntegerField()
    job = JobReply(allow_null=True, help_text="The latest freeze.")


class OmissionReply(serializers.ModelSerializer):
    class Meta:
        model = Omission
        fields = ["title", "reason"]


class TermsReply(serializers.ModelSerializer):
    class Meta:
        model = Terms
        fields = ["licence", "credit"]


class DatasetDownloadQuery(serializers.Serializer):
    order = serializers.ChoiceField(
        ["shuffled", "kept"],
        default="shuffled",
        help_text="Of QA pairs. The imported order can give the seeds away.",
    )


class Versions(AnalystView):
    @endpoint(reply=Paged(VersionReply))
    def get(self) -> QuerySet[Version]:
        """List the versions, newest first."""
        return self.project.versions.defer("statistics", "audit").order_by("-number")

    @endpoint(body=FreezeForm, reply=JobReply, status=202, roles=access.LEADS)
    def post(self) -> Job:
        """Freeze a version.

        The splits' shares and the seed default to the last ones used, and place only entities that
        have no split yet. The job's result is `{version, is_new}`. While a freeze is under way,
        the reply is that job.
        """
        shares, seed = versions.split_defaults(self.project)
        form = self.form(initial=shares | {"seed": seed})
        return freeze_jobs.start(self.project, shares=form.shares, seed=form.cleaned_data["seed"])


class NextVersion(AnalystView):
    @endpoint(reply=NextVersionReply)
    def get(self) -> dict[str, Any]:
        """Read how many items a freeze would draw on, and its default shares and seed."""
        shares, seed = versions.split_defaults(self.project)
        finished, job = freeze_jobs.finished_items(self.project), freeze_jobs.last(self.project)
        return {"finished": finished, "shares": shares, "seed": seed, "job": job}


class OneVersion(AnalystView):
    @endpoint(reply=VersionDetailReply)
    def get(self, version: int) -> Version:
        """Read a version, with its statistics and its audit."""
        return self.dataset(version)


class Omissions(AnalystView):
    @endpoint(reply=Paged(OmissionReply))
    def get(self, version: int) -> QuerySet[Omission]:
        """List the items that a version left out, and why."""
        return self.dataset(version).omissions.order_by("pk")


class Download(AnalystView):
    @endpoint(query=DatasetDownloadQuery, reply=File(downloads.ZIP))
    def get(self, version: int, layout: str) -> HttpResponseBase:
        """Download a version in one of its `formats`."""
        found = self.dataset(version)
        return downloads.dataset(found, layout, keep_order=self.query()["order"] == "kept")


class DatasetTerms(AnalystView):
    roles = access.LEADS

    @endpoint(reply=TermsReply)
    def get(self) -> Terms:
        """Read the licence and the credit that dataset cards carry."""
        return exports.terms_of(self.project)

    @endpoint(body=TermsForm, reply=TermsReply)
    def patch(self) -> Terms:
        """Change the licence or the credit, for all downloads from now on."""
        return self.form(instance=exports.terms_of(self.project)).save()


urlpatterns = [
    path("versions/", Versions.as_view()),
    path("versions/next/", NextVersion.as_view()),
    path("versions/terms/", DatasetTerms.as_view()),
    path("versions/<int:version>/", OneVersion.as_view()),
    path("versions/<int:version>/omissions/", Omissions.as_view()),
    path("versions/<int:version>/<slug:layout>.zip", Download.as_view()),
]
