"""A scan's findings, with the texts that they are about."""

from dataclasses import dataclass

from django.db.models import QuerySet

from annotation.models import Member, Response, Task, WritingFinding, WritingScan
from annotation.task_types.writing import Writing
from modeling.authorship import outliers

Kind = WritingFinding.Kind

MEANINGS = {
    Kind.PASTED: f"At least {outliers.MOSTLY_PASTED:.0%} of the text was pasted from outside the "
    "task's own boxes. Some people draft in another program, so read it before you judge.",
    Kind.FAST: f"More than {outliers.FASTEST_TYPING} words a minute appeared without being pasted. "
    "That points to a script, or to dictation.",
    Kind.SHARED: "Nearly the same as an earlier text by someone else, in wording that the source "
    "does not explain.",
    Kind.REUSED: "Nearly the same as the writer's own text in an earlier task.",
    Kind.COPIED: f"At least {outliers.MOSTLY_COPIED:.0%} of the words are runs from the source, or "
    "a prefilled text was left as it was.",
    Kind.UNUSUAL: "Far quicker or slower than the stage's median, for the amount read and written.",
}


@dataclass(frozen=True)
class Text:
    member: Member
    task: Task
    text: str


@dataclass(frozen=True)
class Shown:
    id: int
    kind: str
    value: float
    measure: str
    written: Text
    earlier: Text | None


def of(scan: WritingScan, *, kind: str = "", member: int | None = None) -> QuerySet[WritingFinding]:
    found = scan.findings.order_by("pk")
    found = found.filter(kind=kind) if kind else found
    return found if member is None else found.filter(member=member)


def shown(findings: list[WritingFinding], kind: Writing) -> list[Shown]:
    ids = {pk for finding in findings for pk in (finding.response_id, finding.earlier_id) if pk}
    rows = Response.objects.select_related("assignment__task", "assignment__member__user")
    responses = rows.defer("assignment__task__result").in_bulk(ids)
    return [
        Shown(
            found.pk,
            found.kind,
            found.value,
            _measure(found),
            _text(responses[found.response_id], found.piece, kind),
            _text(responses[found.earlier_id], found.earlier_piece, kind)
            if found.earlier_id
            else None,
        )
        for found in findings
    ]


def _text(response: Response, piece: str, kind: Writing) -> Text:
    task = response.assignment.task
    pieces = kind.pieces(task.payload, response.data)
    text = " ".join(p.text for p in pieces if p.text and piece in ("", p.key))
    return Text(response.assignment.member, task, text)


def _measure(finding: WritingFinding) -> str:
    value = finding.value
    match finding.kind:
        case Kind.FAST:
            return f"{value:,.0f} words a minute"
        case Kind.UNUSUAL:
            return f"{max(value, 1 / value):,.0f} times {'slower' if value > 1 else 'quicker'}"
        case Kind.SHARED | Kind.REUSED:
            return f"{value:.0%} alike"
    return f"{value:.0%} {finding.kind}"
