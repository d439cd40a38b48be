"""Where a chart's ticks go."""

from math import ceil, floor, log10


def round_ticks(low: float, high: float, *, finest: float) -> list[float]:
    """Return two to six round values, evenly spaced, that take in both ends."""
    least = max((high - low) / 4, finest)
    power = 10.0 ** floor(log10(least))
    gap = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
    first = floor(low / gap)
    return [place * gap for place in range(first, max(ceil(high / gap), first + 1) + 1)]
