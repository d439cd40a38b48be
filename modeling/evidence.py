"""The source sentences behind a summary's sentences, found by BM25 with no model."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from modeling.examples import Passage
from modeling.keywords import FUNCTION_WORDS
from modeling.metrics.tokens import split, stem
from modeling.text import Span, sentence_spans

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.5  # BM25's k1 and b
_SHORT_WORDS = "a am an as at be by d do he i if in is it ll m me my of on or re s so t to us ve we"
_IGNORED = FUNCTION_WORDS | frozenset(_SHORT_WORDS.split())


class SourceSentence(NamedTuple):
    passage: int  # its index among the passages
    span: Span  # in the passage's text: the review, or the answer
    text: str  # as evidence: "Yes." says nothing alone, so an answer follows its question


def source_sentences(passages: Iterable[Passage]) -> list[SourceSentence]:
    return [
        SourceSentence(index, (start, end), f"{passage.question} {passage.text[start:end]}".strip())
        for index, passage in enumerate(passages)
        for start, end in sentence_spans(passage.text)
    ]


def retrieve(
    sentences: Iterable[str], source_sentences: Sequence[str | SourceSentence], k: int = 3
) -> list[list[tuple[int, float]]]:
    """Return, for each sentence, up to `k` of (index, score), best first.

    A source sentence that shares no content word is never returned, so a list may be empty.
    """
    index = _index([one if isinstance(one, str) else one.text for one in source_sentences])
    return [_best(sentence, index, k) for sentence in sentences]


def _index(texts: Sequence[str]) -> dict[str, dict[int, float]]:
    """Return each term's weight in each text that has it."""
    counted = [Counter(_terms(text)) for text in texts]
    usual_length = sum(counts.total() for counts in counted) / max(len(texts), 1) or 1
    holders = Counter(term for counts in counted for term in counts)
    index: dict[str, dict[int, float]] = defaultdict(dict)
    for row, counts in enumerate(counted):
        length = 1 + _LENGTH_WEIGHT * (counts.total() / usual_length - 1)
        for term, times in counts.items():
            rarity = math.log((len(texts) + 1) / (holders[term] + 0.5))
            index[term][row] = rarity * times * (_SATURATION + 1) / (times + _SATURATION * length)
    return index


def _best(sentence: str, index: dict[str, dict[int, float]], k: int) -> list[tuple[int, float]]:
    scores: dict[int, float] = defaultdict(float)
    for term in dict.fromkeys(_terms(sentence)):
        for row, weight in index.get(term, {}).items():
            scores[row] += weight
    return heapq.nsmallest(k, scores.items(), key=lambda found: (-found[1], found[0]))


def _terms(text: str) -> list[str]:
    return [stem(word) for word in split(text) if word not in _IGNORED]
