"""Training examples made of reviews alone (CoCoSum, algorithm 1).

One review stands in for a summary, and its entity's most similar other reviews are the input.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from modeling.errors import InputError
from modeling.progress import Progress, silent
from modeling.summarizers.base import Texts
from modeling.training.pseudo_summaries import (
    INPUT_REVIEWS,
    INPUT_TOKENS,
    TARGET_TOKENS,
    Reviews,
    usable_reviews,
)

# A text is compared with at most about this many others, which keeps the time linear.
BLOCK = 4096
# A review that is this near to the target is a copy with small edits.
_COPY_COSINE = 0.8
_ROWS_AT_ONCE = 512


@dataclass(frozen=True, slots=True)
class Synthetic:
    reviews: Texts
    counterpart: Texts  # another entity's reviews; empty in a contrastive example
    target: str


class _Match(NamedTuple):
    """An example, by the rows of its reviews."""

    nearness: float
    target: int
    inputs: tuple[int, ...]


def build(
    corpus: Iterable[Texts],
    kind: Literal["contrastive", "common"],
    size: int,
    count_tokens: Callable[[Sequence[str]], list[int]],
    progress: Progress = silent,
) -> list[Synthetic]:
    """Return up to `size` examples, those whose inputs are nearest to their target first."""
    reviews = usable_reviews(corpus, kind, count_tokens, progress)
    matches = sorted(_matches(reviews, progress), key=lambda match: -match.nearness)
    if len({reviews.entity[match.target] for match in matches}) < (2 if kind == "common" else 1):
        raise _nothing_usable(kind)
    kept = matches[:size]
    others = _counterparts(reviews, kept, matches, progress) if kind == "common" else {}

    def texts(rows: Iterable[int]) -> Texts:
        return tuple(reviews.texts[row] for row in rows)

    return [
        Synthetic(texts(inputs), texts(others.get(target, ())), reviews.texts[target])
        for _, target, inputs in kept
    ]


def _nothing_usable(kind: str) -> InputError:
    who = "two entities that each have" if kind == "common" else "an entity with"
    target, others = (
        "{} to {} tokens".format(*span) for span in (TARGET_TOKENS[kind], INPUT_TOKENS)
    )
    return InputError(
        f"The corpus gives no self-supervised {kind} examples. That needs {who} a review of "
        f"{target} and {INPUT_REVIEWS} more of {others}, and the benchmark's own entities do not "
        "count. Give a larger corpus, or choose the strategy few-shot."
    )


def _matches(reviews: Reviews, progress: Progress) -> Iterator[_Match]:
    for _, group in groupby(range(len(reviews.texts)), reviews.entity.__getitem__):
        rows = np.fromiter(group, int)
        progress(int(rows[0]), len(reviews.texts), "Matching reviews")
        targets, inputs = rows[reviews.is_target[rows]], rows[reviews.is_input[rows]]
        blocks = -(-len(inputs) // BLOCK)
        for block in range(blocks):
            own = inputs[block::blocks]
            for target, cosines in _cosines(reviews.vectors, targets[block::blocks], own):
                if match := _nearest(reviews, target, own, cosines):
                    yield match


def _nearest(reviews: Reviews, target: int, rows: np.ndarray, cosines: np.ndarray) -> _Match | None:
    places: list[int] = []
    for place in np.argsort(-cosines, kind="stable"):
        if cosines[place] < _COPY_COSINE and not reviews.one_quotes_other(target, rows[place]):
            places.append(place)
            if len(places) == INPUT_REVIEWS:
                return _Match(float(cosines[places].sum()), target, tuple(rows[places].tolist()))
    return None


def _counterparts(
    reviews: Reviews, kept: list[_Match], matches: list[_Match], progress: Progress
) -> dict[int, tuple[int, ...]]:
    """Give each target the input of the most similar target of another entity."""
    inputs = {match.target: match.inputs for match in matches}
    first = matches[0].target
    # With two entities' examples in every block, each target finds one that is not its own.
    spare = [first, next(t for t in inputs if reviews.entity[t] != reviews.entity[first])]
    found: dict[int, tuple[int, ...]] = {}
    for block in _blocks_of_like(reviews.vectors, np.array([match.target for match in kept], int)):
        progress(len(found), len(kept), "Choosing counterparts")
        rows = np.concatenate([block, spare])
        entities = reviews.entity[rows]
        for target, cosines in _cosines(reviews.vectors, block, rows):
            cosines[entities == reviews.entity[target]] = -1
            found[target] = inputs[int(rows[cosines.argmax()])]
    return found


def _blocks_of_like(vectors: csr_matrix, rows: np.ndarray) -> list[np.ndarray]:
    """Put texts with the same weightiest word together, since the nearest tend to share it."""
    if len(rows) > BLOCK:
        rows = rows[np.argsort(np.ravel(vectors[rows].argmax(axis=1)), kind="stable")]
    return np.array_split(rows, max(1, -(-len(rows) // BLOCK)))


def _cosines(
    vectors: csr_matrix, targets: np.ndarray, others: np.ndarray
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each target with its cosine to each of the others."""
    for start in range(0, len(targets), _ROWS_AT_ONCE):
        some = targets[start : start + _ROWS_AT_ONCE]
        yield from zip(some.tolist(), (vectors[some] @ vectors[others].T).toarray(), strict=True)
