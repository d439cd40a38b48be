"""What judges said, as the statistics read it."""

from dataclasses import dataclass

Group = tuple[str, ...]  # systems that gave the very same text, shown once


@dataclass(frozen=True, slots=True)
class Choice:
    """One judge's best and worst on one criterion."""

    example: str  # the unit that intervals resample: a pair's three summaries share it
    trial: str  # judgments of the same screen share it
    judge: str
    shown: tuple[Group, ...]  # in the order of the screen
    best: int  # indexes into `shown`
    worst: int


@dataclass(frozen=True, slots=True)
class Grade:
    """One judge's mark for a summary, or for one of its sentences."""

    example: str
    trial: str
    judge: str
    systems: Group
    unit: str  # the sentence's number; empty for a whole summary
    value: int  # 1 to 5 for ratings; 0 (not), 1 (partly) or 2 (fully) for overlap and support
