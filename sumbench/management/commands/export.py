from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation import projects
from benchmark import exports
from sumbench.management import base


class Command(base.Command):
    help = "Write a dataset version, or a project's raw labels, to a folder or a zip."

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # Lets --version below take the place of Django's own.
        return super().create_parser(prog_name, subcommand, conflict_handler="resolve", **kwargs)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument(
            "--version", dest="number", type=int, metavar="N", help="default: the newest"
        )
        parser.add_argument(
            "--format", required=True, choices=[*exports.FORMATS, exports.RESPONSES]
        )
        parser.add_argument(
            "--out", required=True, type=Path, help="a folder, a .zip or, for raw labels, a .jsonl"
        )
        parser.add_argument(
            "--keep-order",
            action="store_true",
            help="leave imported QA pairs in their order, which may give the seeds away",
        )
        parser.add_argument("--overwrite", action="store_true", help="replace files that differ")

    def run(self, **options: Any) -> base.Report:
        version, paths = exports.save(
            projects.find(options["slug"]),
            format=options["format"],
            out=options["out"],
            number=options["number"],
            keep_order=options["keep_order"],
            overwrite=options["overwrite"],
            progress=self.progress,
        )
        data = {
            "version": version and version.number,
            "hash": version and version.digest,
            "files": [str(path) for path in paths],
            "audit": version and version.audit,
        }
        lines = [f"{version or 'Every response'} is in {options['out']}."]
        if version:
            lines += ["", *exports.notes(version, options["format"], options["keep_order"])]
        return base.Report(data, "\n".join(lines))
