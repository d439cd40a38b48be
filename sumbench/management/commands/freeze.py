from typing import Any

from django.core.management.base import CommandParser

from annotation import projects
from benchmark import audits, versions
from modeling.examples import SPLITS
from sumbench.management import base

_NO_EFFECT = "The shares and seed had no effect: everything finished has its split already."


class Command(base.Command):
    help = "Make a dataset version of a project's finished items."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument(
            "--shares",
            nargs=3,
            type=int,
            metavar=("TRAIN", "DEV", "TEST"),
            help="relative sizes of the splits (default: the last ones used; at first 20 10 18 "
            "for pairs and 80 10 10 for products)",
        )
        parser.add_argument("--seed", type=int, help="default: the last one used, or 0")

    def run(self, **options: Any) -> base.Report:
        given = options["shares"]
        frozen = versions.freeze(
            projects.unless_archived(projects.find(options["slug"])),
            shares=dict(zip(SPLITS, given, strict=True)) if given else None,
            seed=options["seed"],
            progress=self.progress,
        )
        version = frozen.version
        data = {
            "version": version.number,
            "hash": version.digest,
            "is_new": frozen.is_new,
            "newly_placed": frozen.placed,
            "splits": version.sizes,
            "left_out": version.omissions.count(),
            "empty_references": version.empty_references,
            "statistics": version.statistics,
            "audit": version.audit,
        }
        lines = [str(frozen), f"Hash: {version.digest}", "", *audits.summary_lines(version.audit)]
        if (given or options["seed"] is not None) and not frozen.placed:
            lines.insert(1, _NO_EFFECT)
        return base.Report(data, "\n".join(lines))
