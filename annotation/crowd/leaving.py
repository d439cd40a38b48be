"""How a visit ends, and the code that it earns."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from annotation.crowd import identity, places
from annotation.engine import claiming, slots
from annotation.models import Assignment, Member, Project, Slot, Stage, Visit

State = Visit.State


def finish_url(member: Member) -> str | None:
    """Return where a crowd worker goes to stop. The gate has put their visit on their account."""
    return reverse("crowd_finish") if hasattr(member.user, "visit") else None


def has_work(stage: Stage, member: Member | None) -> bool:
    """Say whether a real task is there for a member, or for a newcomer."""
    if stage.is_closed or stage.project.state != Project.State.RUNNING:
        return False
    member = member or Member(pk=0)  # who has done no task
    queue = claiming.eligible(member, stage)
    leased = queue.filter(state=Slot.State.LEASED)
    return (
        queue.filter(state__in=(Slot.State.FRESH, Slot.State.RETURNED)).exists()
        or leased.filter(expires_at__lte=timezone.now()).exists()
        or leased.filter(member=member).exists()
    )


def settled(visit: Visit) -> State | None:
    """Return the end that a visit has come to, whatever its worker chooses."""
    if visit.state in (State.COMPLETED, State.SCREENED_OUT):
        return State(visit.state)
    if Visit.objects.filter(places.UNWANTED, pk=visit.pk).exists():
        return State.SCREENED_OUT
    return State.COMPLETED if visit.is_working and visit.done >= visit.tasks else None


def outcome(visit: Visit) -> State:
    """Return how a visit would end if its worker finished now."""
    return settled(visit) or (State.COMPLETED if _has_run_dry(visit) else State.LEFT)


def _has_run_dry(visit: Visit) -> bool:
    """Skipping until nothing is left does not count."""
    member, stage = visit.worker.member, visit.link.stage
    if not visit.is_working or has_work(stage, member):
        return False
    skipped = member.assignments.filter(
        stage=stage,
        state=Assignment.State.SKIPPED,
        handed_at__gte=visit.consented_at,
        task__slots__state__in=slots.UNFILLED,
    )
    return skipped.values("task").distinct().count() <= visit.done


@transaction.atomic
def finish(visit: Visit, *, expected: str) -> None:
    """End a visit, unless it would now end without the code that its worker was promised."""
    visit.link.stage.project.lock()
    visit.refresh_from_db(fields=["state", "start", "done_at_end", "code"])
    visit.desk.refresh_from_db(fields=["done"])
    state = outcome(visit)
    if state != visit.state and (state != State.LEFT or expected == State.LEFT):
        places.end(visit, state, _code(visit, state))


def _code(visit: Visit, state: State) -> str:
    if state == State.LEFT:
        return ""
    link = visit.link
    shared = link.completion_code if state == State.COMPLETED else link.screen_out_code
    return shared or identity.new_code(8)
