"""Adding the time left to reports of progress."""

import time
from collections.abc import Callable
from math import ceil

from modeling.progress import Progress

_SECONDS_TO_JUDGE = 5


class WithTimeLeft:
    """Times each stretch of work, which lasts while its total stays and its position rises.

    The clock starts at a stretch's first advance. That leaves out loading and warming up, and the
    leap with which a resumed run reaches the place where it stopped.
    """

    def __init__(self, progress: Progress, clock: Callable[[], float] = time.monotonic) -> None:
        self._progress, self._clock = progress, clock
        self._done = 0
        self._total: int | None = None
        self._start: tuple[int, float] | None = None

    def __call__(self, done: int, total: int | None, note: str = "") -> None:
        if total != self._total or done < self._done:
            self._start = None
        elif self._start is None and done > self._done:
            self._start = done, self._clock()
        self._done, self._total = done, total
        self._progress(done, total, " · ".join(filter(None, [note, self._left()])))

    def _left(self) -> str:
        if not (self._start and self._total and self._start[0] < self._done < self._total):
            return ""
        advance, elapsed = self._done - self._start[0], self._clock() - self._start[1]
        if elapsed < _SECONDS_TO_JUDGE:
            return ""
        seconds = (self._total - self._done) * elapsed / advance
        return "under a minute left" if seconds < 60 else f"about {in_words(seconds)} left"


def in_words(seconds: float) -> str:
    if seconds < 60:
        return f"{ceil(seconds)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
