"""Each system's mean mark, which for Best-Worst Scaling is its counting score."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from modeling.studies.marks import Mark
from modeling.studies.resampling import Estimate, estimate


class Means:
    def __init__(
        self, marks: Sequence[Mark], systems: Sequence[str], limits: tuple[float, float]
    ) -> None:
        self.systems, self.limits = systems, limits
        self.cells = sorted({(mark.example, mark.judge) for mark in marks})
        row = {cell: index for index, cell in enumerate(self.cells)}
        column = {system: index for index, system in enumerate(systems)}
        # For each cell, the systems' sums and then their counts.
        self.totals = np.zeros((len(self.cells), 2 * len(systems)))
        for mark in marks:
            totals = self.totals[row[mark.example, mark.judge]]
            for system in mark.systems:
                totals[column[system]] += mark.value
                totals[column[system] + len(systems)] += 1
        self.spread = limits[1] - limits[0]
        # What one cell at the far end of the scale would have caused.
        self.least_error = self.spread / len(self.cells)

    def scores(self) -> dict[str, Estimate]:
        found = estimate(
            self.cells, self.totals, _means, least_error=self.least_error, limits=self.limits
        )
        return dict(zip(self.systems, found, strict=True))

    def differences(self) -> dict[tuple[str, str], Estimate]:
        """The first system's mean less the second's, for every pair. P is not corrected."""
        first, second = np.triu_indices(len(self.systems), 1)

        def gaps(totals: np.ndarray) -> np.ndarray:
            means = _means(totals)
            return means[:, first] - means[:, second]

        found = estimate(
            self.cells,
            self.totals,
            gaps,
            least_error=self.least_error,
            limits=(-self.spread, self.spread),
            contrasts=len(self.systems) - 1,
        )
        return dict(zip(combinations(self.systems, 2), found, strict=True))


def _means(totals: np.ndarray) -> np.ndarray:
    sums, counts = np.hsplit(totals, 2)
    return sums / counts
