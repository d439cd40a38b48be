from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.core.validators import slug_re

from annotation import projects
from benchmark import audits, versions
from modeling.errors import InputError
from sumbench import database
from sumbench.management import base


class Command(base.Command):
    help = "Check a project's dataset version, or a dataset's files, before you publish it."
    needs_database = False  # Files need none.

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # Lets --version below take the place of Django's own.
        return super().create_parser(prog_name, subcommand, conflict_handler="resolve", **kwargs)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="+", metavar="SLUG|PATH", help="a project, or files")
        parser.add_argument(
            "--version", dest="number", type=int, metavar="N", help="default: the newest"
        )

    def run(self, **options: Any) -> base.Report:
        names, number = options["names"], options["number"]
        # A folder may share its name with a project, so --version settles it for the project.
        if len(names) == 1 and _is_slug(names[0], sure=number is not None):
            database.migrate()
            version = versions.find(projects.find(names[0]), number)
            if not version.has_sources:
                raise InputError(f"{version} has no sources, so there is nothing to audit.")
            audit, subject = version.audit, f"version {version.number} of {names[0]}"
        elif number is None:
            audit = audits.of_files([*map(Path, names)], self.progress)
            subject = f"the files in {', '.join(names)}"
        else:
            raise InputError("--version goes with one project's slug, not with files.")
        return base.Report(audit, f"Audit of {subject}\n\n{audits.as_text(audit)}")


def _is_slug(name: str, *, sure: bool) -> bool:
    return bool(slug_re.match(name)) and (sure or not Path(name).exists())
