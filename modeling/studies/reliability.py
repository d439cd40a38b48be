"""Split-half reliability. A text counts once, however many systems gave it."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from modeling.studies.correlation import spearman
from modeling.studies.marks import NOBODY, Mark

SPLITS = 100


def split_half(marks: Sequence[Mark], seed: int = 0) -> float | None:
    """Split each task's judges at random, score every summary twice, and correlate the scores."""
    marks = [mark for mark in marks if mark.judge != NOBODY]
    if not marks:
        return None
    summaries = _numbered(mark.summary for mark in marks)
    answers = _numbered((mark.trial, mark.judge) for mark in marks)
    trials = np.zeros(answers.max() + 1)
    trials[answers] = _numbered(mark.trial for mark in marks)
    values = np.array([mark.value for mark in marks])
    size, random, found = 2 * (summaries.max() + 1), np.random.default_rng(seed), []
    for _ in range(SPLITS):
        # Shuffle within each trial and deal out in turn, so that an odd judge goes either way.
        order = np.argsort(trials + random.random(len(trials)))
        half = (np.argsort(order) + random.integers(2)) % 2
        bins = 2 * summaries + half[answers]
        sums = np.bincount(bins, values, size).reshape(-1, 2)
        counts = np.bincount(bins, None, size).reshape(-1, 2)
        both = counts.all(axis=1)
        if (correlation := spearman(*(sums[both] / counts[both]).T)) is not None:
            found.append(correlation)
    has_overlap = len(trials) > len(set(trials))
    return float(np.mean(found)) if found and has_overlap else None


def _numbered(keys: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
