"""ROUGE-1, ROUGE-2 and ROUGE-L: F1 over Porter stems, with the references' counts pooled."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

from rapidfuzz.distance import LCSseq

from modeling.metrics.base import Figure
from modeling.metrics.comparisons import Case, Likeness
from modeling.metrics.tokens import stems
from modeling.progress import Progress, silent

_TEXTS_KEPT = 256
_CASES_A_REPORT = 1000


class Rouge(NamedTuple):
    """From 0 to 100."""

    rouge1: float
    rouge2: float
    rougeL: float

    def __str__(self) -> str:
        return "/".join(f"{value:.1f}" for value in self)


class Counted:
    """A text as ROUGE sees it. Keep one to score the same text many times."""

    __slots__ = ("bigrams", "stems", "unigrams")

    def __init__(self, stems: Sequence[str]) -> None:
        self.stems = stems
        self.unigrams = Counter(stems)
        self.bigrams = Counter(pairwise(stems))


def count(text: str) -> Counted:
    return Counted(stems(text))


def score(candidate: str, references: Iterable[str]) -> Rouge:
    """Score one summary. Where there is nothing to match, or no reference, the score is 0."""
    return score_counted(count(candidate), [count(text) for text in references])


def score_counted(candidate: Counted, references: Sequence[Counted]) -> Rouge:
    unigrams = bigrams = subsequence = words = word_pairs = 0
    for reference in references:
        unigrams += _overlap(candidate.unigrams, reference.unigrams)
        bigrams += _overlap(candidate.bigrams, reference.bigrams)
        subsequence += LCSseq.similarity(candidate.stems, reference.stems)
        for length in (len(candidate.stems), len(reference.stems)):
            words += length
            word_pairs += max(length - 1, 0)
    return Rouge(_f1(unigrams, words), _f1(bigrams, word_pairs), _f1(subsequence, words))


def mean(scores: Iterable[Rouge]) -> Rouge:
    """Average over examples, of which there must be at least one."""
    return Rouge(*map(fmean, zip(*scores, strict=True)))


class RougeLikeness(Likeness):
    name = "rouge"
    title = "ROUGE"
    uses_model = False
    figures = tuple(Figure(f"rouge{order}", f"ROUGE-{order}") for order in "12L")
    several_references = "pooled"

    def settings(self) -> str:
        return "rouge|f1|stems:porter"

    def compare(self, cases: Sequence[Case], progress: Progress = silent) -> Iterator[Rouge]:
        counted = lru_cache(_TEXTS_KEPT)(count)
        for done, (candidate, references) in enumerate(cases):
            if not done % _CASES_A_REPORT:
                progress(done, len(cases), self.title)
            yield score_counted(counted(candidate), [*map(counted, references)])


def _overlap(one: Counter[Any], other: Counter[Any]) -> int:
    shared = one.keys() & other.keys()
    return sum(map(min, map(one.__getitem__, shared), map(other.__getitem__, shared)))


def _f1(matches: int, both_lengths: int) -> float:
    """The harmonic mean of matches / one length and matches / the other."""
    return 200 * matches / both_lengths if matches else 0.0
