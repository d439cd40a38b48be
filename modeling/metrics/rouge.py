"""ROUGE-1, ROUGE-2 and ROUGE-L: F1 over Porter stems, with the references' counts pooled."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from modeling.metrics.base import Figure
from modeling.metrics.comparisons import Case, Likeness
from modeling.metrics.tokens import stems
from modeling.progress import Progress, silent

_REFERENCES_KEPT = 64  # Inter-scores come back to each of the last 50.
_CASES_A_REPORT = 1000

_Bag = dict[Hashable, int]


class Rouge(NamedTuple):
    """From 0 to 100."""

    rouge1: float
    rouge2: float
    rougeL: float

    def __str__(self) -> str:
        return "/".join(f"{value:.1f}" for value in self)


class Counted:
    """A reference as ROUGE sees it. Keep one to score against it many times."""

    __slots__ = ("bigrams", "stems", "unigrams")

    def __init__(self, stems: Sequence[str]) -> None:
        self.stems = stems
        self.unigrams = _bag(stems)
        self.bigrams = _bag(pairwise(stems))


def count(text: str) -> Counted:
    return Counted(stems(text))


def score(candidate: str, references: Iterable[str]) -> Rouge:
    """Score one summary. Where there is nothing to match, or no reference, the score is 0."""
    return score_counted(stems(candidate), [count(text) for text in references])


def score_counted(candidate: Sequence[str], references: Iterable[Counted]) -> Rouge:
    """Score a summary that is given as its stems."""
    unigrams = bigrams = subsequence = words = word_pairs = 0
    for reference in references:
        unigrams += _overlap(candidate, reference.unigrams)
        bigrams += _overlap(pairwise(candidate), reference.bigrams)
        subsequence += LCSseq.similarity(candidate, reference.stems)
        both = len(candidate) + len(reference.stems)
        words += both
        word_pairs += both - bool(candidate) - bool(reference.stems)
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
        stemmed, counted = lru_cache(1)(stems), lru_cache(_REFERENCES_KEPT)(count)
        for done, (candidate, references) in enumerate(cases):
            if not done % _CASES_A_REPORT:
                progress(done, len(cases), self.title)
            yield score_counted(stemmed(candidate), map(counted, references))


def _bag(grams: Iterable[Hashable]) -> _Bag:
    """On a summary's few words, this is quicker than a Counter."""
    bag: _Bag = {}
    for gram in grams:
        bag[gram] = bag[gram] + 1 if gram in bag else 1
    return bag


def _overlap(grams: Iterable[Hashable], bag: _Bag) -> int:
    left, matches = bag.copy(), 0
    for gram in filter(left.__contains__, grams):
        if left[gram]:
            left[gram] -= 1
            matches += 1
    return matches


def _f1(matches: int, both_lengths: int) -> float:
    """The harmonic mean of matches / one length and matches / the other."""
    return 200 * matches / both_lengths if matches else 0.0
