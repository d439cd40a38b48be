"""Freezing a project's finished items as a dataset version."""

import gzip
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from django.core.files import File
from django.db import transaction
from django.utils.text import Truncator

from annotation import raw_labels
from annotation.authorship import provenance
from annotation.models import Entity, Project
from benchmark import audits, selection, snapshots
from benchmark.consistency import consistent_reads
from benchmark.conventions import convention_of
from benchmark.models import Entry, Omission, Version
from modeling.dataset_statistics import describe
from modeling.errors import InputError
from modeling.examples import SPLITS, Example
from modeling.progress import Progress, silent

_ATTEMPTS = 3
_ROWS_A_WRITE = 900


class Frozen(NamedTuple):
    version: Version
    is_new: bool
    placed: int = 0  # entities that the shares and the seed gave a split
    is_restated: bool = False  # the standing version has a new record of whose work it is

    def __str__(self) -> str:
        version = self.version
        if not self.is_new:
            same = f"The finished items are the same as in version {version.number}, so it stands."
            return same + " Its record of people and models is now up to date." * self.is_restated
        sizes = ", ".join(f"{version.sizes[split]:,} {split}" for split in SPLITS)
        return f"Froze version {version.number}: {sizes}; {version.omissions.count():,} left out."


class NothingFinished(InputError):
    pass


class _Overtaken(Exception):
    """Another freeze or an import settled something that this draft took as open."""


@dataclass
class _Draft:
    version: Version
    new_splits: dict[int, str]
    entries: list[Entry] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)


def find(project: Project, number: int | None = None) -> Version:
    """Return a version by its number, or else the newest that was frozen."""
    slug, last = project.slug, project.versions.first()
    found = newest(project) if number is None else project.versions.filter(number=number).first()
    if found:
        return found
    if last is None or number is None:
        which = "version with sources" if last else "version"
        raise InputError(f"{slug} has no {which} yet. Run: sumbench freeze {slug}")
    raise InputError(f"{slug} has no version {number}. Its newest is {last.number}.")


def newest(project: Project) -> Version | None:
    return project.versions.filter(has_sources=True).first()


def _next_number(project: Project) -> int:
    last = project.versions.first()
    return last.number + 1 if last else 1


def freeze(
    project: Project,
    *,
    shares: Mapping[str, int] | None = None,
    seed: int | None = None,
    progress: Progress = silent,
) -> Frozen:
    """Make a version, unless the newest holds the same examples.

    Shares and seed place only entities that have no split yet. They default to the last ones used.
    """
    for _ in range(_ATTEMPTS):
        last_shares, last_seed = split_defaults(project)
        try:
            return _freeze(
                project, shares or last_shares, last_seed if seed is None else seed, progress
            )
        except _Overtaken:
            continue
    raise InputError("Other freezes or imports kept changing this project. Try again.")


def split_defaults(project: Project) -> tuple[dict[str, int], int]:
    last = newest(project)
    return (last.shares, last.seed) if last else (convention_of(project).shares, 0)


def _freeze(project: Project, shares: Mapping[str, int], seed: int, progress: Progress) -> Frozen:
    progress(0, None, "Reading the project")
    with TemporaryFile() as examples, TemporaryFile() as labels:
        # A job writes its progress to the database, so none is reported from inside this block.
        with consistent_reads():
            last, number = newest(project), _next_number(project)
            picked = selection.select(project, shares=shares, seed=seed)
            version = Version(project=project, number=number, shares=dict(shares), seed=seed)
            draft = _Draft(version, picked.new_splits)
            _write_examples(draft, picked, examples)
            version.provenance = asdict(provenance.record(project, [pk for pk, _ in picked.chosen]))
            same = last if last and last.digest == version.digest else None
            if not same:
                draft.omissions = _omissions(version, picked.left_out)
                _write_labels(project, picked, labels)
        if same:
            return _restate(same, version)
        version.statistics = describe(_counted(_reread(examples), version.size, progress))
        version.audit = audits.compute(partial(_reread, examples), progress)
        _publish(draft, examples, labels)
    return Frozen(version, is_new=True, placed=len(picked.new_splits))


def _restate(standing: Version, fresh: Version) -> Frozen:
    """The same examples may now be known to be a model's work, and their cards must say so."""
    is_restated = standing.provenance != fresh.provenance
    if is_restated:
        standing.provenance = fresh.provenance
        Version.objects.filter(pk=standing.pk).update(provenance=fresh.provenance)
    return Frozen(standing, is_new=False, is_restated=is_restated)


