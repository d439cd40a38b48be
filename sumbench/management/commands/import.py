from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation import projects
from annotation.accounts.links import owner
from annotation.corpus.importing import import_files
from annotation.models import Import, Project
from annotation.workflows import WORKFLOWS
from modeling.errors import InputError
from modeling.formats.columns import FIELDS
from modeling.formats.corpus import EVERY_TABLE
from sumbench.management import base

LISTED_IN_TEXT = 5
LISTED_IN_JSON = 10_000


class Command(base.Command):
    help = "Import reviews or a finished dataset, making the project if needed."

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
            help=f"the column for one of {', '.join(FIELDS)}; repeat it to join several",
        )

    def run(self, **options: Any) -> base.Report:
        record = import_files(
            partial(find_or_create, options["project"], options["workflow"]),
            options["paths"],
            choices={EVERY_TABLE: chosen_columns(options["map"])},
            progress=self.progress,
        )
        return base.Report(data=as_json(record), text="\n".join(as_lines(record)))


def find_or_create(slug: str, workflow: str | None) -> Project:
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        if workflow is None:
            raise InputError(f"There is no project {slug!r}. To make it, add --workflow.")
        return projects.create(name=slug, slug=slug, workflow=workflow, lead=owner())
    if workflow not in (None, project.workflow):
        raise InputError(f"The project {slug!r} follows the workflow {project.workflow}.")
    return project


def chosen_columns(pairs: list[str]) -> dict[str, list[str]]:
    chosen: dict[str, list[str]] = {}
    for pair in pairs:
        field, equals, column = pair.partition("=")
        if not equals or field.lower() not in FIELDS:
            raise InputError(f"--map {pair}: write FIELD=COLUMN, for {', '.join(FIELDS)}.")
        chosen.setdefault(field.lower(), []).append(column)
    return chosen


def as_json(record: Import) -> dict[str, Any]:
    return {
        "entities": record.entities,
        "documents": record.documents,
        "skipped": record.skipped,
        "pairs": record.items,
        "notes": record.notes,
        "skipped_by_reason": dict(record.skipped_by_reason()),
        "skipped_rows": list(record.skipped_rows.values("place", "reason")[:LISTED_IN_JSON]),
    }


def as_lines(record: Import) -> Iterator[str]:
    pairs = f", finished pairs: {record.items:,}" if record.items else ""
    yield (
        f"Imported into {record.project.slug}. "
        f"New entities: {record.entities:,}, reviews: {record.documents:,}{pairs}."
    )
    yield from record.notes
    for reason, count in record.skipped_by_reason():
        yield f"Skipped {count:,}. {reason}:"
        for row in record.skipped_rows.filter(reason=reason)[:LISTED_IN_TEXT]:
            yield f"  {row.place}"
        if count > LISTED_IN_TEXT:
            yield f"  and {count - LISTED_IN_TEXT:,} more: see --json, or the project's Import tab"
