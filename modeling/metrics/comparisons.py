"""Metrics that compare texts: with references, within a pair, and between pairs.

Each works with any measure of likeness, which is ROUGE or BERTScore.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from modeling.examples import Example
from modeling.metrics.base import Figure, Metric, Scores, System, Tally
from modeling.parts import parts_of
from modeling.progress import Progress, silent

Case = tuple[str, Sequence[str]]  # a candidate, and one or more references

# Comparing every pair with every other is quadratic. CoCoTrip, with 48 pairs, is under the limit.
MOST_OTHER_PAIRS = 50


class Likeness(ABC):
    name: str
    title: str
    uses_model: bool
    figures: tuple[Figure, ...]
    several_references: str  # what it does with them, for the signature

    @abstractmethod
    def settings(self) -> str: ...

    @abstractmethod
    def compare(
        self, cases: Sequence[Case], progress: Progress = silent
    ) -> Iterator[Sequence[float]]:
        """Yield each case's figures. Cases that share texts should lie together."""


class _Comparison(NamedTuple):
    system: int
    row: int
    kind: str
    case: Case


class _Comparing(Metric):
    only = ""  # the one kind of summary that it scores, if not all

    def __init__(self, likeness: Likeness, prefix: str = "") -> None:
        self.likeness = likeness
        self.uses_model = likeness.uses_model
        self.name, self.title, self.figures = likeness.name, likeness.title, likeness.figures
        if prefix:
            self.name, self.title = f"{prefix}_{self.name}", f"{prefix.capitalize()}-{self.title}"
            self.figures = tuple(
                Figure(f"{prefix}_{f.key}", f"{prefix.capitalize()}-{f.title}", False)
                for f in self.figures
            )

    def score(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[Scores]:
        return self._run(examples, len(systems), self._comparisons(examples, systems), progress)

    @abstractmethod
    def _comparisons(
        self, examples: Sequence[Example], systems: Sequence[System]
    ) -> Iterator[_Comparison]: ...

    def _run(
        self,
        examples: Sequence[Example],
        systems: int,
        comparisons: Iterable[_Comparison],
        progress: Progress,
    ) -> list[Scores]:
        wanted = list(comparisons)
        tallies = [Tally(examples, self.figures, only=self.only) for _ in range(systems)]
        found = self.likeness.compare([one.case for one in wanted], progress)
        for (system, row, kind, _), values in zip(wanted, found, strict=True):
            tallies[system].add(row, kind, values)
        return [tally.scores() for tally in tallies]


class AgainstReferences(_Comparing):
    def __init__(self, likeness: Likeness, *, first_only: bool = False) -> None:
        super().__init__(likeness)
        self.first_only = first_only
        if first_only:
            self.name, self.title = f"{self.name}_first", f"{self.title}, first reference"
            self.figures = tuple(
                replace(f, key=f"{f.key}_first", title=f"{f.title} (first reference)")
                for f in self.figures
            )

    def signature(self) -> str:
        references = "first" if self.first_only else self.likeness.several_references
        return f"{self.likeness.settings()}|references:{references}"

    def score_references(self, examples: Sequence[Example], progress: Progress = silent) -> Scores:
        """Take the mean over each two references, one against the other."""
        comparisons = (
            _Comparison(0, row, part.kind, (one, (other,)))
            for row, example in enumerate(examples)
            for part in parts_of(example.sources)
            for one, other in combinations(example.references.get(part.key, ()), 2)
        )
        return self._run(examples, 1, comparisons, progress)[0]

    def _comparisons(
        self, examples: Sequence[Example], systems: Sequence[System]
    ) -> Iterator[_Comparison]:
        for row, example in enumerate(examples):
            for part in parts_of(example.sources):
                written = example.references.get(part.key, ())[: 1 if self.first_only else None]
                for system, outputs in enumerate(systems):
                    if written and part.key in outputs[row]:
                        yield _Comparison(system, row, part.kind, (outputs[row][part.key], written))


class WithinPair(_Comparing):
    """Intra-scores: how alike a pair's two contrastive summaries are."""

    only_pairs = True
    only = "contrastive"

    def __init__(self, likeness: Likeness) -> None:
        super().__init__(likeness, "intra")

    def signature(self) -> str:
        return f"intra|{self.likeness.settings()}"

    def _comparisons(
        self, examples: Sequence[Example], systems: Sequence[System]
    ) -> Iterator[_Comparison]:
        for system, outputs in enumerate(systems):
            for row, summaries in enumerate(outputs):
                if "a" in summaries and "b" in summaries:
                    yield _Comparison(system, row, self.only, (summaries["a"], (summaries["b"],)))


class BetweenPairs(_Comparing):
    """Inter-scores: how alike a pair's common summary is to other pairs', on average."""

    only_pairs = True
    only = "common"

    def __init__(self, likeness: Likeness) -> None:
        super().__init__(likeness, "inter")

    def signature(self) -> str:
        return f"inter|{self.likeness.settings()}|others:{MOST_OTHER_PAIRS}"

    def score(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[Scores]:
        # One at a time: systems share no text here, and each makes many comparisons.
        score = super().score
        return [score(examples, [outputs], progress)[0] for outputs in systems]

    def _comparisons(
        self, examples: Sequence[Example], systems: Sequence[System]
    ) -> Iterator[_Comparison]:
        # A ring in an order that is arbitrary, and the same however the examples are listed.
        ring = sorted(range(len(examples)), key=lambda row: _digest(examples[row].id))
        for system, outputs in enumerate(systems):
            rows = [row for row in ring if "common" in outputs[row]]
            texts = [outputs[row]["common"] for row in rows]
            for place, row in enumerate(rows):
                for step in range(1, min(len(rows), MOST_OTHER_PAIRS + 1)):
                    other = texts[(place + step) % len(rows)]
                    yield _Comparison(system, row, self.only, (texts[place], (other,)))


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()
