"""Going through all of a stage's writing. Only a worker imports this, as it loads numpy."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from annotation.authorship import scans
from annotation.engine.status import IN_PLAY
from annotation.models import (
    Assignment,
    Item,
    Response,
    Stage,
    Task,
    WriterProfile,
    WritingFinding,
    WritingScan,
)
from annotation.task_types.base import Json
from modeling.authorship import duplicates, outliers, profiles
from modeling.progress import Progress, silent
from modeling.text import words

Kind = WritingFinding.Kind
# Rejected work has been dealt with, and checks reach no dataset.
STANDING = (Assignment.State.COUNTED, Assignment.State.LATE, Assignment.State.SENT_BACK)
TASKS_A_READ, ROWS_A_WRITE = 300, 2000


class Written(NamedTuple):
    response: int
    member: int
    task: int
    is_model: bool
    seconds: float | None
    pasted: float | None
    answer: Json


class Measured(NamedTuple):
    response: int
    member: int
    seconds: float | None
    pasted: float | None
    pace: float | None


class Found(NamedTuple):
    kind: str
    member_id: int
    response_id: int
    value: float
    piece: str = ""
    earlier_id: int | None = None
    earlier_piece: str = ""


class Reading:
    """Takes responses one by one, and keeps only numbers."""

    def __init__(self, stage: Stage) -> None:
        self.kind = scans.writing_of(stage)
        self.measured: list[Measured] = []
        self._found: list[Found] = []
        self._index = duplicates.Index()

    def add_task(self, payload: Json, responses: list[Written]) -> None:
        material = outliers.Material(self.kind.material(payload), self.kind.prefilled(payload))
        for row in responses:
            whole = []
            for piece in self.kind.pieces(payload, row.answer):
                whole += (written := words(piece.text))
                origin = duplicates.Origin(row.response, piece.key, row.member, row.task)
                self._index.add(origin, written, material)
            if whole:
                self._measure(row, whole, material)

    def _measure(self, row: Written, written: list[str], material: outliers.Material) -> None:
        # A program's time and pasting say nothing, and must not set the norm for people.
        seconds, pasted = (None, None) if row.is_model else (row.seconds, row.pasted)
        values = {
            Kind.PASTED: pasted if (pasted or 0) >= outliers.MOSTLY_PASTED else None,
            Kind.FAST: outliers.impossible_speed(material.typed_words(written, pasted), seconds),
            Kind.COPIED: material.copied_share(written) if material.is_copy(written) else None,
        }
        self._found += [
            Found(kind, row.member, row.response, value) for kind, value in values.items() if value
        ]
        is_typical = seconds is not None and not (values[Kind.PASTED] or values[Kind.FAST])
        length = len(material.words) + len(written)
        pace = outliers.pace(seconds or 0, length) if is_typical else None
        self.measured.append(Measured(row.response, row.member, seconds, pasted, pace))

    def findings(self) -> list[Found]:
        """Return them by kind, strongest first."""
        found = [*self._found, *self._unusual(), *map(_duplicate, self._index.matches())]
        return sorted(found, key=lambda f: (Kind.values.index(f.kind), -_strength(f)))

    def _unusual(self) -> Iterator[Found]:
        norm = outliers.Norm.of([row.pace for row in self.measured if row.pace is not None])
        for row in self.measured:
            if norm and row.pace is not None and (ratio := norm.ratio_if_far(row.pace)):
                yield Found(Kind.UNUSUAL, row.member, row.response, ratio)


def _strength(found: Found) -> float:
    return abs(math.log(found.value)) if found.kind == Kind.UNUSUAL else found.value


def _duplicate(match: duplicates.Match) -> Found:
    text, earlier, similarity = match
    kind = Kind.REUSED if text.author == earlier.author else Kind.SHARED
    place = (text.piece, earlier.response, earlier.piece)
    return Found(kind, text.author, text.response, similarity, *place)


def scan(stage: Stage, progress: Progress = silent) -> WritingScan:
    mark, reading = scans.mark_of(stage), Reading(stage)
    in_play = ~Q(item__state=Item.State.WITHDRAWN)
    ids = sorted(stage.tasks.filter(in_play, state__in=IN_PLAY).values_list("pk", flat=True))
    for first in range(0, len(ids), TASKS_A_READ):
        progress(first, len(ids), "Reading responses")
        responses = _own_newest(ids[first : first + TASKS_A_READ])
        for task, payload in Task.objects.filter(pk__in=responses).values_list("pk", "payload"):
            reading.add_task(payload, responses[task])
    progress(len(ids), len(ids), "Comparing texts")
    return _store(stage, mark, reading.measured, reading.findings())


def _own_newest(task_ids: list[int]) -> dict[int, list[Written]]:
    """A lead's edit is not the writer's work, so the revision before it is read."""
    rows = Response.objects.filter(assignment__task__in=task_ids, edited_by=None)
    newest = {
        (row.task, row.member): row
        for state, *columns in rows.order_by("revision").values_list(
            *("assignment__state", "pk", "assignment__member", "assignment__task"),
            *("assignment__member__is_model", "assignment__seconds", "pasted", "data"),
        )
        if state in STANDING and (row := Written(*columns))
    }
    by_task = defaultdict(list)
    for row in newest.values():
        by_task[row.task].append(row)
    return by_task


def _profile(measured: list[Measured], found: list[Found]) -> profiles.Profile:
    return profiles.profile(
        [row.seconds for row in measured],
        [row.pasted for row in measured],
        doubted=len({finding.response_id for finding in found}),
        findings=dict(Counter(str(finding.kind) for finding in found)),
    )


def _writers(measured: list[Measured], found: list[Found]) -> list[tuple[int, profiles.Profile]]:
    own: dict[int, tuple[list[Measured], list[Found]]] = defaultdict(lambda: ([], []))
    for row in measured:
        own[row.member][0].append(row)
    for finding in found:
        own[finding.member_id][1].append(finding)
    writers = [(member, _profile(*rows)) for member, rows in sorted(own.items())]
    # One doubted response out of one says less than forty out of fifty.
    return sorted(writers, key=lambda pair: -pair[1]["doubted"] / (pair[1]["responses"] + 2))


def _store(stage: Stage, mark: str, measured: list[Measured], found: list[Found]) -> WritingScan:
    """Write a batch at a time, so that annotators never wait. The last scan stands until then."""
    made = stage.writing_scans.create(mark=mark, summary=_profile(measured, found))
    WriterProfile.objects.bulk_create(
        WriterProfile(scan=made, member_id=member, summary=summary)
        for member, summary in _writers(measured, found)
    )
    rows = (WritingFinding(scan=made, **finding._asdict()) for finding in found)
    while batch := list(islice(rows, ROWS_A_WRITE)):
        WritingFinding.objects.bulk_create(batch)
    made.finished_at = timezone.now()
    made.save(update_fields=["finished_at"])
    for old in stage.writing_scans.filter(pk__lt=made.pk):
        while old.findings.filter(pk__in=old.findings.values("pk")[:ROWS_A_WRITE]).delete()[0]:
            pass
        old.delete()
    return made
