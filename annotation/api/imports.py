"""Upload files, check how their columns were read, and start the job that imports them."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api.base import JobReply, Paged, ProjectView, endpoint
from annotation.api.replies import DeletedReply
from annotation.corpus import removal, uploads
from annotation.models import Import, SkippedRow
from jobs.models import Job


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(trim_whitespace=False), **options)


class FilesBody(serializers.Serializer):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="Tables, datasets or archives of them. Repeat the field for each file.",
    )


class LayoutChoice(serializers.Serializer):
    key = serializers.CharField(help_text="The `key` of one of the import's `layouts`.")
    mapping = serializers.DictField(
        child=_texts(max_length=50),
        default=dict,
        help_text="Each field's columns. A field that is left out keeps the columns it has.",
    )
    is_left_out = serializers.BooleanField(default=False, help_text="Import none of these tables.")


class ColumnsBody(serializers.Serializer):
    layouts = LayoutChoice(many=True)


class SkippedQuery(serializers.Serializer):
    reason = serializers.CharField(required=False)


class ReasonCount(serializers.Serializer):
    reason = serializers.CharField()
    rows = serializers.IntegerField()

    def to_representation(self, counted: tuple[str, int]) -> dict[str, Any]:
        return dict(zip(self.fields, counted, strict=True))


class SampleRow(serializers.Serializer):
    entity = serializers.CharField(source="subject.id")
    name = serializers.CharField(source="subject.name")
    region = serializers.CharField(source="subject.region")
    question = serializers.CharField(source="as_passage.question")
    text = serializers.CharField(source="as_passage.text")


class LayoutReply(serializers.Serializer):
    key = serializers.CharField()
    name = serializers.CharField(help_text="The first of the tables that have these columns.")
    files = serializers.IntegerField()
    columns = _texts()
    mapping = serializers.DictField(child=_texts(), help_text="Each field's columns.")
    missing = _texts(help_text="Fields that need a column before the import can start.")
    is_left_out = serializers.BooleanField()
    shown = SampleRow(many=True, help_text="A few rows as they would be read.")
    skipped = ReasonCount(many=True, help_text="Among the first rows.")


class ImportListing(serializers.ModelSerializer):
    job = JobReply(allow_null=True)

    class Meta:
        model = Import
        fields = [
            *("id", "title", "created_at", "is_done", "job"),
            *("entities", "documents", "items", "skipped"),
        ]


class ImportReply(ImportListing):
    layouts = LayoutReply(many=True, help_text="Its tables, until it is imported.")
    datasets = serializers.ListField(
        child=serializers.DictField(), help_text="Its files of known formats, until it is imported."
    )
    notes = _texts()
    reasons = ReasonCount(many=True, help_text="Why rows were skipped, once it is imported.")

    class Meta(ImportListing.Meta):
        fields = [*ImportListing.Meta.fields, "layouts", "datasets", "notes", "reasons"]


class SkippedRowReply(serializers.ModelSerializer):
    class Meta:
        model = SkippedRow
        fields = ["place", "reason"]


def _described(record: Import) -> dict[str, Any]:
    seen = record.preview or {}
    return {name: getattr(record, name) for name in ImportListing.Meta.fields} | {
        "layouts": uploads.layouts(record),
        "datasets": seen.get("forms", []),
        "notes": seen.get("notes", record.notes),
        "reasons": record.skipped_by_reason(),
    }


class Imports(ProjectView):
    roles = access.LEADS

    @endpoint(reply=Paged(ImportListing))
    def get(self) -> QuerySet[Import]:
        """List the imports, newest first."""
        history = self.project.imports.select_related("job")
        return history.defer("preview", "files", "notes").order_by("-pk")

    @endpoint(body=FilesBody, reply=ImportReply, status=201)
    def post(self) -> dict[str, Any]:
        """Upload files, and get a preview.

        Nothing is imported until you start the import.
        """
        return _described(uploads.receive(self.project, self.body()["files"]))


class OneImport(ProjectView):
    roles = access.LEADS

    @endpoint(reply=ImportReply)
    def get(self, upload: int) -> dict[str, Any]:
        """Read an import's preview or result."""
        return _described(self.project.imports.get(pk=upload))

    @endpoint(body=ColumnsBody, reply=ImportReply)
    def patch(self, upload: int) -> dict[str, Any]:
        """Correct which columns hold what."""
        record = self.project.imports.get(pk=upload)
        corrections = {
            layout["key"]: None if layout["is_left_out"] else layout["mapping"]
            for layout in self.body()["layouts"]
        }
        return _described(uploads.correct_columns(record, corrections))

    @endpoint(reply=DeletedReply)
    def delete(self, upload: int) -> dict[str, int]:
        """Discard an upload, or delete the documents that an import added.

        Documents that an item uses are not deleted.
        """
        record = self.project.imports.get(pk=upload)
        if record.is_done:
            return {"deleted": removal.undo(record)}
        uploads.discard(record)
        return {"deleted": 0}


class StartImport(ProjectView):
    roles = access.LEADS

    @endpoint(reply=JobReply, status=202)
    def post(self, upload: int) -> Job:
        """Import an upload: all of it, or nothing."""
        return uploads.start(self.project.imports.get(pk=upload))


class SkippedRows(ProjectView):
    roles = access.LEADS

    @endpoint(query=SkippedQuery, reply=Paged(SkippedRowReply))
    def get(self, upload: int) -> QuerySet[SkippedRow]:
        """List the rows that an import skipped."""
        return self.project.imports.get(pk=upload).skipped_rows.filter(**self.query())


urlpatterns = [
    path("imports/", Imports.as_view()),
    path("imports/<int:upload>/", OneImport.as_view()),
    path("imports/<int:upload>/start/", StartImport.as_view()),
    path("imports/<int:upload>/skipped/", SkippedRows.as_view()),
]
