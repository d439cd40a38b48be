"""Taking back what was imported by mistake."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.corpus import browsing, bulk
from annotation.models import Document, Import, Item, Project, SeedSurvey, Side
from annotation.workflows import WORKFLOWS
from modeling.errors import InputError
from modeling.formats.kinds import QA_PAIRS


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
    if item := _item_using(project, documents):
        words = WORKFLOWS[project.workflow].words
        is_draft = item.state == Item.State.DRAFT
        way_out = f" First remove the {words.item}s that are not started." if is_draft else ""
        raise InputError(
            f"These {words.document}s cannot be deleted: the {words.item} {item} uses them."
            + way_out
        )
    deleted = bulk.delete(documents)
    if deleted and not project.items.exists():
        SeedSurvey.objects.filter(project=project).delete()  # It counts what is now gone.
    has_documents = Exists(Document.objects.filter(entity=OuterRef("pk")))
    bulk.delete(project.entities.filter(~has_documents, split=""))
    browsing.recount(project)
    return deleted


def _item_using(project: Project, documents: QuerySet[Document]) -> Item | None:
    sides = Side.objects.filter(entity__in=documents.values("entity")).select_related("item")
    for side in sides.iterator():
        # A product's spare seeds, and the answers that enrich it, come from all of its pairs.
        uses_all = project.workflow == QA_PAIRS.workflow and not side.item.is_imported
        if uses_all or documents.filter(pk__in=side.document_ids).exists():
            return side.item
    return None
