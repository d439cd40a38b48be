"""Payment sheets. One is stored when it is drawn up, so what is recorded is what was downloaded."""

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotation.dashboard import earnings, money
from annotation.models import Member, Payment, Payout
from annotation.review import log
from modeling.errors import InputError

State = Payout.State
DEEDS = {State.PAID.value: "Recorded the payment of", State.CANCELLED.value: "Cancelled"}


@transaction.atomic
def draw_up(lead: Member) -> Payout:
    """Return the open sheet, or else make one of all that is owed."""
    project = lead.project
    project.lock()
    if waiting := project.payouts.filter(state=State.OPEN).first():
        return waiting
    books = earnings.books(project, project.stages.all())
    owed = {pk: account for pk, account in sorted(books.accounts.items()) if account.owed}
    if not owed:
        raise InputError("Nobody is owed anything." + (not books.rates) * " Set a rate first.")
    total = sum((account.owed for account in owed.values()), money.ZERO)
    payout = project.payouts.create(
        number=project.payouts.aggregate(last=Max("number", default=0))["last"] + 1,
        currency=books.terms.currency,
        people=len(owed),
        total=total,
        fee=money.fee_on(total, books.terms),
    )
    Payment.objects.bulk_create(_row(payout, pk, account) for pk, account in owed.items())
    _log(lead, payout, "Drew up")
    return payout


def _row(payout: Payout, member_id: int, account: earnings.Account) -> Payment:
    done = account.work
    amounts = {"earned": account.earned, "owed": account.owed}
    counts = {"tasks": done.tasks, "untimed": done.untimed, "seconds": done.seconds}
    return Payment(payout=payout, member_id=member_id, **counts, **amounts)


@transaction.atomic
def settle(lead: Member, payout: Payout, state: str) -> None:
    """Record a sheet as paid, or cancel it so that its amounts are owed again. Twice is as once."""
    if state not in DEEDS:
        raise InputError("A sheet can be paid or cancelled.")
    lead.project.lock()
    payout.refresh_from_db()
    if payout.state == state:
        return
    if payout.state == State.CANCELLED:
        _refuse_if_replaced(payout)
    payout.state, payout.changed_at = state, timezone.now()
    payout.save(update_fields=["state", "changed_at"])
    _log(lead, payout, DEEDS[state])


def _refuse_if_replaced(payout: Payout) -> None:
    """A sheet that was drawn up since this was cancelled holds the same work."""
    if later := payout.project.payouts.filter(created_at__gte=payout.changed_at).last():
        raise InputError(f"{payout} was cancelled, and sheet {later.number} took its place.")
    if payout.currency != money.terms_of(payout.project).currency:
        raise InputError(f"{payout} is in {payout.currency}, and the project no longer is.")


def _log(lead: Member, payout: Payout, deed: str) -> None:
    total = money.written(payout.total, payout.currency)
    log.record(lead.project, lead, f"{deed} payment sheet {payout.number}, for {total}.")
