from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation import projects
from annotation.aspects import classifiers
from modeling.aspects.definitions import hotel_aspects, parse_aspects
from modeling.aspects.labels import LabelTable, read_labels
from modeling.aspects.tables import read_sentences
from modeling.aspects.training import train
from modeling.embeddings import DEFAULT_ENCODER
from modeling.errors import InputError
from modeling.formats.files import SUFFIXES
from sumbench import database
from sumbench.management import base


class Command(base.Command):
    help = "Add an aspect column to a table that has a sentence column."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="CSV to write")
        parser.add_argument(
            "--train", type=Path, metavar="FILE", help="learn from its sentence and aspect columns"
        )
        parser.add_argument(
            "--aspect",
            action="append",
            metavar="NAME[:DESCRIPTION]",
            help="give once for each aspect, to use those and not the six hotel aspects",
        )
        parser.add_argument("--encoder", help=f"a hub name or folder (default: {DEFAULT_ENCODER})")
        parser.add_argument("--project", metavar="SLUG", help="use this project's classifier")

    def run(self, **options: Any) -> base.Report:
        source, out = options["file"], options["out"]
        _check_options(options)
        with source.open("rb") as stream:
            table = read_sentences(source.name, stream)
        group = self._by_project if options["project"] else self._by_training
        sentences = table.sentences
        chosen, facts = group(sentences, options)
        aspects = table.aspects(dict(zip(sentences, chosen, strict=True)))
        with out.open("w", encoding="utf-8", newline="") as file:
            table.write(file, aspects)
        counts = dict(Counter(filter(None, aspects)).most_common())
        data = {"rows": len(aspects), "aspects": counts, **facts}
        return base.Report(data, _describe(out, data))

    def _by_project(
        self, sentences: list[str], options: dict[str, Any]
    ) -> tuple[list[str], dict[str, Any]]:
        database.migrate()
        trained = classifiers.current(projects.find(options["project"]), self.progress)
        return [aspect.name for aspect, _ in trained.place(sentences, self.progress)], {}

    def _by_training(
        self, sentences: list[str], options: dict[str, Any]
    ) -> tuple[list[str], dict[str, Any]]:
        aspects = parse_aspects(options["aspect"]) if options["aspect"] else hotel_aspects()
        given = LabelTable([], [])
        if path := options["train"]:
            with path.open("rb") as stream:
                given = read_labels(path.name, stream, [aspect.name for aspect in aspects])
        model = options["encoder"] or DEFAULT_ENCODER
        classifier, report = train(aspects, given.labels, model=model, progress=self.progress)
        chosen = [choice.aspect for choice in classifier.classify(sentences, self.progress)]
        return chosen, {**vars(report), "skipped": given.skipped}


def _check_options(options: dict[str, Any]) -> None:
    """Fail now, and not after minutes of training."""
    out = options["out"]
    if options["project"] and any(options[name] for name in ("train", "aspect", "encoder")):
        raise InputError("A project has its own labels, aspects and encoder. Give --project alone.")
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"Cannot write {out}: --out must name a file in a folder that exists.")
    if out.suffix.lower() in SUFFIXES - {".csv"}:
        raise InputError(f"The output is CSV, so it cannot be named {out.name}.")
    inputs = filter(None, (options["file"], options["train"]))
    if out.exists() and any(out.samefile(path) for path in inputs):
        raise InputError(f"Writing {out} would replace a file that is read. Choose another --out.")


def _describe(out: Path, data: dict[str, Any]) -> str:
    lines = [f"Skipped {place}: {reason}" for place, reason in data.get("skipped", ())]
    if held_out := data.get("held_out"):
        share = data["held_out_right"] / held_out
        lines.append(f"Right on {share:.1%} of {held_out:,} labels held out of training.")
    lines.append(f"Wrote {out}. Rows: {data['rows']:,}.")
    lines += [f"{count:>9,}  {name}" for name, count in data["aspects"].items()]
    return "\n".join(lines)
