"""What a corpus holds."""

from collections.abc import Iterable

from django.db.models import Count, Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, Lower, NullIf

from annotation.models import Document, Entity, Project


def totals(project: Project) -> dict[str, int]:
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
    return found.order_by(
        Lower(Coalesce(NullIf("name", Value("")), "key", output_field=TextField())), "pk"
    )


def with_review_counts(page: Iterable[Entity]) -> list[tuple[Entity, int]]:
    shown = list(page)
    documents = Document.objects.filter(entity__in=shown)
    counts = dict(documents.values_list("entity").annotate(Count("pk")))
    return [(entity, counts.get(entity.pk, 0)) for entity in shown]
