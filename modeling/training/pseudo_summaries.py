"""Which reviews of a corpus can stand in for a summary, and which can be its input."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer

from modeling.metrics.tokens import split
from modeling.progress import Progress
from modeling.summarizers.base import Texts
from modeling.text import count_words
from modeling.training.seen import fingerprint

TARGET_TOKENS = {"contrastive": (100, 150), "common": (15, 50)}
INPUT_TOKENS = (50, 150)
INPUT_REVIEWS = 8

# Script, markup and addresses from the scraped page, or a review that the page had cut short.
_JUNK = re.compile(r"showReview\(|</?[a-z]+[^<>]{0,200}>|https?://|www\.|\ufffd", re.IGNORECASE)
_CUT_SHORT = re.compile(r"(\.\.\.|…)\s*((read )?more)?\s*$", re.IGNORECASE)


@dataclass(frozen=True)
class Reviews:
    """One row for each review. An entity's rows lie together."""

    texts: list[str]
    words: list[str]  # lower-cased, with nothing but spaces between
    entity: np.ndarray
    is_target: np.ndarray
    is_input: np.ndarray
    vectors: csr_matrix  # TF-IDF, of unit length

    def one_quotes_other(self, one: int, other: int) -> bool:
        return self.words[one] in self.words[other] or self.words[other] in self.words[one]


def usable_reviews(
    corpus: Iterable[Texts],
    kind: str,
    count_tokens: Callable[[Sequence[str]], list[int]],
    progress: Progress,
) -> Reviews:
    texts: list[str] = []
    rows: list[tuple[int, bool, bool]] = []
    met: set[bytes | str] = set()
    for entity, own in enumerate(corpus):
        progress(entity, None, f"Choosing reviews for {kind} examples")
        fresh = _fresh(own, met)
        for text, tokens in zip(fresh, count_tokens(fresh) if fresh else [], strict=True):
            is_target = _within(tokens, TARGET_TOKENS[kind]) and not _CUT_SHORT.search(text[-20:])
            if (is_input := _within(tokens, INPUT_TOKENS)) or is_target:
                texts.append(text)
                rows.append((entity, is_target, is_input))
    entities, targets, inputs = np.array(rows, int).reshape(-1, 3).T
    words = [" ".join(split(text)) for text in texts]
    return Reviews(texts, words, entities, targets > 0, inputs > 0, _vectors(words))


def _fresh(reviews: Texts, met: set[bytes | str]) -> list[str]:
    """Drop junk, and copies of any review met so far. Of copies, the longest is the whole one."""
    fresh = []
    for text in sorted((" ".join(text.split()) for text in reviews), key=len, reverse=True):
        key = fingerprint(text) or " ".join(split(text))
        # A word is at least one token, so long reviews need no counting.
        if (
            key
            and key not in met
            and count_words(text) <= INPUT_TOKENS[1]
            and not _JUNK.search(text)
        ):
            fresh.append(text)
        met.add(key)
    return fresh


def _within(tokens: int, span: tuple[int, int]) -> bool:
    return span[0] <= tokens <= span[1]


def _vectors(texts: list[str]) -> csr_matrix:
    if not texts:
        return csr_matrix((0, 0))
    return TfidfVectorizer(analyzer=str.split, dtype=np.float32).fit_transform(texts)
