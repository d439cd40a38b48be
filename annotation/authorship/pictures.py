"""Where writers' times lie on one logarithmic axis."""

import math
from dataclasses import dataclass

from annotation.models import WriterProfile
from modeling.authorship.profiles import Profile

# Every stage has the same axis, so that a lead learns it. Times beyond it stop at its ends.
TICKS = {1: "1 s", 10: "10 s", 60: "1 min", 600: "10 min", 3600: "1 h"}


@dataclass(frozen=True)
class Row:
    writer: WriterProfile
    quartiles: list[float]  # in percent of the axis


def place(seconds: float) -> float:
    return round(100 * min(math.log(max(seconds, 1), max(TICKS)), 1), 1)


def places(summary: Profile) -> list[float]:
    return [place(seconds) for seconds in summary["seconds"] or []]


def rows(writers: list[WriterProfile]) -> list[Row]:
    return [Row(writer, places(writer.summary)) for writer in writers]


def ticks() -> list[tuple[float, str]]:
    return [(place(seconds), label) for seconds, label in TICKS.items()]
