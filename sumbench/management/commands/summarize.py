from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from sumbench.management import base, systems


class Command(base.Command):
    help = "Summarize a dataset's files with one system. Needs no project."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", type=Path, metavar="DATASET", help="a file, folder or zip")
        parser.add_argument(
            "--split", help="train, dev (or val, or validation) or test (default: every example)"
        )
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        systems.add_arguments(parser)

    def run(self, **options: Any) -> base.Report:
        # Here, so that listing the commands does not load the file readers.
        from modeling.summarizers.files import summarize_dataset

        summarizer = systems.build(options)
        count, settings = summarize_dataset(
            summarizer,
            options["dataset"],
            split=options["split"] or "",
            out=options["out"],
            progress=self.progress,
        )
        data = {"summaries": count, "settings": settings}
        return base.Report(data, f"Wrote {count:,} summaries to {options['out']}.")
