"""The interface behind which every metric stands.

The web process imports each metric's module to list it, so torch is imported only to score.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from modeling.examples import Example
from modeling.parts import parts_of
from modeling.progress import Progress, silent
from modeling.summarizers.base import Summaries


@dataclass(frozen=True, slots=True)
class Column:
    key: str  # "contrastive.rouge1", "summary.rouge1", or "distinctiveness" for a whole pair
    group: str  # "Contrastive", "Common", "Summary" or "Pair"
    title: str
    higher_is_better: bool | None


System = Sequence[Summaries]  # one for each example; a part that is absent is not scored
Scores = dict[Column, list[float | None]]  # one value for each example, None where undefined
Marks = list[dict[str, list[bool]]]  # for each example, by part, one for each sentence


class Metric(ABC):
    name: str
    title: str
    uses_model = False
    only_pairs = False
    needs_sources = False

    def applies(self, example: Example) -> bool:
        """Whether the example is of the right workflow, with sources if they are needed."""
        if self.only_pairs and example.is_product:
            return False
        return has_sources(example) or not self.needs_sources

    @abstractmethod
    def signature(self) -> str:
        """Name the settings and the model. The caller adds the dataset's hash."""

    @abstractmethod
    def score(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[Scores]:
        """Score each system. Give a whole split at once: inter-scores compare its examples."""

    def score_in_detail(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[tuple[Scores, Marks | None]]:
        """Also return each system's verdicts by sentence, if the metric has any."""
        return [(scores, None) for scores in self.score(examples, systems, progress)]

    def score_references(self, examples: Sequence[Example], progress: Progress = silent) -> Scores:
        """Score the first references as one system, the second as another, and take the mean."""
        most = max((len(texts) for e in examples for texts in e.references.values()), default=0)
        writers = [[_nth_references(example, n) for example in examples] for n in range(most)]
        found = self.score(examples, writers, progress)
        return {
            column: [*map(mean, zip(*(scores[column] for scores in found), strict=True))]
            for column in (found[0] if found else ())
        }


def human_bound(metric: Metric, examples: Sequence[Example], progress: Progress = silent) -> Scores:
    """Score the references themselves, in the columns where there are enough of them."""
    found = metric.score_references(examples, progress)
    return {column: values for column, values in found.items() if mean(values) is not None}


def mean(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def has_sources(example: Example) -> bool:
    return all(source.passages for source in example.sources)


@dataclass(frozen=True, slots=True)
class Figure:
    """What a metric measures of one summary. It has a column for each kind of summary."""

    key: str
    title: str
    higher_is_better: bool | None = True

    def column(self, kind: str) -> Column:
        return Column(f"{kind}.{self.key}", kind.capitalize(), self.title, self.higher_is_better)


class Tally:
    """Gathers one system's figures by summary, and gives their means by example and kind."""

    def __init__(
        self, examples: Sequence[Example], figures: Sequence[Figure], *, only: str = ""
    ) -> None:
        kinds = dict.fromkeys(part.kind for e in examples for part in parts_of(e.sources))
        self._kinds = [kind for kind in kinds if only in ("", kind)]
        self._count = len(examples)
        self._figures = figures
        self._found: dict[tuple[str, int], list[Sequence[float | None]]] = defaultdict(list)

    def add(self, row: int, kind: str, values: Sequence[float | None]) -> None:
        self._found[kind, row].append(values)

    def scores(self) -> Scores:
        scores: Scores = {}
        for kind in self._kinds:
            rows = [self._means(kind, row) for row in range(self._count)]
            for figure, values in zip(self._figures, zip(*rows, strict=True), strict=True):
                scores[figure.column(kind)] = list(values)
        return scores

    def _means(self, kind: str, row: int) -> Sequence[float | None]:
        found = self._found.get((kind, row)) or [[None] * len(self._figures)]
        return found[0] if len(found) == 1 else [*map(mean, zip(*found, strict=True))]


def _nth_references(example: Example, n: int) -> Summaries:
    return {part: texts[n] for part, texts in example.references.items() if n < len(texts)}
