from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation import projects
from benchmark import scores, versions
from benchmark.uploads import checking, storing
from modeling.examples import SPLITS
from modeling.formats.files import open_paths
from sumbench.management import base


class Command(base.Command):
    help = "Add outputs from anywhere to a dataset version, and score them."

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # Lets --version below take the place of Django's own.
        return super().create_parser(prog_name, subcommand, conflict_handler="resolve", **kwargs)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file a system")
        parser.add_argument(
            "--version", dest="number", type=int, metavar="N", help="default: the newest frozen"
        )
        parser.add_argument(
            "--without-sources",
            action="store_true",
            help="make a version from the files' own references, unless --version names one",
        )
        parser.add_argument("--split", choices=SPLITS, default="", help="needed for one a line")
        parser.add_argument(
            "--name",
            dest="names",
            action="append",
            help="once for each system; default: its file's",
        )
        parser.add_argument("--check", action="store_true", help="say what matches; store nothing")
        parser.add_argument(
            "--accept-faults", action="store_true", help="store what matched, though some did not"
        )

    def run(self, **options: Any) -> base.Report:
        project, number = projects.find(options["slug"]), options["number"]
        project = project if options["check"] else projects.unless_archived(project)
        is_new = options["without_sources"] and number is None
        checked = checking.check(
            project,
            open_paths(options["paths"]),
            version=None if is_new else versions.find(project, number),
            split=options["split"],
            progress=self.progress,
        )
        findings = checked.findings()
        if options["check"]:
            return base.Report(findings, checking.as_text(findings))
        kept = storing.chosen(checked, options["names"], accept_faults=options["accept_faults"])
        version = storing.version_for(checked)
        made = storing.store(version, kept)
        for run in made:
            scores.score_run(run, self.progress)
        data = {
            "version": version.number,
            "runs": [{"number": run.number, "name": run.title} for run in made],
        }
        where = f"Stored and scored in version {version.number}: {version.leaderboard_url}"
        return base.Report(findings | data, f"{checking.as_text(findings)}\n{where}")
