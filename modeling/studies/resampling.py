"""Intervals and tests that resample both examples and judges.

A two-way bootstrap is too narrow when a few judges differ in taste, and too wide when they do not.
This is a two-way jackknife instead: leave out each example, each judge, and each judge's work on
each example. The variances combine as in studies of several readers (Obuchowski and Rockette), and
Student's t pays for knowing the judges' variance so poorly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from modeling.studies.marks import MIN_EXAMPLES, NOBODY

Cell = tuple[str, str]  # an example and a judge
Statistic = Callable[[np.ndarray], np.ndarray]  # from rows of totals to rows of figures


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None
    p: float | None = None  # two-sided, against zero


def estimate(
    cells: Sequence[Cell],
    totals: np.ndarray,
    statistic: Statistic,
    *,
    least_error: float | np.ndarray,
    limits: tuple[float, float] = (-np.inf, np.inf),
    contrasts: int = 1,
) -> list[Estimate]:
    """Estimate each figure of a statistic of `totals`, which has a row for each cell.

    `least_error` keeps a unanimous sample, which shows no variance, from passing for certainty.
    Figures that are differences share what they show of judges: `contrasts` of them are free.
    """
    whole = totals.sum(axis=0)
    examples, judges = (np.array(names) for names in zip(*cells, strict=True))
    asked = judges != NOBODY

    def variance(rows: np.ndarray, clusters: np.ndarray) -> np.ndarray:
        names, index = np.unique(clusters, return_inverse=True)
        if len(names) < 2:
            return np.full_like(values, np.nan)
        left_out = np.zeros((len(names), totals.shape[1]))
        np.add.at(left_out, index, rows)
        batches = np.array_split(left_out, len(names) // 1000 + 1)  # to bound memory
        return (len(names) - 1) * np.vstack([statistic(whole - b) for b in batches]).var(axis=0)

    with np.errstate(divide="ignore", invalid="ignore"):
        values = statistic(whole[None])[0]
        count = len(set(examples))
        if count < MIN_EXAMPLES:
            return [Estimate(float(value)) for value in values]
        by_judge = variance(totals[asked], judges[asked])
        by_cell = variance(totals[asked], np.arange(asked.sum()))
        if contrasts > 1:
            # Among many pairs, judges agree on some by luck. Each gets at least the usual dispute.
            known = np.isfinite(by_judge)
            usual = by_judge[known].sum() / max(by_cell[known].sum(), 1e-12)
            by_judge = np.maximum(by_judge, usual * by_cell)
        total, freedom = _combined(
            by_example=variance(totals, examples),
            by_judge=by_judge,
            by_cell=by_cell,
            example_freedom=count - 1,
            judge_freedom=max(_effective_number(judges[asked]) - 1, 1) * max(contrasts, 1),
        )
    errors = np.maximum(np.sqrt(total), least_error)
    margins = special.stdtrit(freedom, 0.975) * errors
    lows, highs = np.clip([values - margins, values + margins], *limits)
    chances = 2 * special.stdtr(freedom, -np.abs(values) / errors)
    return [
        Estimate(*map(float, row)) if np.isfinite(row).all() else Estimate(float(row[0]))
        for row in np.column_stack([values, lows, highs, chances])
    ]


def _combined(
    *,
    by_example: np.ndarray,
    by_judge: np.ndarray,
    by_cell: np.ndarray,
    example_freedom: int,
    judge_freedom: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each figure's variance and degrees of freedom (Satterthwaite's)."""
    # Both other variances hold the noise of single judgments, which must count only once.
    of_judges = np.maximum(by_judge, by_cell)
    total = of_judges + np.maximum(by_example - by_cell, 0)
    # Two judges often seem alike by luck, so their likeness earns no degrees of freedom.
    unsure = by_judge if judge_freedom > 1.5 else of_judges
    freedom = total**2 / (unsure**2 / judge_freedom + (total - unsure) ** 2 / example_freedom)
    # A figure that rests on one judge says nothing of others, so only examples are resampled.
    alone = np.isnan(by_judge)
    freedom = np.where(alone | (total == 0), example_freedom, freedom)
    return np.where(alone, by_example, total), freedom


def _effective_number(judges: np.ndarray) -> float:
    """Kish's: a judge who did little counts for little."""
    work = np.unique(judges, return_counts=True)[1]
    return float(work.sum() ** 2 / max((work**2).sum(), 1))
