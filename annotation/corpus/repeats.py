"""Rows that come a second time in another form, which their digests do not show."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter

from django.db.models import Count

from annotation.corpus.staging import Staged
from annotation.models import Document, Import
from modeling.errors import InputError
from modeling.formats.columns import described
from modeling.text import words

# Ids alone prove nothing: two exports may each number their rows from 1.
SHARED_WORDS = 0.8
COMPARED_UNDER_ONE_ID = 5
_DETAILS = {"name", "region", "category"}


def refuse_other_columns(record: Import) -> None:
    """Stop a table that was imported before from being stored again through other columns."""
    if not record.documents or not record.columns:
        return
    now = {(table["file"], table["layout"]): table["fields"] for table in record.columns}
    earlier = record.project.imports.filter(is_done=True, documents__gt=0)
    for tables in earlier.values_list("columns", flat=True):
        for table in tables:
            then = table["fields"]
            fields = now.get((table["file"], table["layout"]), then)
            if changed := {
                f: then[f] for f in sorted(then.keys() - _DETAILS) if then[f] != fields[f]
            }:
                raise InputError(
                    f"{table['file']} was imported before with {described(changed)}, so its rows "
                    "would be stored twice. Undo that import on the Import tab first, or rename "
                    "the file if you want both."
                )


def edited_reviews(record: Import, staged: Staged, entity_ids: Mapping[str, int]) -> dict[int, str]:
    """Return this import's reviews that reword an earlier one with their id, and their places."""
    edited = {(d.entity_id, d.digest): d.pk for d in _edited(record)}
    if not edited:
        return {}
    places: dict[int, str] = {}
    for batch in staged.documents.batches():
        for place, entity, digest, *_ in batch:
            if pk := edited.get((entity_ids[entity], digest)):
                # A row with no place belongs to a finished example, which needs it as it is.
                places[pk] = place and places.get(pk, place)
    return {pk: place for pk, place in places.items() if place}


def _edited(record: Import) -> Iterator[Document]:
    reviews = Document.objects.filter(entity__project=record.project, question="")
    twice = reviews.values("entity", "key").annotate(copies=Count("pk")).filter(copies__gt=1)
    shared = reviews.filter(entity__in=twice.values("entity")).order_by("entity", "key", "pk")
    for _, group in groupby(shared.iterator(), attrgetter("entity_id", "key")):
        earlier: list[set[str]] = []
        for review in group:
            own = set(words(review.text))
            is_alike = any(len(own & e) >= SHARED_WORDS * min(len(own), len(e)) for e in earlier)
            if is_alike and review.pk >= record.first_document:
                yield review
            elif len(earlier) < COMPARED_UNDER_ONE_ID:
                earlier.append(own)
