from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from modeling.studies import outside, tables
from sumbench.management import base

PLACES_SHOWN = 3


class Command(base.Command):
    help = "Score a table of Best-Worst judgments. Its columns are item1 to itemN, best and worst."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--answers",
            choices=[tables.ITEMS, tables.POSITIONS],
            help="what best and worst hold, if it could be either",
        )
        parser.add_argument("--criterion", help="which to score, if the table has several")

    def run(self, **options: Any) -> base.Report:
        with options["file"].open("rb") as stream:
            found = outside.score_table(
                options["file"].name,
                stream,
                answers=options["answers"],
                criterion=options["criterion"],
            )
        # Users' text must not steer the terminal.
        lines = ("".join(filter(str.isprintable, line)) for line in _lines(found))
        return base.Report(found, "\n".join(lines))


def _lines(found: dict[str, Any]) -> Iterator[str]:
    for kind, own in found.get("parts", {}).items():
        yield from [f"Part: {kind or '(empty)'}", *_scores(own), ""]
    if "parts" in found:
        yield "All parts pooled"
    yield from _scores(found)
    for kind, places in found["odd_rows"].items():
        rows = f"{len(places):,} rows" if len(places) > 1 else "1 row"
        more = "; and more, which --json lists" * (len(places) > PLACES_SHOWN)
        yield f"In {rows}, {outside.ODDITIES[kind]}: {'; '.join(places[:PLACES_SHOWN])}{more}."


def _scores(found: dict[str, Any]) -> Iterator[str]:
    statistics = found.get("statistics", {"standings": [], "pairs": []})
    intervals = {
        standing["system"]: "  [{low:6.1f}, {high:6.1f}]".format_map(standing["score"])
        for standing in statistics["standings"]
        if standing["score"]["low"] is not None
    }
    for item, score in found["scores"].items():
        yield f"{score:6.1f}{intervals.get(item, '')}  {item}"
    yield ""
    yield f"Items: {len(found['scores']):,}. Judgments: {found['judgments']:,}."
    if intervals:
        judges = " and judges" if statistics["judges"] > 1 else " only"
        yield f"Intervals are 95%, and resample examples{judges}."
    for pair in statistics["pairs"]:
        if pair["is_significant"]:
            yield f"{pair['higher']} beats {pair['lower']} (Holm's p = {pair['gap']['p']:.2g})."
