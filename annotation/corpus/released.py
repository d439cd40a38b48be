"""Joining CoQASum's release to the QA pairs that a project holds."""

from collections import defaultdict
from collections.abc import Iterator

from annotation.corpus.staging import with_digests
from annotation.corpus.storing import in_batches
from annotation.models import Document, Project
from modeling.examples import Passage, Source
from modeling.formats import release
from modeling.formats.records import Finished, Release


def join(project: Project, released: Release) -> tuple[list[Finished], list[str]]:
    """Return the released products, ready for `store_finished`, and notes on them."""
    joined, notes = release.join(released, _products(project, released))
    return list(map(with_digests, joined)), notes


def _products(project: Project, released: Release) -> Iterator[Source]:
    entities = project.entities.values_list("pk", "key", "name", "region")
    named = [row for row in entities if release.has_product(released, row[1], row[3])]
    for batch in in_batches(named, 200):
        documents = Document.objects.filter(entity__in=[row[0] for row in batch]).order_by("pk")
        passages = defaultdict(list)
        for row in documents.values_list(
            "entity", "key", "text", "question", "question_id", "question_type"
        ):
            passages[row[0]].append(Passage(*row[1:]))
        for pk, key, name, category in batch:
            yield Source(key, name, category, tuple(passages[pk]))
