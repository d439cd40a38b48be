"""One example laid out for reading: a column for each summary, a row for each writer or run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import isnan

from benchmark import scores, snapshots
from benchmark.models import Entry, Output, Run, Score
from benchmark.reading.marking import CutSource, SourcePiece, Text, mark
from benchmark.reading.picks import Choice, Picks, picks_of
from modeling.dataset_statistics import category_name
from modeling.examples import Example, Origin, Passage, Source
from modeling.parts import Part, parts_of
from modeling.qa.shuffling import by_question

_ORIGINS = {
    Origin.SEED: "Seed",
    Origin.SAME_QUESTION: "Same question",
    Origin.SIMILAR_QUESTION: "Similar question",
    Origin.STAND_IN: "Stand-in seed",
}

Figure = tuple[scores.Label, float]


@dataclass(frozen=True)
class Column:
    part: Part
    subject: str


@dataclass(frozen=True)
class Cell:
    column: Column
    texts: list[Text]
    is_given: bool = True  # a run may hold only some of a pair's summaries


@dataclass(frozen=True)
class Row:
    run: Run
    cells: list[Cell]  # none where the run has no output for this example
    scores: list[Figure]
    tokens_cut: int = 0  # from its input, to fit the model
    picks: Picks | None = None

    @property
    def main_scores(self) -> list[Figure]:
        return self._grouped(score for score in self.scores if score[0].higher_is_better)

    @property
    def other_scores(self) -> list[Figure]:
        return self._grouped(score for score in self.scores if not score[0].higher_is_better)

    def _grouped(self, figures: Iterable[Figure]) -> list[Figure]:
        groups = [label.group for label, _ in self.scores]
        return sorted(figures, key=lambda figure: groups.index(figure[0].group))

    @property
    def is_by_entailment(self) -> bool:
        return any(text.is_by_entailment for cell in self.cells for text in cell.texts)


@dataclass(frozen=True)
class Answer:
    passage: Passage
    pieces: list[SourcePiece]
    choices: list[Choice]  # of each run that has a classifier

    @property
    def is_picked(self) -> bool:
        return any(choice.is_picked for choice in self.choices)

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
    sources: list[CutSource]
    columns: list[Column]
    references: list[Cell]
    outputs: list[Row]
    product: Product | None


def compare(entry: Entry, runs: Sequence[Run]) -> Comparison:
    example = snapshots.example(entry)
    sources = [CutSource(source, side) for side, source in enumerate(example.sources)]
    columns = [Column(part, _subject(part, example)) for part in parts_of(sources)]
    made = {output.run_id: output for output in Output.objects.filter(entry=entry, run__in=runs)}
    figures = _scores(entry, runs)

    def row(run: Run) -> Row:
        if not (output := made.get(run.pk)):
            return Row(run, [], figures[run.pk])
        verdicts = scores.supported_sentences(run, entry) or {}
        cells = [_output(c, output.summaries, example, sources, verdicts) for c in columns]
        picks = picks_of(run, example, output.notes)
        return Row(run, cells, figures[run.pk], output.notes.get("tokens_cut", 0), picks)

    rows = list(map(row, runs))
    return Comparison(
        sources=sources,
        columns=columns,
        references=[_written(c, example.references[c.part.key], sources) for c in columns],
        outputs=rows,
        product=_product(example, columns[0], sources[0], rows) if example.is_product else None,
    )


def _output(
    column: Column,
    summaries: dict[str, str],
    example: Example,
    sources: list[CutSource],
    verdicts: dict[str, list[bool]],
) -> Cell:
    key = column.part.key
    if not (text := summaries.get(key)):
        return Cell(column, [], is_given=key in summaries)
    own = column.part.pick(sources)
    return Cell(column, [mark(text, own, example.references[key], verdicts.get(key))])


def _written(column: Column, texts: Sequence[str], sources: list[CutSource]) -> Cell:
    """People paraphrase, so few shared words are no sign that a reference lacks support."""
    marked = [mark(text, column.part.pick(sources)) for text in texts if text]
    trusted = [
        replace(text, sentences=[replace(s, is_unsupported=False) for s in text.sentences])
        for text in marked
    ]
    return Cell(column, trusted)


def _scores(entry: Entry, runs: Sequence[Run]) -> dict[int | None, list[Figure]]:
    found = defaultdict(list)
    for score in Score.objects.filter(run__in=runs, split=entry.split).order_by("pk"):
        if not isnan(value := score.values[entry.position - score.start]):
            found[score.run_id].append((score.label, value))
    return found


def threads(cut: CutSource, picks: Sequence[Picks]) -> list[tuple[str, list[Answer]]]:
    """Gather each question's answers, with what each classifier made of them."""
    pieces, passages = dict(cut.passages), cut.source.passages
    columns = [each.choices for each in picks]
    # By identity, since a file may hold one pair twice.
    choices = {id(passage): own for passage, *own in zip(passages, *columns, strict=True)}
    return [
        (group[0].question, [Answer(p, pieces[p], choices[id(p)]) for p in group])
        for group in by_question(passages).values()
    ]


def _product(example: Example, column: Column, cut: CutSource, rows: Sequence[Row]) -> Product:
    questions = threads(cut, [row.picks for row in rows if row.picks])
    return Product(cut.source, _written(column, [example.raw_summary], [cut]), questions)


def _subject(part: Part, example: Example) -> str:
    [source, *others] = part.pick(example.sources)
    if others:
        return "Both"
    return source.name or (source.id if source.passages else f"Entity {part.key.upper()}")
