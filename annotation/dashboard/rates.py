"""Setting what work is paid at. Work that is done keeps its rate, unless a lead says otherwise."""

from typing import Any

from django.db import transaction

from annotation.dashboard import earnings, money
from annotation.dashboard.earnings import Line
from annotation.models import Member, Payout, PayTerms, Rate, Stage, Stint
from annotation.review import log
from modeling.errors import InputError


def describe(rate: Rate, currency: str) -> str:
    return f"{money.written(rate.amount, currency, exactly=True)} {rate.get_basis_display()}"


@transaction.atomic
def set_rate(
    lead: Member, stage: Stage, member: Member | None = None, *, reprice: bool = False, **price: Any
) -> Rate:
    """Set a stage's rate, or one member's own. It also covers work that has had no rate."""
    project = lead.project
    project.lock()
    if reprice:
        _release(stage, member)
    else:
        _settle(stage, member)
    stage.rates.filter(member=member).update(is_current=False)
    rate = stage.rates.create(member=member, **price)
    _refuse_unpaid_time(stage)
    whose = "one person's rate" if member else "the rate"
    summary = f"Set {whose} for {stage} to {describe(rate, money.terms_of(project).currency)}"
    log.record(project, lead, f"{summary}{reprice * ', past work included'}.", member=member)
    return rate


@transaction.atomic
def end_own_rate(lead: Member, stage: Stage, member: Member) -> None:
    """From now on the member is paid as everyone else is."""
    lead.project.lock()
    _settle(stage, member)
    if stage.rates.filter(member=member, is_current=True).update(is_current=False):
        log.record(lead.project, lead, f"Ended one person's rate for {stage}.", member=member)


@transaction.atomic
def set_terms(lead: Member, **values: Any) -> PayTerms:
    project = lead.project
    project.lock()
    sheets = project.payouts.exclude(state=Payout.State.CANCELLED)
    if sheet := sheets.exclude(currency=values["currency"]).first():
        raise InputError(f"{sheet} is in {sheet.currency}, so the currency cannot change.")
    terms, _ = PayTerms.objects.update_or_create(project=project, defaults=values)
    summary = (
        f"Set the terms of pay: a fee of {terms.fee_percent.normalize():f}%, a floor of "
        f"{money.written(terms.wage_floor, terms.currency)} an hour, removed work "
        f"{'paid' if terms.pays_removed else 'unpaid'}."
    )
    log.record(project, lead, summary)
    return terms


def _at_todays_rate(stage: Stage, member: Member | None = None) -> dict[int, Line]:
    """Return the work that is in no stint yet, by member."""
    accounts = earnings.books(stage.project, [stage], member).accounts
    newest = {pk: account.lines[-1] for pk, account in accounts.items() if account.lines}
    return {pk: line for pk, line in newest.items() if not line.is_settled}


def _settle(stage: Stage, member: Member | None) -> None:
    """Fix the price of the work whose rate is about to change."""
    Stint.objects.bulk_create(
        Stint(member_id=pk, rate=line.rate, work=line.work._asdict())
        for pk, line in _at_todays_rate(stage, member).items()
        if line.rate and (member or not line.rate.member_id)
    )


def _release(stage: Stage, member: Member | None) -> None:
    """Let the new rate cover earlier work. A stage's never touches people's own rates."""
    stints = Stint.objects.filter(rate__stage=stage)
    if member:
        stints.filter(member=member).delete()
    else:
        with_own = stage.rates.filter(is_current=True, member__isnull=False).values("member")
        stints.filter(rate__member=None).exclude(member__in=with_own).delete()


def _refuse_unpaid_time(stage: Stage) -> None:
    untimed = sum(
        line.work.untimed
        for line in _at_todays_rate(stage).values()
        if line.rate and line.rate.basis == Rate.Basis.HOUR and not line.rate.assumed_seconds
    )
    if untimed:
        raise InputError(
            f"{stage} has work with no recorded time ({untimed:,} of its tasks). To pay by the "
            "hour, say how many seconds such a task counts for."
        )
