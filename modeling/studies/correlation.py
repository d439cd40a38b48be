"""How far an automatic metric agrees with the judges."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from modeling.studies.judgments import Group
from modeling.studies.marks import Mark, stand_ins

MetricValues = Mapping[tuple[str, str], float]  # by system and example
Judged = Mapping[tuple[str, Group], float]  # by example and the systems that gave one output
Points = list[tuple[float, float]]  # the judges' score and the metric's
MIN_POINTS = 3  # Two always lie on a line, so they give 1 or -1.


@dataclass(frozen=True)
class Correlation:
    summaries: int  # distinct texts with both scores
    within: float | None  # Kendall's tau-b among three or more texts for one example, averaged
    overall: float | None  # Spearman's rho over all texts
    systems: float | None  # Pearson's r over the means of three or more systems
    ranked: int = 0  # the examples that `within` averages
    names: tuple[str, ...] = ()  # the systems with both scores


def judged(marks: Sequence[Mark]) -> Judged:
    """Return the mean mark of each example's distinct outputs."""
    by_example: defaultdict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        by_example[mark.example].append(mark)
    found = {}
    for example, given in by_example.items():
        stand_in = stand_ins(given)
        for first in sorted(set(stand_in.values())):
            twins = tuple(system for system in stand_in if stand_in[system] == first)
            found[example, twins] = fmean(mark.value for mark in given if first in mark.systems)
    return found


def correlate(human: Judged, metric: MetricValues) -> Correlation:
    by_summary: defaultdict[str, Points] = defaultdict(list)
    by_system: defaultdict[str, Points] = defaultdict(list)
    for (example, systems), score in human.items():
        known = {s: metric[s, example] for s in systems if (s, example) in metric}
        if known:
            by_summary[example].append((score, fmean(known.values())))
        for system, value in known.items():
            by_system[system].append((score, value))
    points = [point for group in by_summary.values() for point in group]
    rankable = [group for group in by_summary.values() if len(group) >= MIN_POINTS]
    taus = [tau for group in rankable if (tau := kendall(group)) is not None]
    means = [np.mean(group, axis=0) for group in dict.fromkeys(map(tuple, by_system.values()))]
    return Correlation(
        summaries=len(points),
        within=fmean(taus) if taus else None,
        overall=spearman(*_columns(points)),
        systems=pearson(*_columns(means)),
        ranked=len(taus),
        names=tuple(sorted(by_system)),
    )


def pearson(one: ArrayLike, other: ArrayLike) -> float | None:
    """None for too few points, or for a constant."""
    both = np.array([one, other], dtype=float)
    if both.shape[1] < MIN_POINTS or np.ptp(both, axis=1).min() < 1e-9:
        return None
    return float(np.corrcoef(both)[0, 1])


def spearman(one: ArrayLike, other: ArrayLike) -> float | None:
    return pearson(rankdata(one), rankdata(other))


def kendall(points: Points) -> float | None:
    """Tau-b. SciPy's also finds a p-value, which takes far longer on these few points."""
    one, other = (np.sign(column[:, None] - column) for column in _columns(points))
    untied = np.abs(one).sum() * np.abs(other).sum()
    return float((one * other).sum() / np.sqrt(untied)) if untied else None


def _columns(points: Iterable[ArrayLike]) -> np.ndarray:
    return np.array(list(points), dtype=float).reshape(-1, 2).T
