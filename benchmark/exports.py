"""The formats in which a project's data leaves Sumbench."""

import gzip
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from django.core.files.storage import default_storage

from annotation import raw_labels
from annotation.models import Project
from benchmark import audits, snapshots, versions
from benchmark.conventions import convention_of
from benchmark.models import Terms, Version
from modeling.errors import InputError
from modeling.examples import SPLITS
from modeling.exports import cocotrip, coqasum, huggingface, rewrites, targets
from modeling.exports.release import File, Release
from modeling.progress import Progress, silent

# The one format that needs no version: the project's raw labels as they stand.
RESPONSES = "responses"
_BLOCK = 1 << 18


@dataclass(frozen=True)
class Format:
    title: str
    description: str
    layout: Callable[[Release], Iterator[File]] | None  # None for raw labels
    lack: Callable[[Version], str] = lambda version: ""  # says why there is nothing to write

    @property
    def holds_examples(self) -> bool:
        return self.layout is not None


def release(version: Version, *, keep_order: bool = False) -> Release:
    terms = terms_of(version.project)
    frozen = Release(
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
        audit=audits.summary_lines(version.audit),
        of_products=version.of_products,
        rewritten={split: version.rewritten[split] for split in SPLITS},
        licence=terms.licence,
        credit=terms.credit,
        provenance=version.made_by,
    )
    return frozen if keep_order else frozen.shuffled()


def terms_of(project: Project) -> Terms:
    return Terms.objects.filter(project=project).first() or Terms(project=project)


def _labels(version: Version) -> Iterator[bytes]:
    with default_storage.open(str(version.labels_file)) as packed, gzip.open(packed) as file:
        yield from iter(partial(file.read, _BLOCK), b"")


FORMATS = {
    "cocotrip": Format(
        "CoCoTrip files",
        "The splits, anno.json and the training files, as the CoCoSum code reads them.",
        cocotrip.files,
    ),
    "coqasum": Format(
        "CoQASum files",
        "qa_summary_filtered_train.json, _val.json and _test.json, in CoQASum's own form.",
        coqasum.files,
    ),
    "huggingface": Format(
        "Hugging Face dataset",
        "Opens with datasets.load_dataset. With a dataset card and Croissant metadata.",
        huggingface.files,
    ),
    "rewrites": Format(
        "Rewriting pairs",
        "Each seed with its rewrites, as a Hugging Face dataset of its own in the same splits.",
        rewrites.files,
        lambda version: "" if any(version.rewritten.values()) else "has no rewrites",
    ),
    "labels": Format(
        "Raw labels",
        "The tasks behind this version and their responses, under pseudonyms.",
        None,
        lambda version: "" if version.imported < version.size else "was imported with no tasks",
    ),
}


def offered(version: Version) -> dict[str, Format]:
    """Return the formats of the version's workflow that it has something to put in."""
    return {
        key: FORMATS[key]
        for key in convention_of(version.project).formats
        if version.has_sources and not FORMATS[key].lack(version)
    }


def files(version: Version, format: str, *, keep_order: bool = False) -> Iterator[File]:
    """Check the format at once, and return the files to be read later."""
    if not version.has_sources:
        raise InputError(f"{version} has no sources, so there is no dataset to export.")
    if format not in (choices := offered(version)):
        why = f"belongs to a {version.project.workflow} project"
        if format in convention_of(version.project).formats:
            why = FORMATS[format].lack(version)
        raise InputError(
            f"{version} {why}, so it has no {format} export. Choose from: {', '.join(choices)}."
        )
    if layout := choices[format].layout:
        return layout(release(version, keep_order=keep_order))
    return iter([File("labels.jsonl", _labels(version))])


def notes(version: Version, format: str, keep_order: bool) -> list[str]:
    """Return what anyone should read before they publish an export."""
    made = release(version, keep_order=keep_order)
    has_order = version.of_products and FORMATS[format].holds_examples
    return [*made.audit, made.order_note] if has_order else made.audit


def save(
    project: Project,
    *,
    format: str,
    out: Path,
    number: int | None = None,
    keep_order: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> tuple[Version | None, list[Path]]:
    """Write an export to disk. Return the version that it holds, and the files written."""
    if format != RESPONSES:
        version = versions.find(project, number)
        made = files(version, format, keep_order=keep_order)
    elif number is None:
        version, made = None, iter([File("responses.jsonl", raw_labels.lines(project))])
    else:
        raise InputError(f"{RESPONSES} are as they stand now. For a version's, export labels.")
    watched = (File(file.name, _counted(file, progress)) for file in made)
    return version, targets.save(watched, out, overwrite=overwrite)


def _counted(file: File, progress: Progress) -> Iterator[bytes]:
    written, megabytes = 0, -1
    for chunk in file.chunks:
        written += len(chunk)
        if written // 10**6 > megabytes:
            megabytes = written // 10**6
            progress(megabytes, None, f"{file.name}, MB")
        yield chunk
