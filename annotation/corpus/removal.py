"""Taking back what was imported by mistake."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.corpus import bulk
from annotation.models import Document, Import, Project, Side
from modeling.errors import InputError


@transaction.atomic
def undo(record: Import) -> int:
    """Delete the documents that one import added, and return how many."""
    project = record.project
    project.lock()
    added = (record.first_document, record.last_document)
    deleted = _delete(project, Document.objects.filter(entity__project=project, pk__range=added))
    record.delete()
    return deleted


@transaction.atomic
def clear(project: Project) -> int:
    """Delete the whole corpus, and return how many documents it had."""
    project.lock()
    deleted = _delete(project, Document.objects.filter(entity__project=project))
    project.imports.filter(is_done=True).delete()
    project.regions.all().delete()
    return deleted


def _delete(project: Project, documents: QuerySet[Document]) -> int:
    sides = Side.objects.filter(entity__in=documents.values("entity")).select_related("item")
    for side in sides.iterator():
        if documents.filter(pk__in=side.document_ids).exists():
            raise InputError(f"These reviews cannot be deleted: the pair {side.item} uses them.")
    deleted = bulk.delete(documents)
    has_documents = Exists(Document.objects.filter(entity=OuterRef("pk")))
    bulk.delete(project.entities.filter(~has_documents, split=""))
    return deleted
