"""How much people have done and how long it took, from the running totals on their desks."""

from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.models import Desk

Place = tuple[int, int]  # the ids of a member and a stage


class Work(NamedTuple):
    tasks: int = 0  # hidden checks included
    untimed: int = 0  # those of them that have no recorded time
    task_seconds: int = 0
    practice: int = 0
    practice_seconds: int = 0

    @property
    def timed(self) -> int:
        return self.tasks - self.untimed

    @property
    def seconds(self) -> int:
        return self.task_seconds + self.practice_seconds

    @property
    def pace(self) -> float | None:
        """Active seconds a task."""
        return self.task_seconds / self.timed if self.timed and self.task_seconds else None

    def without(self, other: "Work") -> "Work":
        return Work(*(max(own - taken, 0) for own, taken in zip(self, other, strict=True)))


def total(parts: Iterable[Work]) -> Work:
    return Work(*map(sum, zip(*parts, strict=True)))


def at(desks: QuerySet[Desk]) -> dict[Place, Work]:
    columns = ("member", "stage", "done", "untimed", "seconds", "practised", "practice_seconds")
    rows = desks.values_list(*columns)
    return {
        (member, stage): Work(done, untimed, round(seconds - learning), practised, round(learning))
        for member, stage, done, untimed, seconds, practised, learning in rows
        if done or practised
    }


def in_stage(works: dict[Place, Work], stage_id: int) -> dict[int, Work]:
    """Return each member's work in one stage, by their id."""
    return {member: work for (member, stage), work in works.items() if stage == stage_id}


def typical_pace(works: Iterable[Work]) -> float | None:
    """The median person's, which a few who race through cannot move."""
    paces = [pace for work in works if (pace := work.pace)]
    return median(paces) if paces else None
