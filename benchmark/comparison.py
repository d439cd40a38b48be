"""One example laid out for reading: a column for each summary, a row for each writer or run."""

from dataclasses import dataclass

from benchmark import snapshots
from benchmark.models import Entry, Output, Run
from modeling.examples import Source
from modeling.parts import Part, parts_of
from modeling.text import count_words


@dataclass(frozen=True)
class Column:
    part: Part
    subject: str


@dataclass(frozen=True)
class Cell:
    column: Column
    texts: list[str]

    @property
    def counted_texts(self) -> list[tuple[str, int]]:
        return [(text, count_words(text)) for text in self.texts if text]


@dataclass(frozen=True)
class Comparison:
    sources: tuple[Source, ...]
    columns: list[Column]
    references: list[Cell]
    outputs: list[tuple[Run, list[Cell]]]  # no cells where a run did not cover this split


def compare(entry: Entry, runs: list[Run]) -> Comparison:
    example = snapshots.example(entry)
    columns = [Column(p, _subject(p.pick(example.sources))) for p in parts_of(example.sources)]
    made = dict(Output.objects.filter(entry=entry, run__in=runs).values_list("run", "summaries"))
    return Comparison(
        sources=example.sources,
        columns=columns,
        references=[Cell(c, list(example.references[c.part.key])) for c in columns],
        outputs=[
            (run, [Cell(c, [made[run.pk][c.part.key]]) for c in columns if run.pk in made])
            for run in runs
        ],
    )


def _subject(sources: list[Source]) -> str:
    return "Both" if len(sources) > 1 else sources[0].name or sources[0].id
