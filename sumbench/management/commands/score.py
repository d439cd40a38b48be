from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from modeling.metrics.registry import METRICS, find_metric
from modeling.metrics.scorecard import USUAL, score_system
from sumbench.management import base


class Command(base.Command):
    help = "Score one system's outputs against their references. Needs no project."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="the outputs")
        parser.add_argument(
            "--metric",
            action="append",
            default=[],
            metavar="NAME",
            help=f"add any of: {', '.join(name for name in METRICS if name not in USUAL)}",
        )
        parser.add_argument(
            "--dataset", type=Path, help="a file, folder or zip with the sources and references"
        )
        parser.add_argument("--split", help="train, dev or test (default: the only one, or test)")
        parser.add_argument("--human-bound", action="store_true", help="score the references too")
        parser.add_argument(
            "--per-example", action="store_true", help="with --json, add each example's values"
        )
        parser.add_argument(
            "--partial", action="store_true", help="score even if some outputs are missing or extra"
        )

    def run(self, **options: Any) -> base.Report:
        # Here, so that listing the commands does not load the file readers.
        from modeling.metrics import files

        names = [name for given in options["metric"] for name in given.replace(",", " ").split()]
        also = [find_metric(name.lower()) for name in names]
        outputs = files.read(
            options["files"],
            dataset=options["dataset"],
            split=options["split"] or "",
            partial=options["partial"],
        )
        card = score_system(
            outputs.examples,
            outputs.summaries,
            also=also,
            with_human_bound=options["human_bound"],
            progress=self.progress,
        )
        data = card.as_json(per_example=options["per_example"]) | {"warnings": outputs.warnings}
        warnings = "".join(f"Warning: {warning}\n" for warning in outputs.warnings)
        return base.Report(data, warnings + card.as_text())
