"""Intervals and tests for means over examples. Only jobs and commands import this.

A table of values has a row for each system and a column for each example, NaN where there is none.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

ALPHA = 0.05
RESAMPLES = 2000
FEWEST_FOR_AN_INTERVAL = 5  # resampling fewer examples gives bounds that mean nothing
_DRAWS_AT_ONCE = 2_000_000


class Estimate(NamedTuple):
    mean: float
    interval: tuple[float, float] | None  # 95%; none from too few examples


def estimates(table: ArrayLike, *, seed: int = 0) -> list[Estimate | None]:
    """Return each row's mean with its bootstrap interval, or None for a row with no value.

    The draws depend only on the seed and the number of examples, never on the other rows.
    """
    values = np.asarray(table, dtype=float)
    present = ~np.isnan(values)
    values = np.where(present, values, 0.0)
    resampled = _resampled_means(values, present, seed)
    return list(
        map(_estimate, values.sum(axis=1).tolist(), present.sum(axis=1).tolist(), resampled)
    )


def _resampled_means(
    values: NDArray[np.float64], present: NDArray[np.bool_], seed: int
) -> NDArray[np.float64]:
    size, gapped = values.shape[1], ~present.all(axis=1)
    counted = present[gapped].astype(float)
    random, step, means = np.random.default_rng(seed), max(_DRAWS_AT_ONCE // size, 1), []
    for start in range(0, RESAMPLES, step):
        count = min(step, RESAMPLES - start)
        draws = random.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
        weights = np.bincount(draws.ravel(), minlength=draws.size).reshape(count, size).T / size
        means.append(values @ weights)
        with np.errstate(invalid="ignore"):  # A resample can miss all of a row's few values.
            means[-1][gapped] /= counted @ weights
    return np.hstack(means)


def _estimate(total: float, size: int, resampled: NDArray[np.float64]) -> Estimate | None:
    if size < FEWEST_FOR_AN_INTERVAL:
        return Estimate(total / size, None) if size else None
    ordered = np.sort(resampled[~np.isnan(resampled)])
    cut = int(expanded_tail(size) * len(ordered))
    return Estimate(total / size, (float(ordered[cut]), float(ordered[-1 - cut])))


def expanded_tail(size: int) -> float:
    """The share of resamples to cut from each end, for 95% coverage from `size` units.

    Cutting 2.5% is too narrow for a small test set (Hesterberg 2015, the expanded percentile).
    """
    return float(special.ndtr(np.sqrt(size / (size - 1)) * special.stdtrit(size - 1, ALPHA / 2)))


def paired_tests(table: ArrayLike) -> NDArray[np.float64]:
    """Return the two-sided p-value of a paired t-test for each two rows, as a square matrix."""
    values = np.asarray(table, dtype=float)
    p_values = np.ones((len(values), len(values)))
    for row in range(len(values) - 1):
        later = slice(row + 1, None)
        p_values[row, later] = p_values[later, row] = _against_zero(values[later] - values[row])
    return p_values


def _against_zero(differences: NDArray[np.float64]) -> NDArray[np.float64]:
    size = (~np.isnan(differences)).sum(axis=1)
    differences = np.nan_to_num(differences, copy=False)
    total, squares = differences.sum(axis=1), np.einsum("ij,ij->i", differences, differences)
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.abs(total) * np.sqrt((size - 1) / np.maximum(size * squares - total**2, 0))
    p_values = np.nan_to_num(2 * special.stdtr(size - 1, -t), nan=1.0)
    # However steady, a few differences say no more than as many coins that all fall one way.
    return np.clip(p_values, 0.5 ** (np.count_nonzero(differences, axis=1) - 1.0), 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values of one family of tests adjusted by Holm's method, in their order."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1.0)
    return adjusted.tolist()


def corrected_tests(table: ArrayLike) -> list[list[float]]:
    """Return `paired_tests` adjusted over all pairs, so that a row may be chosen afterwards.

    Adjusting only for the tests against the best would call lucky winners better too often.
    """
    p_values = paired_tests(table)
    above = np.triu_indices(len(p_values), 1)
    p_values[above] = p_values[above[::-1]] = holm(p_values[above].tolist())
    return p_values.tolist()
