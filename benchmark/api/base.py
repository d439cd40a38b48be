"""What the benchmark's endpoints share."""

from collections.abc import Collection

from rest_framework import serializers

from annotation import access
from annotation.api.base import ProjectView
from annotation.models import Role
from benchmark import loading
from benchmark.models import Version
from modeling.errors import InputError


class AnalystView(ProjectView):
    roles: Collection[Role] = access.ANALYSTS

    def dataset(self, number: int) -> Version:
        return loading.version(self.member, number)


def check_choice(name: str, given: object, choices: Collection[str]) -> None:
    """A page falls back on a default. A script would take that for what it asked, so refuse."""
    if given not in (None, "") and str(given) not in choices:
        raise InputError(f"{name}: Choose from: {', '.join(choices) or 'none'}.")


def interval_field() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="The ends of the 95% interval."
    )


class ReportHeadReply(serializers.Serializer):
    title = serializers.CharField()
    group = serializers.CharField()
    signature = serializers.CharField(help_text="How the column was computed.")


class ReportCellReply(serializers.Serializer):
    value = serializers.JSONField(allow_null=True, help_text="An unrounded number, or a text.")
    interval = interval_field()
    marks = serializers.CharField(help_text="Signs that the table's notes explain.")
    is_bold = serializers.BooleanField()


class ReportRowReply(serializers.Serializer):
    name = serializers.CharField()
    cells = ReportCellReply(many=True, help_text="One for each head.")


class ReportTableReply(serializers.Serializer):
    caption = serializers.CharField()
    heads = ReportHeadReply(many=True)
    rows = ReportRowReply(many=True)
    notes = serializers.ListField(child=serializers.CharField())
