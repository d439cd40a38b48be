"""Outputs that were made elsewhere: upload them, read what matched, and store them as runs."""

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import path
from rest_framework import serializers

from annotation.api.base import File, JobReply, Paged, endpoint
from benchmark import downloads, loading
from benchmark.api.base import AnalystView
from benchmark.models import Upload
from benchmark.uploads import checking, waiting
from modeling.errors import InputError
from modeling.examples import SPLITS


class OutputFilesBody(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True))
    version = serializers.IntegerField(
        required=False, help_text="Without one, the files' own references make a version."
    )
    split = serializers.ChoiceField(SPLITS, required=False)


class StoreOutputsBody(serializers.Serializer):
    names = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        max_length=checking.MOST_SYSTEMS,
        required=False,
        help_text="One for each system found, by default as found. An empty one leaves it out.",
    )
    accept_faults = serializers.BooleanField(default=False)


class OutputFaultReply(serializers.Serializer):
    fault = serializers.CharField()
    count = serializers.IntegerField()
    outcome = serializers.CharField()
    cases = serializers.ListField(child=serializers.CharField())


class FoundSystemReply(serializers.Serializer):
    name = serializers.CharField()
    files = serializers.ListField(child=serializers.CharField())
    matched = serializers.IntegerField()
    expected = serializers.IntegerField()
    sentence = serializers.CharField()
    faults = OutputFaultReply(many=True)


class OutputFindingsReply(serializers.Serializer):
    new_examples = serializers.IntegerField()
    has_faults = serializers.BooleanField()
    systems = FoundSystemReply(many=True)


class OutputUploadReply(serializers.ModelSerializer):
    version = serializers.IntegerField(source="version.number", allow_null=True)
    files = serializers.SerializerMethodField()
    findings = OutputFindingsReply(allow_null=True, help_text="Null until the files are checked.")
    job = JobReply(allow_null=True)

    class Meta:
        model = Upload
        fields = ["id", "version", "files", "split", "findings", "job", "created_at", "stored_at"]

    def get_files(self, upload: Upload) -> list[str]:
        return [file["name"] for file in upload.files]


class Uploads(AnalystView):
    @endpoint(reply=Paged(OutputUploadReply))
    def get(self) -> QuerySet[Upload]:
        """List uploads of outputs: everyone's for a lead, and a researcher's own."""
        return loading.uploads(self.member).select_related("version", "job").order_by("-pk")

    @endpoint(body=OutputFilesBody, reply=OutputUploadReply, status=202)
    def post(self) -> Upload:
        """Upload files of outputs. A job matches them to examples, and stores nothing."""
        body = self.body()
        version = self.dataset(body["version"]) if "version" in body else None
        split = body.get("split", "")
        return waiting.receive(self.member, body["files"], version=version, split=split)


class OneUpload(AnalystView):
    @endpoint(reply=OutputUploadReply)
    def get(self, upload: int) -> Upload:
        """Read what matched in an upload, and its faults."""
        return loading.upload(self.member, upload)

    @endpoint()
    def delete(self, upload: int) -> None:
        """Discard an upload. Runs that were stored from it stay."""
        waiting.discard(loading.upload(self.member, upload))


class Store(AnalystView):
    @endpoint(body=StoreOutputsBody, reply=OutputUploadReply, status=202)
    def post(self, upload: int) -> Upload:
        """Store an upload's systems as runs, and score them."""
        found, body = loading.upload(self.member, upload), self.body()
        if not found.findings:
            raise InputError("The files have not been checked. Wait for the upload's job.")
        names = body.get("names", [system["name"] for system in found.findings["systems"]])
        waiting.confirm(found, names, accept_faults=body["accept_faults"])
        return found


class Order(AnalystView):
    @endpoint(reply=File(downloads.JSON_LINES))
    def get(self, version: int, split: str) -> HttpResponseBase:
        """Download what each line of a plain file of outputs must summarize."""
        return downloads.output_order(self.dataset(version), split)


urlpatterns = [
    path("outputs/", Uploads.as_view()),
    path("outputs/<int:upload>/", OneUpload.as_view()),
    path("outputs/<int:upload>/store/", Store.as_view()),
    path("versions/<int:version>/order/<slug:split>.jsonl", Order.as_view()),
]
