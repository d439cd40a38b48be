"""A checkpoint's files in the storage.

A stored file never changes, and counts only while `Checkpoint.files` names it. So one write to
that row switches from one whole set of files to the next.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from django.core.files import File
from django.core.files.storage import default_storage

from benchmark.models import Checkpoint
from modeling.errors import InputError

_BLOCK = 1 << 20


class Stored(TypedDict):
    path: str
    size: int
    sha256: str


Files = dict[str, Stored]  # by their names in the checkpoint's folder


class Damaged(InputError):
    pass


def upload(checkpoint: Checkpoint, folder: Path) -> Files:
    """Store those of a folder's files whose content the checkpoint lacks, and describe them all."""
    held = {stored["sha256"]: stored for stored in checkpoint.files.values()}
    files = {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            if digest not in held:
                name = f"{checkpoint.pk}-{checkpoint.attempt}-{digest[:16]}"
                saved = default_storage.save(f"{_home(checkpoint.project_id)}/{name}", File(file))
                held[digest] = Stored(path=saved, size=path.stat().st_size, sha256=digest)
        files[path.relative_to(folder).as_posix()] = held[digest]
    return files


def fetch(checkpoint: Checkpoint, folder: Path) -> None:
    for name in checkpoint.files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as file:
            file.writelines(chunks(checkpoint, name))


def chunks(checkpoint: Checkpoint, name: str) -> Iterator[bytes]:
    stored, digest = checkpoint.files[name], hashlib.sha256()
    try:
        with default_storage.open(stored["path"]) as file:
            for chunk in file.chunks(_BLOCK):
                digest.update(chunk)
                yield chunk
    except FileNotFoundError:
        raise Damaged(f"The storage has no {name} for the checkpoint of {checkpoint}.") from None
    if digest.hexdigest() != stored["sha256"]:
        raise Damaged(f"The stored {name} of the checkpoint of {checkpoint} is damaged.")


def delete_replaced(old: Files, new: Files) -> None:
    for path in _paths(old) - _paths(new):
        default_storage.delete(path)


def sweep(project_id: int) -> None:
    """Delete what no checkpoint names, but for what a current attempt may be about to name."""
    home, names = _home(project_id), list[str]()
    with suppress(FileNotFoundError):
        _, names = default_storage.listdir(home)
    # Read after the listing, so that no listed file is newer than these rows.
    rows = Checkpoint.objects.filter(project=project_id).values_list("pk", "attempt", "files")
    named = {path for _, _, files in rows for path in _paths(files)}
    current = tuple(f"{pk}-{attempt}-" for pk, attempt, _ in rows)
    for name in names:
        if f"{home}/{name}" not in named and not name.startswith(current):
            default_storage.delete(f"{home}/{name}")


def _home(project_id: int) -> str:
    return f"checkpoints/{project_id}"


def _paths(files: Files) -> set[str]:
    return {stored["path"] for stored in files.values()}
