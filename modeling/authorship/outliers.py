"""Single responses that stand out: by how they were entered, by their time, or by their wording."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from modeling.text import words

MOSTLY_PASTED = 0.5
FASTEST_TYPING = 150  # words a minute, which few reach even when they only copy
MOSTLY_COPIED = 0.9
COPIED_RUN = 5  # words in a row
FEWEST_WORDS = 12  # Less can be typed in a burst, or match its source by chance.
FEWEST_FOR_NORM = 20  # responses
FAR = 3.5  # robust standard deviations, as Iglewicz and Hoaglin advise
# Where times hardly vary, a response is still not far until it differs by a factor of about 3.
LEAST_SPREAD = 0.3


def runs(found: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(found[at:] for at in range(length)), strict=False)


class Material:
    """What a writer works from. `prefilled` is what their box holds when they begin."""

    def __init__(self, texts: Iterable[str], prefilled: str = "") -> None:
        self.words = [word for text in texts for word in words(text)]
        self._runs = set(runs(self.words, COPIED_RUN))
        self._prefilled = Counter(words(prefilled))

    def copied_share(self, written: Sequence[str]) -> float:
        """Return the share of the words that lie in runs which the material has too."""
        starts = (at for at, run in enumerate(runs(written, COPIED_RUN)) if run in self._runs)
        covered = {at for start in starts for at in range(start, start + COPIED_RUN)}
        return len(covered) / len(written) if written else 0

    def is_copy(self, written: Sequence[str]) -> bool:
        """Keeping most of a prefilled text is the job, so there only keeping all of it counts."""
        if len(written) < FEWEST_WORDS:
            return False
        if self._prefilled:
            return Counter(written) == self._prefilled
        return self.copied_share(written) >= MOSTLY_COPIED

    def typed_words(self, written: Sequence[str], pasted: float | None) -> float:
        """Return the fewest words that the writer can have typed."""
        added = (Counter(written) - self._prefilled).total()
        return max(added - (pasted or 0) * len(written), 0)


def impossible_speed(typed: float, seconds: float | None) -> float | None:
    """Return the words a minute, if nobody types so fast. Less than a second counts as one."""
    if seconds is None or typed < FEWEST_WORDS:
        return None
    speed = 60 * typed / max(seconds, 1)
    return speed if speed > FASTEST_TYPING else None


def pace(seconds: float, length: int) -> float:
    """Return the log of the seconds spent on each word read or written: times are skewed."""
    return math.log(max(seconds, 1) / max(length, 1))


@dataclass(frozen=True)
class Norm:
    """The median and its absolute deviation, which a large minority of cheats cannot drag along."""

    middle: float
    spread: float

    @classmethod
    def of(cls, paces: Sequence[float]) -> "Norm | None":
        if len(paces) < FEWEST_FOR_NORM:
            return None
        middle = median(paces)
        return cls(middle, max(1.4826 * median(abs(p - middle) for p in paces), LEAST_SPREAD))

    def ratio_if_far(self, found: float) -> float | None:
        """Return how many times the usual time this is, if it is far from the norm."""
        gap = found - self.middle
        return math.exp(gap) if abs(gap) > FAR * self.spread else None
