"""The formats in which a project's data leaves Sumbench."""

import gzip
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from django.core.files.storage import default_storage

from annotation import raw_labels
from annotation.models import Project
from benchmark import snapshots, versions
from benchmark.models import Terms, Version
from modeling.errors import InputError
from modeling.examples import SPLITS
from modeling.exports import cocotrip, huggingface, targets
from modeling.exports.release import File, Release
from modeling.progress import Progress, silent

# The one format that needs no version: the project's raw labels as they stand.
RESPONSES = "responses"
_BLOCK = 1 << 18


@dataclass(frozen=True)
class Format:
    title: str
    description: str
    files: Callable[[Version], Iterator[File]]


def release(version: Version) -> Release:
    terms = terms_of(version.project)
    return Release(
        name=version.project.name,
        number=version.number,
        digest=version.digest,
        frozen_on=version.created_at.date(),
        examples=partial(snapshots.examples, version),
        sizes={split: version.sizes[split] for split in SPLITS},
        statistics=version.statistics,
        empty_references=version.empty_references,
        imported=version.imported,
        is_model_written=version.project.is_sample,
        licence=terms.licence,
        credit=terms.credit,
    )


def terms_of(project: Project) -> Terms:
    return Terms.objects.filter(project=project).first() or Terms(project=project)


def _labels(version: Version) -> Iterator[bytes]:
    with default_storage.open(str(version.labels_file)) as packed, gzip.open(packed) as file:
        yield from iter(partial(file.read, _BLOCK), b"")


FORMATS = {
    "cocotrip": Format(
        "CoCoTrip files",
        "The splits, anno.json and the training files, as the CoCoSum code reads them.",
        lambda version: cocotrip.files(release(version)),
    ),
    "huggingface": Format(
        "Hugging Face dataset",
        "Opens with datasets.load_dataset. With a dataset card and Croissant metadata.",
        lambda version: huggingface.files(release(version)),
    ),
    "labels": Format(
        "Raw labels",
        "The tasks behind this version and their responses, under pseudonyms.",
        lambda version: iter([File("labels.jsonl", _labels(version))]),
    ),
}


def save(
    project: Project,
    *,
    format: str,
    out: Path,
    number: int | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> tuple[Version | None, list[Path]]:
    """Write an export to disk. Return the version that it holds, and the files written."""
    if format != RESPONSES:
        version = versions.find(project, number)
        files = FORMATS[format].files(version)
    elif number is None:
        version, files = None, iter([File("responses.jsonl", raw_labels.lines(project))])
    else:
        raise InputError(f"{RESPONSES} are as they stand now. For a version's, export labels.")
    watched = (File(file.name, _counted(file, progress)) for file in files)
    return version, targets.save(watched, out, overwrite=overwrite)


def _counted(file: File, progress: Progress) -> Iterator[bytes]:
    written, megabytes = 0, -1
    for chunk in file.chunks:
        written += len(chunk)
        if written // 10**6 > megabytes:
            megabytes = written // 10**6
            progress(megabytes, None, f"{file.name}, MB")
        yield chunk
