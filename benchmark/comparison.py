"""One example laid out for reading: a column for each summary, a row for each writer or run."""

from dataclasses import dataclass

from benchmark import snapshots
from benchmark.models import Entry, Output, Run
from modeling.dataset_statistics import category_name
from modeling.examples import Example, Origin, Passage, Source
from modeling.parts import Part, parts_of
from modeling.qa.shuffling import by_question
from modeling.text import count_words

_ORIGINS = {
    Origin.SEED: "Seed",
    Origin.SAME_QUESTION: "Same question",
    Origin.SIMILAR_QUESTION: "Similar question",
    Origin.STAND_IN: "Stand-in seed",
}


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
class Answer:
    passage: Passage

    @property
    def origin(self) -> str:
        return _ORIGINS.get(self.passage.origin, "")


@dataclass(frozen=True)
class Product:
    source: Source
    raw_summary: Cell
    questions: list[tuple[str, list[Answer]]]

    @property
    def category(self) -> str:
        return category_name(self.source.region)

    @property
    def has_origins(self) -> bool:
        return any(passage.origin for passage in self.source.passages)


@dataclass(frozen=True)
class Comparison:
    sources: tuple[Source, ...]
    columns: list[Column]
    references: list[Cell]
    outputs: list[tuple[Run, list[Cell]]]  # no cells where a run did not cover this split
    product: Product | None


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
        product=_product(example, columns[0]) if example.is_product else None,
    )


def _product(example: Example, column: Column) -> Product:
    [source] = example.sources
    groups = by_question(source.passages).values()
    questions = [(group[0].question, list(map(Answer, group))) for group in groups]
    return Product(source, Cell(column, [example.raw_summary]), questions)


def _subject(sources: list[Source]) -> str:
    return "Both" if len(sources) > 1 else sources[0].name or sources[0].id
