"""Importing files into a project: all of them, or nothing."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from django.db import transaction

from annotation.corpus import browsing, released
from annotation.corpus.finished import store_finished
from annotation.corpus.staging import Staged, stage
from annotation.corpus.storing import store_documents
from annotation.models import Import, Project
from annotation.signals import dataset_imported
from annotation.workflows import WORKFLOWS
from modeling.formats.corpus import Choices, read_corpus
from modeling.formats.files import File, open_paths
from modeling.formats.kinds import KINDS
from modeling.formats.names import listed, storable
from modeling.formats.records import Note
from modeling.progress import Progress, silent


def import_files(
    project: Project | Callable[[], Project],
    paths: Sequence[Path],
    *,
    workflow: str = "",
    choices: Choices | None = None,
    progress: Progress = silent,
) -> Import:
    """Import files and folders, and return the record of what they added.

    `project` can be a function that makes one, of the given `workflow`. It runs in the import's
    own transaction, so a broken file leaves no project behind.
    """
    workflow = project.workflow if isinstance(project, Project) else workflow
    with read(open_paths(paths), workflow, choices, progress) as staged, transaction.atomic():
        target = project if isinstance(project, Project) else project()
        target.lock()
        record = target.imports.create(title=title_of(path.resolve().name for path in paths))
        store(record, staged)
    announce(record)
    return record


def read(
    files: Iterable[File | Note], workflow: str, choices: Choices | None, progress: Progress
) -> AbstractContextManager[Staged]:
    records = read_corpus(files, choices, KINDS[workflow])
    return stage(records, WORKFLOWS[workflow].words, progress)


def title_of(names: Iterable[str]) -> str:
    return storable(listed(list(names), most=3))


def store(record: Import, staged: Staged) -> None:
    """Write an import. The caller holds a transaction and the project's lock."""
    record.columns = [table._asdict() for table in staged.tables.values()]
    store_documents(record, staged)
    store_finished(record, staged.finished, staged.words)
    record.notes, record.is_done = staged.notes, True
    if staged.release.summaries:
        products, notes = released.join(record.project, staged.release)
        store_finished(record, products, staged.words)
        record.notes = notes + staged.notes
    record.save()
    browsing.recount(record.project)


def announce(record: Import) -> None:
    if record.items:
        dataset_imported.send(sender=Project, project=record.project)
