"""What people answered to a check."""

from dataclasses import dataclass

from django.db.models import QuerySet

from annotation import task_types
from annotation.engine import advancing
from annotation.models import Check, Member, Response
from annotation.task_types.base import Json, Mark


@dataclass(frozen=True)
class Marked:
    member: Member
    answer: Json
    marks: list[Mark]

    @property
    def mistakes(self) -> list[Mark]:
        return [mark for mark in self.marks if not mark.is_right]

    @property
    def right(self) -> int:
        return len(self.marks) - len(self.mistakes)


def responses(check: Check) -> QuerySet[Response]:
    newest = advancing.newest_responses(check.task)
    return newest.select_related("assignment__member__user").order_by("-pk")


def marked(check: Check, response: Response) -> Marked:
    return Marked(response.assignment.member, response.data, _marks(check, response.data))


def try_out(check: Check, answer: Json) -> list[Mark]:
    """Mark an answer without storing it."""
    return _marks(check, task_types.of(check.stage).clean(check.task.payload, answer))


def advice(check: Check, answer: Json) -> Json:
    return task_types.of(check.stage).feedback(check.task.payload, answer)


def _marks(check: Check, answer: Json) -> list[Mark]:
    return task_types.of(check.stage).mark(check.task.payload, check.key, answer)
