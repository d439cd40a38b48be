from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db.models import QuerySet

from annotation import projects
from annotation.accounts.links import owner
from annotation.corpus.importing import import_files
from annotation.models import Import, Project
from annotation.workflows import WORKFLOWS
from benchmark.models import Version
from modeling.errors import InputError
from modeling.examples import SPLITS
from modeling.formats.columns import described
from modeling.formats.corpus import EVERY_TABLE
from modeling.formats.kinds import KINDS
from sumbench.management import base
from sumbench.management.columns import chosen_columns

LISTED_IN_TEXT = 5
LISTED_IN_JSON = 10_000


class Command(base.Command):
    help = "Import reviews, QA pairs or a finished dataset, making the project if needed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="a file, archive or folder"
        )
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--workflow", choices=list(WORKFLOWS), help="for a new project")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="FIELD=COLUMN",
            help="a field's column; repeat it to join several. "
            + " ".join(f"In {key}: {', '.join(kind.fields)}." for key, kind in KINDS.items()),
        )

    def run(self, **options: Any) -> base.Report:
        workflow = workflow_of(options["project"], options["workflow"])
        earlier = set(versions_of(options["project"]).values_list("pk", flat=True))
        record = import_files(
            partial(find_or_create, options["project"], workflow),
            options["paths"],
            workflow=workflow,
            choices={EVERY_TABLE: chosen_columns(options["map"], KINDS[workflow].fields)},
            progress=self.progress,
        )
        frozen = versions_of(options["project"]).exclude(pk__in=earlier).first()
        return base.Report(data=as_json(record, frozen), text="\n".join(as_lines(record, frozen)))


def versions_of(slug: str) -> QuerySet[Version]:
    return Version.objects.filter(project__slug=slug)


def workflow_of(slug: str, asked: str | None) -> str:
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        if asked is None:
            raise InputError(f"There is no project {slug!r}. To make it, add --workflow.")
        return asked
    if asked not in (None, project.workflow):
        raise InputError(f"The project {slug!r} follows the workflow {project.workflow}.")
    return projects.unless_archived(project).workflow


def find_or_create(slug: str, workflow: str) -> Project:
    workflow_of(slug, workflow)  # Someone may have made it while the files were read.
    project = Project.objects.filter(slug=slug).first()
    return project or projects.create(name=slug, slug=slug, workflow=workflow, lead=owner())


def as_json(record: Import, frozen: Version | None) -> dict[str, Any]:
    return {
        "entities": record.entities,
        "documents": record.documents,
        "skipped": record.skipped,
        "finished": record.items,
        "version": frozen and frozen.number,
        "columns": {table["file"]: table["fields"] for table in record.columns},
        "notes": record.notes,
        "skipped_by_reason": dict(record.skipped_by_reason()),
        "skipped_rows": list(record.skipped_rows.values("place", "reason")[:LISTED_IN_JSON]),
    }


def as_lines(record: Import, frozen: Version | None) -> Iterator[str]:
    words = WORKFLOWS[record.project.workflow].words
    finished = f", finished {words.item}s: {record.items:,}" if record.items else ""
    yield (
        f"Imported into {record.project.slug}. New {words.entities}: {record.entities:,}, "
        f"{words.document}s: {record.documents:,}{finished}."
    )
    if frozen:
        sizes = ", ".join(f"{split} {frozen.sizes[split]:,}" for split in SPLITS)
        yield f"{frozen} of the dataset is frozen: {sizes}."
    for table in record.columns:
        used = {field: names for field, names in table["fields"].items() if names}
        yield f"Columns of {table['file']}: {described(used)}."
    yield from record.notes
    for reason, count in record.skipped_by_reason():
        yield f"Skipped {count:,}. {reason}:"
        for row in record.skipped_rows.filter(reason=reason)[:LISTED_IN_TEXT]:
            yield f"  {row.place}"
        if count > LISTED_IN_TEXT:
            yield f"  and {count - LISTED_IN_TEXT:,} more: see --json, or the project's Import tab"
