"""The linear head: logistic regression on embeddings, kept as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_INVERSE_PENALTY = 5.0
# An aspect with fewer sentences than this claims too little of the space, and is given a start.
_WELL_SHOWN = 30
_HEAD_START = 0.8


@dataclass(frozen=True)
class Head:
    weights: np.ndarray  # [aspects, dimensions]
    biases: np.ndarray  # [aspects]

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        scores = vectors @ self.weights.T + self.biases
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def fit_head(vectors: np.ndarray, targets: Sequence[int], importance: Sequence[float]) -> Head:
    """Fit a head to the targets 0 to n-1, each of which must occur."""
    from sklearn.linear_model import LogisticRegression

    counts = np.bincount(targets)
    if len(counts) == 1:
        return Head(np.zeros_like(vectors[:1]), np.zeros(1))
    # Encoders differ in how far apart they set sentences. This lets one penalty suit them all.
    centre = vectors.mean(axis=0)
    spread = np.linalg.norm(vectors - centre, axis=1).mean() or 1.0
    fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000).fit(
        (vectors - centre) / spread, targets, sample_weight=importance
    )
    weights = fitted.coef_ / spread
    biases = fitted.intercept_ - weights @ centre
    if len(counts) == 2:  # scikit-learn then gives only the second one's log odds
        weights, biases = np.vstack([-weights, weights]) / 2, np.hstack([-biases, biases]) / 2
    return Head(weights, biases - _HEAD_START * np.log(np.minimum(counts, _WELL_SHOWN)))
