"""What may be wrong with a stage's checks. The cost does not grow with the work done."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, Func, OuterRef, QuerySet, Subquery

from annotation import task_types
from annotation.engine import checking
from annotation.models import Assignment, Check, Desk, Response, Role, Stage, Task
from annotation.task_types.base import Json
from annotation.task_types.labelling import Labelling

# A check is judged on the answers of so many people, those who joined last.
SAMPLE, FEWEST_ANSWERS = 12, 4
RECENT_PEOPLE = 20
SHOWN = ("id", "stage_id", "task__title", "key", "is_in_use", "answered", "failed")
WEIGHED = ("rests_on", "origin__result__labels", "origin__state", "origin__changed_basis")
COUNTED = Assignment.State.COUNTED

MOST_FAIL = "Most people fail it. The key may be wrong."
CONTRADICTED = "The task that it came from now has other labels than its key."
UNDERMINED = "A response that its key came from has since been changed or rejected."
REPLACED = "The task that it came from is out of date."


@dataclass(frozen=True)
class Rated:
    doubts: list[str]
    id: int
    stage_id: int
    title: str
    key: Json
    is_in_use: bool
    answered: int  # up to SAMPLE
    failed: int  # those of them below the stage's mark

    @property
    def passed(self) -> int:
        return self.answered - self.failed


@dataclass(frozen=True)
class Guess:
    """What somebody would score who gave this label to every row."""

    label: str
    percent: int
    is_enough: bool  # to escape the rule


def rate(among: QuerySet[Check], kind: Task.State) -> list[Rated]:
    """Return checks of one kind, the doubtful first and those out of use last."""
    mark = OuterRef("stage__gold_mark" if kind == Task.State.GOLD else "stage__pass_percent")
    marked = Assignment.objects.filter(task=OuterRef(OuterRef("task")), asked__isnull=False)
    sample = Assignment.objects.filter(pk__in=marked.order_by("-member").values("pk")[:SAMPLE])
    below = sample.alias(points=100 * F("right")).filter(points__lt=F("asked") * mark)
    rows = among.filter(task__state=kind).annotate(answered=_count(sample), failed=_count(below))
    found = list(rows.order_by("pk").values_list(*SHOWN, *WEIGHED, named=True))
    standing = _still_counted([pk for check in found if check.is_in_use for pk in check.rests_on])
    rated = [Rated(_doubts(row, standing), *row[: len(SHOWN)]) for row in found]
    return sorted(rated, key=lambda row: (not row.is_in_use, not row.doubts))


def of(check: Check) -> list[str]:
    (rated,) = rate(Check.objects.filter(pk=check.pk), Task.State(check.task.state))
    return rated.doubts


def _count(rows: QuerySet[Assignment]) -> Subquery:
    return Subquery(rows.annotate(count=Func("pk", function="COUNT")).values("count"))


def _still_counted(response_ids: list[int]) -> set[int]:
    # Filtering by state in the query would tempt the planner away from these few ids.
    rows = Response.objects.filter(pk__in=response_ids).values_list(
        "pk", "revision", "assignment__revision", "assignment__state"
    )
    return {pk for pk, own, newest, state in rows if (own, state) == (newest, COUNTED)}


def _doubts(check: Any, standing: set[int]) -> list[str]:
    labels, key = check.origin__result__labels or {}, check.key.get("labels", {})
    is_outdated = check.origin__state == Task.State.RETIRED or check.origin__changed_basis
    found = {
        MOST_FAIL: check.answered >= FEWEST_ANSWERS and 2 * check.failed > check.answered,
        CONTRADICTED: any(labels.get(row) not in (None, label) for row, label in key.items()),
        UNDERMINED: not standing.issuperset(check.rests_on),
        REPLACED: check.rests_on and is_outdated,
    }
    return [doubt for doubt, applies in found.items() if applies and check.is_in_use]


def best_guess(stage: Stage, rated: list[Rated], mark: int) -> Guess | None:
    kind, used = task_types.of(stage), [row for row in rated if row.is_in_use]
    if not used or not isinstance(kind, Labelling):
        return None
    expected = Counter(label for check in used for label in check.key["labels"].values())
    scores = {
        name: sum(count for label, count in expected.items() if kind.is_near(value, label))
        for value, name in kind.choices(Task.objects.get(as_check=used[0].id).payload).items()
    }
    best = max(scores, key=scores.__getitem__)
    percent = round(100 * scores[best] / expected.total())
    return Guess(best, percent, percent >= mark)


def out_of_checks(stage: Stage) -> list[Desk]:
    """Return those of the people who worked last who have seen every hidden check."""
    working = stage.desks.filter(member__stop_reason="", member__is_active=True, done__gt=0)
    working = working.exclude(member__role=Role.LEAD)
    recent = working.order_by(F("last_at").desc(nulls_last=True)).values("pk")[:RECENT_PEOPLE]
    own = Assignment.objects.filter(member=OuterRef(OuterRef("member")))
    seen = (Exists(own.filter(task=OuterRef(name))) for name in ("task", "origin"))
    unseen = checking.in_use(stage, Task.State.GOLD).filter(*(~rows for rows in seen))
    desks = Desk.objects.filter(~Exists(unseen), pk__in=recent).select_related("member__user")
    return list(desks.order_by("pk")) if stage.gold_size else []
