"""A model-written past for a sample: working days, active times, rates and one payout."""

import random
from datetime import datetime, timedelta
from decimal import Decimal

from django.utils import timezone

from annotation.dashboard import payouts, rates
from annotation.models import Assignment, Desk, Member, Payout, Project, Rate, Response, Shift

# The share of the work that was done on each day, up to today.
DAYS = (2, 5, 8, 10, 7, 1, 0, 9, 12, 14, 11, 13, 3, 6)
PAID_DAYS = 7
# For each stage: a task's usual seconds, and its rate.
STAGES = {
    "label": (48, "0.20", Rate.Basis.TASK),
    "write": (540, "18", Rate.Basis.HOUR),
    "rewrite": (55, "0.22", Rate.Basis.TASK),
    "summarize": (330, "24", Rate.Basis.HOUR),
    "validate": (25, "0.10", Rate.Basis.TASK),
}
SLOWNESS = (1.0, 0.8, 1.2)  # of each model


def invent(project: Project, lead: Member) -> None:
    """The samples' work is done in seconds, which would leave the dashboard with one bar."""
    began = timezone.now() - timedelta(days=len(DAYS))
    Project.objects.filter(pk=project.pk).update(created_at=began)
    project.members.update(joined_at=began)
    rates.set_terms(lead, currency="USD", fee_percent=Decimal(20), wage_floor=Decimal(12))
    for stage in project.workflow_stages:
        _, amount, basis = STAGES[stage.key]
        rates.set_rate(lead, stage, amount=Decimal(amount), basis=basis)
    dated, payday = _date_work(project), began + timedelta(days=PAID_DAYS)
    _book(project, [(work, at) for work, at in dated if at <= payday])
    payouts.settle(lead, payouts.draw_up(lead), Payout.State.PAID)
    project.payouts.update(created_at=payday, changed_at=payday)
    _book(project, dated)


def _date_work(project: Project) -> list[tuple[Assignment, datetime]]:
    """Give each response a length and a time, in the order in which they were made."""
    done = Assignment.objects.filter(stage__project=project, revision=1).select_related("stage")
    assignments, dice, now = list(done.order_by("pk")), random.Random(0), timezone.now()
    days_ago = [len(DAYS) - 1 - day for day, share in enumerate(DAYS) for _ in range(share)]
    dated = []
    for index, work in enumerate(assignments):
        usual = STAGES[work.stage.key][0] * SLOWNESS[work.member_id % len(SLOWNESS)]
        work.seconds = round(usual * dice.lognormvariate(0, 0.25))
        days = days_ago[index * len(days_ago) // len(assignments)]
        at = now - timedelta(days=days, minutes=len(assignments) - index)
        work.handed_at = at - timedelta(seconds=work.seconds)
        Response.objects.filter(assignment=work).update(seconds=work.seconds, created_at=at)
        dated.append((work, at))
    Assignment.objects.bulk_update(assignments, ["seconds", "handed_at"])
    return dated


def _book(project: Project, dated: list[tuple[Assignment, datetime]]) -> None:
    """Replace the running totals by those of this work."""
    Shift.objects.filter(stage__project=project).delete()
    desks = {(d.member_id, d.stage_id): d for d in Desk.objects.filter(stage__project=project)}
    for desk in desks.values():
        desk.done, desk.seconds, desk.last_at = 0, 0, None
    shifts: dict[tuple[Desk, datetime], Shift] = {}
    for work, at in dated:
        desk = desks[work.member_id, work.stage_id]
        desk.last_at, hour = at, at.replace(minute=0, second=0, microsecond=0)
        new = Shift(member_id=work.member_id, stage_id=work.stage_id, hour=hour)
        for totals in (desk, shifts.setdefault((desk, hour), new)):
            totals.done += 1
            totals.seconds += work.seconds or 0
    Shift.objects.bulk_create(shifts.values())
    Desk.objects.bulk_update(desks.values(), ["done", "seconds", "last_at"])
