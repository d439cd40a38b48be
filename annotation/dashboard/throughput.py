"""Responses over time."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import OuterRef, Q, Subquery, Sum
from django.utils import timezone

from annotation.models import Member, Shift, Stage

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
YOUNG = 2 * DAY  # shown by the hour
FEWEST_HOURS, DAYS_SHOWN = 12, 14
LATELY = 7 * DAY


@dataclass(frozen=True)
class Period:
    start: datetime
    by_stage: Counter[int]

    @property
    def responses(self) -> int:
        return self.by_stage.total()


@dataclass(frozen=True)
class Throughput:
    unit: str  # "hour" or "day"
    periods: list[Period]
    began: datetime  # the hour of the first work

    @property
    def responses(self) -> int:
        return sum(period.responses for period in self.periods)


def measure(stages: Collection[Stage], member: Member | None = None) -> Throughput | None:
    """Return the responses up to now, or up to the last day of work if that is long past."""
    whose = Q(member=member) if member else Q()
    if not (hours := _first_and_last_hours(stages, whose)):
        return None
    began, latest, now = min(hours), max(hours), timezone.now()
    this_hour = now.replace(minute=0, second=0, microsecond=0)
    if now - began < YOUNG:
        step, last = HOUR, this_hour
        count = max((last - began) // HOUR + 1, FEWEST_HOURS)
    else:
        last = (this_hour if now - latest < LATELY else latest).replace(hour=0)
        step, count = DAY, DAYS_SHOWN
    first = last - (count - 1) * step
    done: dict[int, Counter[int]] = defaultdict(Counter)
    shifts = Shift.objects.filter(whose, stage__in=stages, hour__gte=first)
    for stage, hour, responses in shifts.values_list("stage", "hour").annotate(Sum("done")):
        done[(hour - first) // step][stage] += responses
    periods = [Period(first + index * step, done[index]) for index in range(count)]
    return Throughput("hour" if step == HOUR else "day", periods, began)


def _first_and_last_hours(stages: Collection[Stage], whose: Q) -> list[datetime]:
    """One step into an index for each, where MIN and MAX over several stages would read it all."""
    hours = Shift.objects.filter(whose, stage=OuterRef("pk")).values("hour")
    ends = (Subquery(hours.order_by(order)[:1]) for order in ("hour", "-hour"))
    rows = Stage.objects.filter(pk__in=[stage.pk for stage in stages]).values_list(*ends)
    return [hour for row in rows for hour in row if hour]