def without_sources(project: Project, examples: Sequence[Example]) -> Version:
    """Make a version of examples that have only references, unless one holds them already."""
    for _ in range(_ATTEMPTS):
        if same := without_sources_like(project, examples):
            return same
        version = Version(project=project, number=_next_number(project), has_sources=False)
        version.shares, version.seed, version.statistics = {}, 0, []
        version.imported, version.empty_references = len(examples), 0
        draft = _Draft(version, new_splits={})
        with TemporaryFile() as file, suppress(_Overtaken):
            _write(draft, ((_title(example), example) for example in examples), file)
            _publish(draft, file, labels=BytesIO(gzip.compress(b"")))
            return version
    raise InputError("Other freezes or uploads kept changing this project. Try again.")


def without_sources_like(project: Project, examples: Iterable[Example]) -> Version | None:
    digest = hashlib.sha256(b"".join(map(snapshots.encode, examples))).hexdigest()
    return project.versions.filter(has_sources=False, digest=digest).first()


def _title(example: Example) -> str:
    """With no name to go by, a reference's first words say what an example is about."""
    reference = next(text for texts in example.references.values() for text in texts)
    return Truncator(reference).chars(56)


def _write_examples(draft: _Draft, picked: selection.Selection, file: IO[bytes]) -> None:
    if not picked.chosen:
        raise NothingFinished(_why_nothing(picked.left_out))
    version = draft.version
    version.imported = version.empty_references = 0

    def titled() -> Iterator[tuple[str, Example]]:
        for item, example in selection.load(picked.chosen):
            version.imported += item.is_imported
            version.empty_references += _count(item.references or {}) - _count(example.references)
            yield item.title, example

    _write(draft, titled(), file)


def _write(draft: _Draft, titled: Iterable[tuple[str, Example]], file: IO[bytes]) -> None:
    version, digest = draft.version, hashlib.sha256()
    version.sizes, version.rewritten = dict.fromkeys(SPLITS, 0), dict.fromkeys(SPLITS, 0)
    for position, (title, example) in enumerate(titled):
        place = {"position": position, "offset": file.tell(), "split": example.split}
        draft.entries.append(Entry(version=version, key=example.id, title=title, **place))
        line = snapshots.encode(example)
        file.write(line)
        digest.update(line)
        version.sizes[example.split] += 1
        version.rewritten[example.split] += _rewritten(example)
    version.digest = digest.hexdigest()


def _rewritten(example: Example) -> int:
    return sum(bool(passage.rewrites) for source in example.sources for passage in source.passages)


def _count(references: Mapping[str, tuple[str, ...]]) -> int:
    return sum(map(len, references.values()))


def _why_nothing(left_out: dict[int, str]) -> str:
    commonest = Counter(left_out.values()).most_common(5)
    reasons = "".join(f" {reason.rstrip('.')} ({count:,})." for reason, count in commonest)
    return f"Nothing is finished yet, so there is nothing to freeze.{reasons}"


def _omissions(version: Version, left_out: dict[int, str]) -> list[Omission]:
    titles = version.project.items.order_by("pk").values_list("pk", "title")
    return [
        Omission(version=version, title=title, reason=left_out[pk])
        for pk, title in titles
        if pk in left_out
    ]


def _write_labels(project: Project, picked: selection.Selection, file: IO[bytes]) -> None:
    with gzip.open(file, "wb", compresslevel=1) as packed:
        packed.writelines(raw_labels.lines(project, [item_id for item_id, _ in picked.chosen]))


def _reread(file: IO[bytes]) -> Iterator[Example]:
    file.seek(0)
    return map(snapshots.decode, file)


def _counted(examples: Iterator[Example], total: int, progress: Progress) -> Iterator[Example]:
    for done, example in enumerate(examples):
        progress(done, total, "Counting lengths and novel n-grams")
        yield example


def _publish(draft: _Draft, examples: IO[bytes], labels: IO[bytes]) -> None:
    """Store the files first, so that no row ever names a file that is not there."""
    version = draft.version
    folder = f"versions/{version.project_id}/{version.number}"
    try:
        version.examples_file.save(f"{folder}/examples.jsonl", File(examples), save=False)
        version.labels_file.save(f"{folder}/labels.jsonl.gz", File(labels), save=False)
        _commit(draft)
    except Exception:
        version.examples_file.delete(save=False)
        version.labels_file.delete(save=False)
        raise


@transaction.atomic
def _commit(draft: _Draft) -> None:
    project = draft.version.project
    project.lock()
    if project.versions.filter(number=draft.version.number).exists():
        raise _Overtaken
    for split in SPLITS:
        _settle([pk for pk, given in draft.new_splits.items() if given == split], split)
    draft.version.save()
    Entry.objects.bulk_create(draft.entries, batch_size=_ROWS_A_WRITE)
    Omission.objects.bulk_create(draft.omissions, batch_size=_ROWS_A_WRITE)


def _settle(entity_ids: list[int], split: str) -> None:
    for start in range(0, len(entity_ids), _ROWS_A_WRITE):
        batch = entity_ids[start : start + _ROWS_A_WRITE]
        if Entity.objects.filter(pk__in=batch, split="").update(split=split) < len(batch):
            raise _Overtaken
