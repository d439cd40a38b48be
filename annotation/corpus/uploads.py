"""Files sent from the browser: kept in storage, previewed, and then imported by a job."""

import uuid
from collections.abc import Iterable, Iterator, Sequence

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.corpus import importing
from annotation.models import Import, Project
from jobs import queue
from jobs.models import Job
from modeling.errors import InputError
from modeling.formats import preview
from modeling.formats.corpus import Choices
from modeling.formats.files import File
from modeling.formats.kinds import KINDS
from modeling.formats.names import storable
from modeling.progress import Progress

JOB = "annotation.import"


def receive(project: Project, uploads: Sequence[UploadedFile]) -> Import:
    """Look at the start of the files and keep them. If they cannot be read, nothing is kept."""
    if not uploads:
        raise InputError("Choose one or more files first.")
    named = [(storable(upload.name or "upload"), upload) for upload in uploads]
    seen = preview.look((File(name, upload) for name, upload in named), KINDS[project.workflow])
    files = [[name, default_storage.save(f"imports/{uuid.uuid4().hex}", f)] for name, f in named]
    title = importing.title_of(name for name, _ in named)
    return project.imports.create(title=title, files=files, preview=seen)


def layouts(record: Import, choices: Choices | None = None) -> list[preview.Layout]:
    """Return the upload's tables as the lead's choices read them, or as other choices would."""
    chosen = record.choices if choices is None else choices
    return preview.layouts(record.preview, chosen, KINDS[record.project.workflow])


def _waiting(record: Import) -> Import:
    """Lock and reload an upload that is neither imported nor being imported."""
    record.project.lock()
    fresh = Import.objects.filter(pk=record.pk).first()
    if fresh is None or fresh.is_done or (fresh.job and fresh.job.is_active):
        raise InputError("This import has already been started.")
    return fresh


@transaction.atomic
def choose_columns(record: Import, choices: Choices) -> Import:
    record = _waiting(record)
    record.choices, record.job = dict(choices), None
    record.save(update_fields=["choices", "job"])
    return record


@transaction.atomic
def correct_columns(record: Import, corrections: Choices) -> Import:
    """Change some fields of some layouts by their columns' names, and keep the other choices."""
    record = _waiting(record)
    present = {layout.key: layout for layout in layouts(record)}
    choices = dict(record.choices)
    for key, mapping in corrections.items():
        if key not in present:
            raise InputError(
                f"There is no layout {key!r}. Layouts: {', '.join(present) or 'none'}."
            )
        for field, columns in (mapping or {}).items():
            _check_choice(present[key], field, columns)
        choices[key] = None if mapping is None else present[key].mapping | dict(mapping)
    return choose_columns(record, choices)


def _check_choice(layout: preview.Layout, field: str, columns: Sequence[str]) -> None:
    if field not in layout.mapping:
        raise InputError(f"There is no field {field!r}. Fields: {', '.join(layout.mapping)}.")
    if unknown := [column for column in columns if column not in layout.columns]:
        raise InputError(f"{layout.name} has no column {unknown[0]!r}.")


@transaction.atomic
def start(record: Import) -> Job:
    record = _waiting(record)
    for layout in layouts(record):
        if layout.missing:
            raise InputError(f"Choose the {' and the '.join(layout.missing)} of {layout.name}.")
    record.job = queue.enqueue(
        JOB,
        title=f"Import {record.title}",
        scope=record.project.job_scope,
        arguments={"import_id": record.pk},
        link=record.get_absolute_url(),
    )
    record.save(update_fields=["job"])
    return record.job


@transaction.atomic
def discard(record: Import) -> None:
    record = _waiting(record)
    record.delete()
    transaction.on_commit(lambda: _delete_files(record.files))


def run(import_id: int, progress: Progress) -> Import:
    """Import an upload. Run again, it only finishes what a crash may have left undone."""
    record = _load(import_id)
    if not record.is_done:
        workflow = record.project.workflow
        with importing.read(_open(record), workflow, record.choices, progress) as staged:
            progress(0, None, "Saving")
            with transaction.atomic():
                record.project.lock()
                record = _load(import_id)
                if not record.is_done:
                    record.preview = None
                    importing.store(record, staged)
    _delete_files(record.files)
    importing.announce(record)
    return record


def _load(import_id: int) -> Import:
    try:
        return Import.objects.select_related("project").get(pk=import_id)
    except Import.DoesNotExist:
        raise InputError("This upload was discarded. Upload the files again.") from None


def _open(record: Import) -> Iterator[File]:
    for name, stored in record.files:
        with default_storage.open(stored) as opened:
            yield File(name, opened)


def _delete_files(files: Iterable[Sequence[str]]) -> None:
    for _, stored in files:
        default_storage.delete(stored)
