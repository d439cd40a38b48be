"""Questions about one product that may ask the same thing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from modeling.embeddings import DEFAULT_ENCODER, embed
from modeling.progress import Progress, silent
from modeling.qa.terms import terms

MOST_CANDIDATES = 5
OVERLAP_WEIGHT = 0.3  # The rest goes to the cosine of the embeddings.
THRESHOLD = 0.45  # Low, since people validate every candidate. See docs/checks.md.
_TEXTS_A_BATCH = 16_384
_ROWS_A_BLOCK = 256


def similar_questions(
    products: Sequence[Sequence[str]], *, model: str = DEFAULT_ENCODER, progress: Progress = silent
) -> list[list[list[int]]]:
    """For each question of each product, return the indexes of its likely twins, best first."""
    vectors = _vectors([asked for asked in products if len(asked) > 1], model, progress)
    return [
        list(_candidates(asked, next(vectors))) if len(asked) > 1 else [[] for _ in asked]
        for asked in products
    ]


def _vectors(
    products: Sequence[Sequence[str]], model: str, progress: Progress
) -> Iterator[np.ndarray]:
    """Yield each product's vectors. A text is embedded once, and forgotten after its last use."""
    uses = Counter(chain.from_iterable(products))
    waiting, embedded = iter(list(uses)), 0
    held: dict[str, np.ndarray] = {}

    def report(done: int, total: int | None, note: str = "") -> None:
        progress(embedded + done, len(uses), "Comparing questions")

    for questions in products:
        while not all(question in held for question in questions):
            batch = list(islice(waiting, _TEXTS_A_BATCH))
            # Copies, or one question that is asked again later would keep its whole batch alive.
            rows = map(np.copy, embed(batch, model=model, progress=report))
            held.update(zip(batch, rows, strict=True))
            embedded += len(batch)
        yield np.stack([held[question] for question in questions])
        for question in questions:
            uses[question] -= 1
            if not uses[question]:
                del held[question]


def _candidates(questions: Sequence[str], vectors: np.ndarray) -> Iterator[list[int]]:
    rows = zip(_cosines(vectors), _overlaps(questions), strict=True)
    for own, (cosines, overlaps) in enumerate(rows):
        scores = (1 - OVERLAP_WEIGHT) * cosines + OVERLAP_WEIGHT * overlaps
        scores[own] = 0
        near = np.flatnonzero(scores >= THRESHOLD)
        yield near[np.argsort(-scores[near], kind="stable")[:MOST_CANDIDATES]].tolist()


def _cosines(vectors: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, len(vectors), _ROWS_A_BLOCK):
        yield from vectors[start : start + _ROWS_A_BLOCK] @ vectors.T


def _overlaps(questions: Sequence[str]) -> Iterator[np.ndarray]:
    """Yield, for each question, Dice's coefficient of its terms with those of every question."""
    bags = [terms(question) for question in questions]
    sizes = np.array([len(bag) for bag in bags])
    holders = defaultdict(list)
    for index, bag in enumerate(bags):
        for term in bag:
            holders[term].append(index)
    columns = {term: np.array(indexes) for term, indexes in holders.items()}
    for bag in bags:
        shared = np.zeros(len(bags))
        for term in bag:
            shared[columns[term]] += 1
        yield 2 * shared / np.maximum(sizes + len(bag), 1)
