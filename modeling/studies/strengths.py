"""Bradley-Terry strengths from Best-Worst marks."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

import numpy as np
from scipy.special import expit

from modeling.studies.marks import Mark
from modeling.studies.resampling import Cell, Estimate, estimate

# A normal prior on each strength, which keeps that of a system that always wins finite.
PRIOR_VARIANCE = 9.0


def strengths(marks: Sequence[Mark], systems: Sequence[str]) -> dict[str, Estimate]:
    """In log odds, with mean zero: a lead of 1 wins 73% of comparisons."""
    size = len(systems)
    cells, wins = _wins(marks, systems)
    whole = wins.sum(axis=0, keepdims=True)
    centring = np.eye(size) - 1 / size
    covariance = centring @ np.linalg.inv(_derivatives(whole, fit(whole))[1][0]) @ centring
    found = estimate(
        cells,
        wins.reshape(len(cells), -1),
        lambda totals: fit(totals.reshape(-1, size, size)),
        least_error=np.sqrt(np.maximum(covariance.diagonal(), 1e-12)),  # the model's own
    )
    return dict(zip(systems, found, strict=True))


def fit(wins: np.ndarray) -> np.ndarray:
    """Fit each of a stack of matrices, where [i, j] is how often i beat j, by Newton's method."""
    values = np.zeros(wins.shape[:2])
    for _ in range(100):
        slope, curvature = _derivatives(wins, values)
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        values += step / np.maximum(longest, 1)  # A long step can overshoot.
        if longest.max() < 1e-8:
            break
    return values


def _derivatives(wins: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    games = wins + wins.transpose(0, 2, 1)
    chance = expit(values[:, :, None] - values[:, None, :])
    slope = (wins - games * chance).sum(axis=2) - values / PRIOR_VARIANCE
    weight = games * chance * (1 - chance)
    diagonal = weight.sum(axis=2, keepdims=True) + 1 / PRIOR_VARIANCE
    return slope, diagonal * np.eye(wins.shape[1]) - weight


def _wins(marks: Sequence[Mark], systems: Sequence[str]) -> tuple[list[Cell], np.ndarray]:
    """The best beats all others, all others beat the worst, and identical texts draw."""
    column = {system: index for index, system in enumerate(systems)}
    screens: defaultdict[Cell, defaultdict[str, list[Mark]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for mark in marks:
        screens[mark.example, mark.judge][mark.trial].append(mark)
    wins = np.zeros((len(screens), len(systems), len(systems)))
    for table, trials in zip(wins, screens.values(), strict=True):
        for screen in trials.values():
            for mark in screen:
                for one, other in permutations(mark.systems, 2):
                    table[column[one], column[other]] += 0.5
            values = [(column[s], mark.value) for mark in screen for s in mark.systems]
            for (winner, high), (loser, low) in permutations(values, 2):
                table[winner, loser] += high > low
    return list(screens), wins
