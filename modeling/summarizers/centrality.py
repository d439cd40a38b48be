"""Continuous LexRank: PageRank over a graph of sentences whose edges weigh their cosines."""

from collections.abc import Iterator

import numpy as np

DAMPING = 0.85
_STEPS = 150  # each shrinks the error by DAMPING at least
_DECIMALS = 9  # beyond these, rounding error would settle ties


def centrality(similarity: np.ndarray) -> np.ndarray:
    """Return the stationary distribution of a walk that follows edges by their weight."""
    weights = similarity.clip(min=0)
    np.fill_diagonal(weights, 1)
    weights *= DAMPING / weights.sum(axis=1, keepdims=True)
    scores = np.full(len(weights), 1 / len(weights))
    for _ in range(_STEPS):
        scores, before = scores @ weights + (1 - DAMPING) / len(weights), scores
        if np.abs(scores - before).sum() < 10.0 ** -(_DECIMALS + 1):
            break
    return scores


def ranked(vectors: np.ndarray, max_similarity: float) -> Iterator[int]:
    """Yield rows from the most central down, but none that is too like one already yielded."""
    vectors = vectors.astype(np.float64, copy=False)
    similarity = (vectors @ vectors.T).clip(max=1)
    is_repeat = np.zeros(len(vectors), dtype=bool)
    for index in np.argsort(-centrality(similarity).round(_DECIMALS), kind="stable"):
        if not is_repeat[index]:
            yield int(index)
            is_repeat |= similarity[index] > max_similarity
