"""A link's places. Like a lease, one stays with its holder until somebody else wants it."""

from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotation.engine import claiming, slots
from annotation.models import CrowdLink, Desk, Slot, Visit

State = Visit.State
# Time to read the guidelines, however short the stage's lease is.
LEAST_PATIENCE_MINUTES = 30
UNWANTED = (
    Q(worker__member__stop_reason__gt="")
    | Q(worker__member__is_active=False)
    | Q(desk__practice=Desk.Practice.FAILED)
)
UNFINISHED = Q(desk__done__lt=F("start") + F("tasks"))


def patience_minutes(link: CrowdLink) -> int:
    return max(link.stage.lease_minutes, LEAST_PATIENCE_MINUTES)


def silent(link: CrowdLink) -> Q:
    """Match visits that have not lately begun, submitted a task or saved a draft."""
    now = timezone.now()
    since = now - timedelta(minutes=patience_minutes(link))
    leases = link.stage.slots.filter(state=Slot.State.LEASED, expires_at__gt=now)
    no_submit = Q(desk__last_at__isnull=True) | Q(desk__last_at__lt=since)
    return Q(changed_at__lt=since) & no_submit & ~Q(worker__member__in=leases.values("member"))


def forfeited(link: CrowdLink) -> QuerySet[Visit]:
    """Return the visits whose place anybody may take."""
    return link.visits.filter(UNWANTED | (UNFINISHED & silent(link)), state=State.WORKING)


def free(link: CrowdLink) -> int:
    return max(link.places - _held(link) + forfeited(link).count(), 0)


def _held(link: CrowdLink) -> int:
    return link.visits.filter(state__in=(State.WORKING, State.COMPLETED)).count()


def take(visit: Visit) -> None:
    """Give a visit one of the `free` places, and its quota. The caller has locked the project."""
    link, member = visit.link, visit.worker.member
    wanted = max(_held(link) + 1 - link.places, 0)
    for absent in forfeited(link).order_by("pk")[:wanted]:
        end(absent, State.LEFT)
    desk = claiming.sit_down(member, link.stage)
    visit.desk, visit.start = desk, desk.done - visit.done_at_end
    visit.state, visit.changed_at, visit.code = State.WORKING, timezone.now(), ""
    visit.save()
    desk.quota = visit.start + visit.tasks
    claiming.save(desk)


def end(visit: Visit, state: Visit.State, code: str = "") -> None:
    """End a visit, and give back the task that it holds. The caller has locked the project."""
    if visit.is_working:
        visit.desk = desk = claiming.sit_down(visit.worker.member, visit.link.stage)
        visit.done_at_end = visit.done
        desk.quota, desk.current = desk.done, None
        claiming.save(desk)
        slots.release(desk.stage.slots.filter(member=desk.member))
    visit.state, visit.changed_at, visit.code = state, timezone.now(), code
    visit.save(update_fields=["state", "changed_at", "code", "done_at_end"])
