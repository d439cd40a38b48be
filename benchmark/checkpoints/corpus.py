"""The reviews of a project that a system may learn from without references."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypedDict

from django.db.models import Max, QuerySet

from annotation.models import Document, Entity, Project
from modeling.summarizers.base import Texts

_ENTITIES_A_READ = 100


class Pinned(TypedDict):
    entities: list[int]
    last_document: int


def spare_entities(project: Project) -> QuerySet[Entity]:
    """Return those that are in no benchmark, and not on their way into one."""
    return project.entities.filter(split="", sides=None)


def pin(project: Project) -> Pinned:
    """Fix the corpus, so that a resumed run reads the same one and its record names it all."""
    return Pinned(
        entities=list(spare_entities(project).order_by("pk").values_list("pk", flat=True)),
        last_document=Document.objects.aggregate(last=Max("pk", default=0))["last"],
    )


def read(pinned: Pinned) -> Iterator[tuple[str, Texts]]:
    """Yield each entity's id and reviews. No query stays open while the caller works."""
    documents = Document.objects.filter(pk__lte=pinned["last_document"]).order_by("entity", "pk")
    for start in range(0, len(pinned["entities"]), _ENTITIES_A_READ):
        batch = documents.filter(entity__in=pinned["entities"][start : start + _ENTITIES_A_READ])
        reviews = defaultdict(list)
        for key, text in batch.values_list("entity__key", "text"):
            reviews[key].append(text)
        yield from ((key, tuple(texts)) for key, texts in reviews.items())
