from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from modeling.errors import InputError
from sumbench.management import base, systems


class Command(base.Command):
    help = "Summarize a dataset's files with one system. Needs no project."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.usage = "%(prog)s DATASET (--system NAME | --checkpoint DIR) --out FILE [options]"
        parser.add_argument("dataset", type=Path, metavar="DATASET", help="a file, folder or zip")
        parser.add_argument(
            "--split", help="train, dev (or val, or validation) or test (default: every example)"
        )
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        parser.add_argument(
            "--checkpoint",
            type=Path,
            metavar="DIR",
            help="a folder that `sumbench train` wrote; it brings its system and settings",
        )
        systems.add_arguments(parser, for_training=False)

    def run(self, **options: Any) -> base.Report:
        # Here, so that listing the commands does not load the file readers.
        from modeling.summarizers import files

        dataset, out = options["dataset"], options["out"]
        task = {"split": options["split"] or "", "out": out, "progress": self.progress}
        if folder := options["checkpoint"]:
            name, given = options["system"] or "", systems.given_settings(options)
            written = files.summarize_from_checkpoint(
                folder, dataset, system=name, overrides=given, **task
            )
        elif options["system"]:
            written = files.summarize_dataset(systems.build(options), dataset, **task)
        else:
            raise InputError("Give --system NAME, or --checkpoint DIR.")
        text = f"Wrote {written.summaries:,} summaries to {out}."
        if written.tokens_cut:
            text += (
                f" Input was cut to fit in {written.examples_cut:,} of {written.examples:,} "
                f"examples, by {written.tokens_cut:,} tokens in all."
            )
        return base.Report(asdict(written), text)
