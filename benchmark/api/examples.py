"""A version's examples: as a list, and one at a time beside the outputs of its runs."""

from typing import Any

from django.urls import path
from rest_framework import serializers

from annotation.api import paging
from annotation.api.base import Page, Paged, endpoint
from benchmark import snapshots
from benchmark.api.base import AnalystView, check_choice
from benchmark.models import Version
from benchmark.reading import browsing, comparison
from benchmark.reading.marking import Text
from modeling.examples import SPLITS


class ExampleRunsQuery(serializers.Serializer):
    run = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text=f"Ids of finished runs. By default, the first {browsing.RUNS_AT_FIRST}.",
    )


class ExampleQuery(ExampleRunsQuery):
    split = serializers.ChoiceField(SPLITS, required=False)
    find = serializers.CharField(
        required=False, max_length=200, help_text="Text in a name, id, source, reference or output."
    )
    sort = serializers.CharField(
        required=False,
        help_text="`disagreement`, or a column such as `contrastive.rouge1`. "
        "A minus in front puts the highest first.",
    )


class EntryReply(serializers.Serializer):
    position = serializers.IntegerField()
    key = serializers.CharField()
    title = serializers.CharField()
    split = serializers.CharField()


class ListedExampleReply(EntryReply):
    figure = serializers.FloatField(allow_null=True, help_text="What the list is sorted by.")


class ExamplePassageReply(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    question = serializers.CharField()
    origin = serializers.CharField(help_text="How a QA pair got into its example, such as `seed`.")


class ExampleSourceReply(serializers.Serializer):
    id = serializers.CharField()
    name = serializers.CharField()
    region = serializers.CharField()
    passages = ExamplePassageReply(many=True)


class MarkedSentenceReply(serializers.Serializer):
    text = serializers.CharField()
    is_unsupported = serializers.BooleanField()
    evidence = serializers.ListField(
        child=serializers.CharField(), help_text="The source sentences most like it."
    )


class MarkedSummaryReply(serializers.Serializer):
    part = serializers.CharField(help_text="`a`, `b` or `common`; of a product, `summary`.")
    is_by_entailment = serializers.BooleanField(help_text="If not, shared words judged support.")
    sentences = MarkedSentenceReply(many=True)


class ExampleOutputReply(serializers.Serializer):
    run = serializers.IntegerField()
    name = serializers.CharField()
    summaries = MarkedSummaryReply(many=True)
    scores = serializers.DictField(child=serializers.FloatField())
    tokens_cut = serializers.IntegerField(help_text="From its input, to fit the model.")


class ExampleReply(EntryReply):
    sources = ExampleSourceReply(many=True)
    references = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))
    raw_summary = serializers.CharField(help_text="A product's chosen rewrites, joined.")
    outputs = ExampleOutputReply(many=True)


def _choices(version: Version, asked: dict[str, Any]) -> browsing.Choices:
    named = [str(pk) for pk in asked.pop("run", [])]
    choices = browsing.choose(version, runs=named, **asked)
    for pk in named:
        check_choice("run", pk, [str(run.pk) for run in choices.runs])
    check_choice("split", asked.get("split"), version.splits)
    check_choice("sort", asked.get("sort"), [sort.key for sort in choices.sorts])
    return choices


def _sentences(text: Text, quotes: dict[str, str]) -> list[dict[str, Any]]:
    return [
        {
            "text": "".join(piece.text for piece in sentence.pieces),
            "is_unsupported": sentence.is_unsupported,
            "evidence": [quotes[source] for source in sentence.behind],
        }
        for sentence in text.sentences
    ]


def _output(row: comparison.Row, quotes: dict[str, str]) -> dict[str, Any]:
    summaries = [
        {
            "part": cell.column.part.key,
            "is_by_entailment": text.is_by_entailment,
            "sentences": _sentences(text, quotes),
        }
        for cell in row.cells
        for text in cell.texts
    ]
    return {
        "run": row.run.pk,
        "name": row.run.title,
        "summaries": summaries,
        "scores": {label.key: value for label, value in row.scores},
        "tokens_cut": row.tokens_cut,
    }


class Examples(AnalystView):
    @endpoint(query=ExampleQuery, reply=Paged(ListedExampleReply))
    def get(self, version: int) -> Page:
        """List, search or sort a version's examples."""
        found = self.dataset(version)
        listing = _choices(found, self.query()).listing()
        cursor, limit = paging.asked(self.request)
        end = (cursor or 0) + limit
        positions = listing.positions[cursor:end]
        entries = snapshots.entries_at(found, positions)
        rows = [vars(entries[at]) | {"figure": listing.figures.get(at)} for at in positions]
        return Page(rows, end if end < len(listing.positions) else None)


class SideBySide(AnalystView):
    @endpoint(query=ExampleRunsQuery, reply=ExampleReply)
    def get(self, version: int, position: int) -> dict[str, Any]:
        """Read an example side by side with outputs, their scores and their evidence."""
        found = self.dataset(version)
        entry = found.entries.get(position=position)
        compared = comparison.compare(entry, _choices(found, self.query()).chosen)
        quotes = {p.id: p.text for cut in compared.sources for _, own in cut.passages for p in own}
        example = snapshots.example(entry)
        return vars(entry) | {
            "sources": example.sources,
            "references": example.references,
            "raw_summary": example.raw_summary,
            "outputs": [_output(row, quotes) for row in compared.outputs if row.cells],
        }


urlpatterns = [
    path("versions/<int:version>/examples/", Examples.as_view()),
    path("versions/<int:version>/examples/<int:position>/", SideBySide.as_view()),
]
