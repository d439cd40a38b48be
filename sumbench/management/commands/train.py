from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from modeling.errors import InputError
from modeling.formats.kinds import REVIEWS
from modeling.summarizers.learner import Learner
from modeling.training import card, folders, processes
from modeling.training.record import Record
from modeling.training.watching import Point, Watcher
from sumbench.management import base, systems
from sumbench.management.columns import chosen_columns


class Command(base.Command):
    help = (
        "Train a system on a dataset's files, into a checkpoint. Needs no project. "
        "If it is stopped, the same command resumes it."
    )
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.usage = "%(prog)s DATASET --system NAME --out DIR [options]"
        parser.add_argument("dataset", type=Path, metavar="DATASET", help="a file, folder or zip")
        parser.add_argument(
            "--out", required=True, type=Path, metavar="DIR", help="a new or empty folder"
        )
        parser.add_argument(
            "--dev",
            type=Path,
            metavar="FILE",
            help="examples to choose the best weights by (default: DATASET's dev split)",
        )
        paths: dict[str, Any] = {"action": "append", "default": [], "type": Path}
        parser.add_argument(
            "--corpus",
            metavar="PATH",
            help="reviews for self-supervision, in any form that `import` reads; repeatable",
            **paths,
        )
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="FIELD=COLUMN",
            help="a column of the corpus's tables, as for `import`",
        )
        parser.add_argument(
            "--leave-out",
            metavar="FILE",
            help="another dataset whose entities must stay out of the corpus; repeatable",
            **paths,
        )
        systems.add_arguments(parser, for_training=True)

    def run(self, **options: Any) -> base.Report | None:
        # Here, so that listing the commands does not load the file readers.
        from modeling.summarizers.training_files import train_on_files

        learner, out = systems.build(options), options["out"]
        if not isinstance(learner, Learner):
            raise InputError(f"{learner.name} trains no weights. Run it with `sumbench summarize`.")
        team, was_finished = processes.team(), folders.is_finished(out)
        watcher = self._watcher() if team.is_main_process else Watcher()
        data = {name: options[name] for name in ("dev", "corpus", "leave_out")}
        data["columns"] = chosen_columns(options["map"], REVIEWS.fields)
        try:
            record = train_on_files(learner, options["dataset"], out=out, watcher=watcher, **data)
        except (KeyboardInterrupt, SystemExit):
            watcher.log(_how_to_resume(out))
            raise
        team.destroy_process_group()
        return _report(record, out, was_finished) if team.is_main_process else None

    def _watcher(self) -> Watcher:
        told: set[tuple[str, int]] = set()

        def tell_scores(history: list[Point]) -> None:
            for point in history:
                if point.dev_rouge1 is not None and (point.model, point.step) not in told:
                    told.add((point.model, point.step))
                    self.progress.say(_reading(point))

        return Watcher(progress=self.progress, history=tell_scores, log=self.progress.say)


def _reading(point: Point) -> str:
    dev = "" if point.dev_rouge1 is None else f", dev ROUGE-1 {point.dev_rouge1:.2f}"
    return f"{point.model}, {point.stage}, step {point.step:,}: loss {point.loss:.3f}{dev}"


def _how_to_resume(out: Path) -> str:
    if folders.is_resumable(out):
        return f"Stopped. Run the same command again to resume from what is saved in {out}."
    return "Stopped. Run the same command again to carry on."


def _report(record: Record, out: Path, was_finished: bool) -> base.Report:
    findings = record.findings
    lines = [
        f"{out} already holds this training, finished. Nothing was changed."
        if was_finished
        else f"Trained {record.system} in {findings.seconds / 60:,.1f} minutes, into {out}.",
        *(f"Kept {_reading(point)}." for point in card.kept_points(findings)),
        *(f"Chose {t.setting} {t.value:g} on dev." for t in findings.trials if t.is_chosen),
        card.cut_input(findings),
        *findings.notes,
    ]
    data = record.model_dump(mode="json", exclude={"format", "asked", "trained_on", "findings"})
    data |= asdict(findings) | {"checkpoint": str(out), "was_finished": was_finished}
    return base.Report(data, "\n".join(lines))
