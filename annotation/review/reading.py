"""A task as a lead reads it: its responses side by side, and what came of them."""

from collections import defaultdict
from dataclasses import dataclass

from annotation import task_types
from annotation.engine import advancing, steering
from annotation.models import Assignment, Response, Task
from annotation.task_types.labelling import Labelling
from annotation.task_types.writing import Piece, Writing

# A check is answered by everybody. Its own page sums those answers up.
SHOWN_OF_A_CHECK = 6
STANDINGS = {
    Assignment.State.LATE.value: "Late, not counted",
    Assignment.State.REMOVED.value: "Rejected",
    Assignment.State.SENT_BACK.value: "Sent back",
    Assignment.State.OPEN.value: "Offered again, not counted",
    Assignment.State.SKIPPED.value: "Skipped, not counted",
}
Lines = list[tuple[str, str]]  # headings, each with its answer


@dataclass(frozen=True)
class Submission:
    """All that one person has submitted for a task."""

    assignment: Assignment
    revisions: list[Response]  # oldest first

    @property
    def newest(self) -> Response:
        return self.revisions[-1]

    @property
    def standing(self) -> str:
        return STANDINGS.get(self.assignment.state, "")

    @property
    def lines(self) -> Lines:
        return self._lines(self.newest)

    @property
    def earlier(self) -> list[tuple[Response, Lines]]:
        """Return the earlier revisions, newest first, each with where it differs from the last."""
        now = self.lines if len(self.revisions) > 1 else []
        return [
            (revision, [line for line in self._lines(revision) if line not in now])
            for revision in reversed(self.revisions[:-1])
        ]

    @property
    def pieces(self) -> list[Piece]:
        task = self.assignment.task
        kind = task_types.of(task.stage)
        return kind.pieces(task.payload, self.newest.data) if isinstance(kind, Writing) else []

    def _lines(self, response: Response) -> Lines:
        task = self.assignment.task
        questions = task_types.of(task.stage).questions(task.payload, [response.data])
        return [(question.text, question.answers[0]) for question in questions]


@dataclass(frozen=True)
class Row:
    key: str
    text: str
    answers: list[str]  # one for each submission
    label: str | None  # the result, where answers are votes
    is_even: bool  # the lead's to decide, whether or not they have yet
    is_corrected: bool


def assignments(task: Task) -> list[Assignment]:
    found = task.assignments.exclude(state=Assignment.State.BARRED).select_related("member__user")
    if task.is_check:
        return list(found.defer("draft").order_by("-flag", "-pk")[:SHOWN_OF_A_CHECK])
    return list(found.defer("draft").order_by("pk"))


def submissions(handed: list[Assignment]) -> list[Submission]:
    revisions = defaultdict(list)
    responses = Response.objects.filter(assignment__in=handed).select_related("edited_by__user")
    for response in responses.order_by("assignment", "revision"):
        revisions[response.assignment_id].append(response)
    return [Submission(one, revisions[one.pk]) for one in handed if one.pk in revisions]


def rows(task: Task, submitted: list[Submission]) -> list[Row]:
    """Lay labels side by side. Writing has no rows."""
    kind = task_types.of(task.stage)
    if not isinstance(kind, Labelling):
        return []
    ties, labels = steering.even_votes(task), (task.result or {}).get("labels", {})
    corrected = task.corrections or {}
    return [
        Row(q.key, q.text, q.answers, labels.get(q.key), q.key in ties, q.key in corrected)
        for q in kind.questions(task.payload, [one.newest.data for one in submitted])
    ]


def context(task: Task) -> tuple[str, list[str]] | None:
    """Return a heading and the texts against which the responses are to be read."""
    kind = task_types.of(task.stage)
    if (own := kind.context(task.payload)) or not isinstance(kind, Writing):
        return own
    return "Written from", kind.outline(task.payload)


def changes(task: Task) -> tuple[list[str], list[str]] | None:
    """Return what has changed under a stale task. That is not known while earlier work is open."""
    item = task.item
    if not (item and task.is_stale) or (item.stage and item.stage.position < task.stage.position):
        return None
    return advancing.changes_under(task, item)
