"""An answer laid out for reading, with the marks and columns of side by side."""

from dataclasses import dataclass
from typing import Any

from annotation.models import Document
from benchmark.compare import sources
from benchmark.compare.questions import Question
from benchmark.models import Run
from benchmark.reading import comparison
from benchmark.reading.comparison import Cell, Column
from benchmark.reading.marking import CutSource, mark
from benchmark.reading.picks import Picks, picks_of
from jobs.models import Job, State
from modeling.errors import InputError
from modeling.examples import Source
from modeling.parts import Part, parts_of


@dataclass(frozen=True)
class Reading:
    """What was read of one entity."""

    source: Source
    rule: str
    total: int  # the documents that it has

    @property
    def name(self) -> str:
        return self.source.name or self.source.id


class _Product(comparison.Product):
    has_origins = True  # No pair is labelled here, and that is not for want of labels in a file.


@dataclass(frozen=True)
class Answer:
    job: Job
    facts: dict[str, Any]  # as `answering.answer` gives them
    settings: dict[str, float]
    readings: list[Reading]
    sources: list[CutSource]
    cells: list[Cell]
    picks: Picks | None

    has_sources = True  # Side by side's templates ask this of a dataset version.

    @property
    def trained_on(self) -> list[str]:
        return [read.name for read in self.readings if read.source.id in self.facts["trained_on"]]

    @property
    def product(self) -> comparison.Product:
        [cut] = self.sources
        questions = comparison.threads(cut, [self.picks] if self.picks else [])
        return _Product(cut.source, Cell(self.cells[0].column, []), questions)


def lay_out(job: Job) -> Answer | None:
    """Return None if the job has no answer, or if what it read has left the corpus."""
    if job.state != State.SUCCEEDED or not (facts := job.result):
        return None
    question = Question.from_json(job.arguments["question"])
    try:
        example = sources.load(question.selections)
    except InputError:
        return None
    cuts = [CutSource(source, side) for side, source in enumerate(example.sources)]
    readings = [
        Reading(
            source=source,
            rule=selection.rule,
            total=Document.objects.filter(entity=selection.entity_id).count(),
        )
        for source, selection in zip(example.sources, question.selections, strict=True)
    ]
    cells = [_cell(part, facts["summaries"][part.key], cuts, readings) for part in parts_of(cuts)]
    picks = picks_of(Run(system=facts["system"]), example, facts["notes"])
    return Answer(job, facts, question.settings, readings, cuts, cells, picks)


def _cell(part: Part, text: str, cuts: list[CutSource], readings: list[Reading]) -> Cell:
    [first, *others] = part.pick(readings)
    column = Column(part, "Both" if others else first.name)
    return Cell(column, [mark(text, part.pick(cuts))] if text.strip() else [])
