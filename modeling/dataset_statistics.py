"""Table 1 of the CoCoSum paper: how long inputs and summaries are, and how abstractive."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import fmean
from typing import TypedDict

from modeling.examples import Example
from modeling.parts import parts_of

ORDERS = (1, 2, 3, 4)
# Words and punctuation, with their case: of the usual choices, the nearest to the paper's figures.
_TOKEN = re.compile(r"\w+|[^\w\s]+")

Tokens = list[str]


class Row(TypedDict):
    """One kind of summary. A mean over nothing is None."""

    kind: str
    references: int
    input_length: float | None
    summary_length: float | None
    novel: list[float | None]  # percent, for each of ORDERS


class _Tally:
    def __init__(self) -> None:
        self.inputs: list[int] = []
        self.summaries: list[int] = []
        self.novel: dict[int, list[float]] = {order: [] for order in ORDERS}

    def add(self, passages: list[Tokens], references: list[Tokens]) -> None:
        self.inputs.append(sum(map(len, passages)))
        self.summaries += map(len, references)
        for order in ORDERS:
            self.novel[order] += _novel_shares(passages, references, order)

    def row(self, kind: str) -> Row:
        return Row(
            kind=kind,
            references=len(self.summaries),
            input_length=_mean(self.inputs),
            summary_length=_mean(self.summaries),
            novel=[_mean(self.novel[order]) for order in ORDERS],
        )


def describe(examples: Iterable[Example]) -> list[Row]:
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    for example in examples:
        entities = [[_TOKEN.findall(p.text) for p in source.passages] for source in example.sources]
        for part in parts_of(entities):
            references = [_TOKEN.findall(text) for text in example.references[part.key]]
            tallies[part.kind].add(list(chain(*part.pick(entities))), references)
    return [tally.row(kind) for kind, tally in tallies.items()]


def _novel_shares(passages: list[Tokens], references: list[Tokens], order: int) -> list[float]:
    """Return, for each reference long enough, the percentage of its n-grams in no passage."""
    written = [list(_ngrams(tokens, order)) for tokens in references]
    novel = set(chain(*written))
    for tokens in passages:
        novel.difference_update(_ngrams(tokens, order))
    return [100 * sum(map(novel.__contains__, grams)) / len(grams) for grams in written if grams]


def _ngrams(tokens: Tokens, order: int) -> Iterator[tuple[str, ...]]:
    return zip(*[tokens[start:] for start in range(order)], strict=False)


def _mean(values: list[int] | list[float]) -> float | None:
    return round(fmean(values), 2) if values else None
