"""An upload by page or API: its files wait in the storage while a person reads what was found."""

from collections.abc import Iterator, Sequence
from typing import Any
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from annotation.models import Member
from benchmark import scores
from benchmark.models import Run, Upload, Version
from benchmark.uploads import checking, storing
from jobs import queue
from modeling.errors import InputError
from modeling.formats.files import File
from modeling.formats.names import counted, storable
from modeling.progress import Progress, silent

CHECK = "benchmark.upload.check"
STORE = "benchmark.upload.store"


def receive(
    author: Member, files: Sequence[UploadedFile], *, version: Version | None, split: str
) -> Upload:
    if not files:
        raise InputError("Choose at least one file of outputs.")
    names = [storable(file.name or "") for file in files]
    if len(set(names)) < len(names):
        raise InputError("Two of these files have the same name. Name each after its system.")
    folder = f"outputs/{author.project_id}/{uuid4().hex}"
    saved = [
        {"name": names[at], "path": default_storage.save(f"{folder}-{at}", file)}
        for at, file in enumerate(files)
    ]
    with transaction.atomic():
        upload = Upload.objects.create(
            project=author.project, version=version, author=author, files=saved, split=split
        )
        _enqueue(upload, CHECK, "Check")
    return upload


def _enqueue(upload: Upload, kind: str, verb: str, **arguments: Any) -> None:
    upload.job = queue.enqueue(
        kind,
        title=f"{verb} uploaded outputs",
        scope=upload.project.job_scope,
        arguments={"upload_id": upload.pk, **arguments},
        link=upload.get_absolute_url(),
    )
    upload.save(update_fields=["job"])


def _opened(upload: Upload) -> Iterator[File]:
    for file in upload.files:
        with default_storage.open(file["path"]) as stream:
            yield File(file["name"], stream)


def _checked(upload: Upload, progress: Progress) -> checking.Checked:
    project, files = upload.project, _opened(upload)
    return checking.check(
        project, files, version=upload.version, split=upload.split, progress=progress
    )


def check(upload: Upload, progress: Progress = silent) -> None:
    Upload.objects.filter(pk=upload.pk).update(findings=_checked(upload, progress).findings())


@transaction.atomic
def confirm(upload: Upload, names: list[str], *, accept_faults: bool) -> None:
    """Have a worker store the systems that were given a name."""
    upload.project.lock()
    upload.refresh_from_db()
    if upload.stored_at or not upload.findings or (upload.job and upload.job.is_active):
        return
    if len(names) != len(systems := upload.findings["systems"]):
        raise InputError(f"Give {counted(len(systems), 'name')}, one for each system found.")
    named = list(zip(systems, names, strict=True))
    names = [" ".join(name.split()) if system["matched"] else "" for system, name in named]
    kept = [system for system, name in zip(systems, names, strict=True) if name]
    if not kept:
        raise InputError("Give at least one system a name, or discard this upload.")
    if any(system["faults"] for system in kept) and not accept_faults:
        raise InputError("Nothing was stored. Correct the files, or tick the box to accept them.")
    storing.check_names(upload.version, list(filter(None, names)))
    _enqueue(upload, STORE, "Store and score", names=names, accept_faults=accept_faults)


def store(
    upload: Upload, names: list[str], *, accept_faults: bool, progress: Progress = silent
) -> None:
    if not upload.stored_at:
        checked = _checked(upload, progress)
        candidates = storing.chosen(checked, names, accept_faults=accept_faults)
        upload.version = storing.version_for(checked)
        with transaction.atomic():
            waiting = Upload.objects.filter(pk=upload.pk, stored_at=None)
            if waiting.update(stored_at=timezone.now(), version=upload.version):
                storing.store(upload.version, candidates, author=upload.author)
    _delete_files(upload)
    for run in Run.objects.filter(version=upload.version, name__in=list(filter(None, names))):
        scores.score_run(run, progress)


def discard(upload: Upload) -> None:
    if upload.job and upload.job.is_active:
        raise InputError("Cancel this upload's job before you discard it.")
    _delete_files(upload)
    upload.delete()


def _delete_files(upload: Upload) -> None:
    for file in upload.files:
        default_storage.delete(file["path"])
