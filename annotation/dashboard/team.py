"""A project's members, each with their figures."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, F, FloatField, Max, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Cast, Lower, NullIf
from django.utils import timezone

from annotation.models import Desk, Member, Project, Role

NOW = timedelta(minutes=15)  # whoever has submitted within this is working now
FAILED = Exists(Desk.objects.filter(member=OuterRef("pk"), practice=Desk.Practice.FAILED))
STOPPED = Q(is_active=True, stop_reason__gt="")
GROUPS = {
    "": ("Everyone", Q()),
    "stopped": ("Stopped", STOPPED),
    "failed": ("Failed a practice round", Q(FAILED)),
    "writers": ("Writers", Q(is_writer=True)),
    "staff": ("Leads and researchers", ~Q(role=Role.ANNOTATOR)),
    "removed": ("Removed", Q(is_active=False)),
}
ORDERS: dict[str, Any] = {
    "name": Lower("user__username"),
    **{name: F(name) for name in ("tasks", "pace", "accuracy", "last_at")},
    "practice": F("practice_passed") - 1000 * F("practice_failed"),
}


def matching(project: Project, *, q: str = "", show: str = "") -> QuerySet[Member]:
    people = project.members.filter(GROUPS[show][1])
    if not q:
        return people
    names = ("user__username", "pseudonym", "worker__platform_id")
    return people.filter(Q(*((f"{name}__icontains", q) for name in names), _connector=Q.OR))


def with_figures(people: QuerySet[Member], sort: str = "") -> QuerySet[Any]:
    """Everything comes from desks, of which a member has one for each stage."""
    seconds = Sum(F("desks__seconds") - F("desks__practice_seconds"))
    people = people.select_related("user").annotate(
        tasks=Sum("desks__done", default=0),
        pace=_ratio(NullIf(seconds, 0.0), Sum(F("desks__done") - F("desks__untimed"))),
        accuracy=_ratio(Sum("desks__gold_right"), Sum("desks__gold_asked")),
        checked=Sum("desks__gold_asked", default=0),
        practice_passed=Count("desks", filter=Q(desks__practice=Desk.Practice.PASSED)),
        practice_failed=Count("desks", filter=Q(desks__practice=Desk.Practice.FAILED)),
        last_at=Max("desks__last_at"),
    )
    if not sort:
        return people.order_by("-is_active", "pk")
    key = ORDERS[sort.removeprefix("-")]
    return people.order_by((key.desc if sort.startswith("-") else key.asc)(nulls_last=True), "pk")


def _ratio(top: Any, bottom: Any) -> Any:
    return Cast(top, FloatField()) / Cast(NullIf(bottom, 0), FloatField())


def working_now(project: Project) -> QuerySet[Member]:
    desks = Desk.objects.filter(stage__project=project, last_at__gte=timezone.now() - NOW)
    able = project.members.filter(is_active=True, stop_reason="").exclude(role=Role.RESEARCHER)
    return able.filter(pk__in=desks.values("member")).select_related("user")
