"""The quick half of an import: write what was staged, inside the caller's transaction."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db.models import Max

from annotation.corpus import bulk, repeats
from annotation.corpus.staging import BATCH_ROWS, DOCUMENT_COLUMNS, Staged
from annotation.models import Document, Entity, Import, Project, Region, SkippedRow
from modeling.formats.namesakes import is_named, same_entities
from modeling.formats.records import Review, Subject
from modeling.formats.reviews import COPY
from modeling.formats.tripadvisor import name_regions

EDITED = "It has the id of an earlier review, and nearly its text"

T = TypeVar("T")


def in_batches(rows: Sequence[T], size: int = BATCH_ROWS) -> Iterator[Sequence[T]]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


def store_documents(record: Import, staged: Staged) -> None:
    """Add the entities and documents that the project lacks, and count them on `record`."""
    for batch in staged.skipped.batches():
        skip(record, batch)
    _restore_named_junk(record, staged)
    entity_ids = _entity_ids(record, staged)
    record.first_document = _last_document_id() + 1
    for batch in staged.documents.batches():
        rows = [(entity_ids[row[1]], *row[2:]) for row in batch]
        columns = f"entity_id, {DOCUMENT_COLUMNS}"
        added = bulk.insert(Document, columns, rows, returning="entity_id, digest")
        record.documents += len(added)
        if len(added) < len(rows):
            places = _not_added([row[0] for row in batch], [row[:2] for row in rows], set(added))
            skip(record, [(place, COPY, None) for place in places if place])
    record.last_document = _last_document_id()
    repeats.refuse_other_columns(record)
    if record.documents and staged.has_review_ids:
        for edited in in_batches(list(repeats.edited_reviews(record, staged, entity_ids).items())):
            record.documents -= bulk.delete(Document.objects.filter(pk__in=dict(edited)))
            skip(record, [(place, EDITED, None) for _, place in edited])


def skip(record: Import, rows: Sequence[tuple[str | None, ...]]) -> None:
    columns = "source_id, place, reason, review"
    bulk.insert(SkippedRow, columns, [(record.pk, *row) for row in rows])
    record.skipped += len(rows)


def _restore_named_junk(record: Import, staged: Staged) -> None:
    """Stage the skipped reviews, of this import or an earlier one, that a dataset names by id."""
    sources = [s for f in staged.finished if not f.has_text for s in f.example.sources]
    named = {(source.id, passage.id) for source in sources for passage in source.passages}
    if not named:
        return
    junk = SkippedRow.objects.filter(source__project=record.project, review__isnull=False)
    restored = []
    for row in junk.iterator():
        entity, key, text = row.review or []
        if (entity, key) in named:
            staged.add(Review("", Subject(entity), key, text))
            restored.append(row.pk)
    for ids in in_batches(restored):
        record.skipped -= bulk.delete(record.skipped_rows.filter(pk__in=ids))


def _last_document_id() -> int:
    return Document.objects.aggregate(last=Max("pk"))["last"] or 0


def _not_added(places: list[str], identities: list[T], added: set[T]) -> Iterator[str]:
    for place, identity in zip(places, identities, strict=True):
        if identity in added:
            added.remove(identity)  # any further row like it is a copy
        else:
            yield place


def _entity_ids(record: Import, staged: Staged) -> dict[str, int]:
    """Store the entities, and return the row of each key that the files use."""
    same = _same_entities(record.project, staged)
    subjects: dict[str, Subject] = {}
    for subject in staged.subjects.values():
        key = same.get(subject.id, subject.id)
        subjects[key] = subjects.get(key, Subject(key)).completed_by(subject)
    ids: dict[str, int] = {}
    for batch in in_batches(_with_region_names(record.project, list(subjects.values()))):
        ids |= _store_entities(record, batch)
    return ids | {key: ids[other] for key, other in same.items()}


def _same_entities(project: Project, staged: Staged) -> dict[str, str]:
    exact = {source.id for finished in staged.finished for source in finished.example.sources}
    new = [s for s in staged.subjects.values() if is_named(s) and s.id not in exact]
    if not new:
        return {}
    known = project.entities.values_list("key", "name", "region")
    return same_entities((Subject(*row) for row in known.iterator()), new)


def _with_region_names(project: Project, subjects: list[Subject]) -> list[Subject]:
    known = dict(project.regions.values_list("code", "name"))
    new = name_regions(subjects, known)
    Region.objects.bulk_create(Region(project=project, code=c, name=n) for c, n in new.items())
    names = known | new
    return [s._replace(region=names[s.region_code]) if s.region_code else s for s in subjects]


def _store_entities(record: Import, subjects: Sequence[Subject]) -> dict[str, int]:
    project = record.project
    rows = [(project.pk, s.id, s.name, s.region, "") for s in subjects]
    ids = dict(bulk.insert(Entity, "project_id, key, name, region, split", rows, "key, id"))
    record.entities += len(ids)
    known = {subject.id: subject for subject in subjects if subject.id not in ids}
    completed = []
    for entity in project.entities.filter(key__in=list(known)):
        ids[entity.key] = entity.pk
        subject = known[entity.key]
        # A later file can fill in a name or a region, but changes none.
        details = (entity.name or subject.name, entity.region or subject.region)
        if details != (entity.name, entity.region):
            entity.name, entity.region = details
            completed.append(entity)
    Entity.objects.bulk_update(completed, ["name", "region"], batch_size=200)
    return ids
