"""What a corpus holds."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Lower

from annotation.models import Document, Entity, Project


def totals(project: Project) -> dict[str, int]:
    return project.corpus_size or _count(project)


def recount(project: Project) -> None:
    """Store the totals of a locked project whose corpus has changed."""
    project.corpus_size = _count(project)
    project.save(update_fields=["corpus_size"])


def _count(project: Project) -> dict[str, int]:
    return {
        "entities": project.entities.count(),
        "documents": Document.objects.filter(entity__project=project).count(),
        "regions": project.entities.exclude(region="").values("region").distinct().count(),
    }


def entities(project: Project, search: str = "") -> QuerySet[Entity]:
    """Return the entities that have every word in their name, id or region, by name."""
    found = project.entities.all()
    for word in search.replace("\0", "").split()[:10]:
        word = word[:200]
        found = found.filter(
            Q(name__icontains=word) | Q(key__icontains=word) | Q(region__icontains=word)
        )
    return found.order_by(Lower("name"), "pk")


def with_document_counts(page: Iterable[Entity]) -> list[tuple[Entity, int]]:
    shown = list(page)
    documents = Document.objects.filter(entity__in=shown)
    counts = dict(documents.values_list("entity").annotate(Count("pk")))
    return [(entity, counts.get(entity.pk, 0)) for entity in shown]


def questions(product: Entity) -> QuerySet[Any]:
    """Return a product's different questions, in the order of their first answers."""
    asked = product.documents.values("question").annotate(first=Min("pk"))
    return asked.order_by("first").values_list("question", flat=True)


def with_answers(product: Entity, page: Iterable[Any]) -> list[tuple[str, list[Document]]]:
    answers: dict[str, list[Document]] = {question: [] for question in page}
    for document in product.documents.filter(question__in=list(answers)).order_by("pk"):
        answers[document.question].append(document)
    return list(answers.items())
