"""What each person has earned. Nothing is rounded but each person's sum."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Count, Q, Sum

from annotation.dashboard import money, work
from annotation.dashboard.money import ZERO
from annotation.dashboard.work import Place, Work
from annotation.models import (
    Assignment,
    Desk,
    Member,
    Payment,
    Payout,
    PayTerms,
    Project,
    Rate,
    Stage,
    Stint,
    Task,
)
from annotation.models.tasks import UNSENT

# Pay is summed in 3,600ths of the currency, in which a second at an hourly rate is exact.
HOUR = 3600
FEWEST_SECONDS_FOR_A_WAGE = 60


class Line(NamedTuple):
    """Some of one person's work in a stage, and its rate."""

    stage_id: int
    rate: Rate | None
    work: Work
    is_settled: bool = False  # it is a stint, which a new rate leaves alone


@dataclass
class Account:
    terms: PayTerms
    lines: list[Line] = field(default_factory=list)
    paid: Decimal = ZERO
    # In 3,600ths: all their pay, and the part of it that is for `priced_seconds`.
    pay: Decimal = ZERO
    timed_pay: Decimal = ZERO
    priced_seconds: int = 0

    @property
    def work(self) -> Work:
        return work.total(line.work for line in self.lines)

    @property
    def is_priced(self) -> bool:
        return any(line.rate for line in self.lines)

    @property
    def earned(self) -> Decimal:
        return money.rounded(self.pay / HOUR, self.terms.currency)

    @property
    def owed(self) -> Decimal:
        return max(self.earned - self.paid, ZERO)

    @property
    def overpaid(self) -> Decimal:
        return max(self.paid - self.earned, ZERO)

    @property
    def wage(self) -> Decimal | None:
        """Their pay for an hour of active time. Work without a time or a rate is left out."""
        if self.priced_seconds < FEWEST_SECONDS_FOR_A_WAGE:
            return None
        return money.rounded(self.timed_pay / self.priced_seconds, self.terms.currency)

    @property
    def is_below_floor(self) -> bool:
        return (wage := self.wage) is not None and wage < self.terms.wage_floor


@dataclass(frozen=True)
class Books:
    terms: PayTerms
    rates: dict[tuple[int | None, int], Rate]  # today's, by member (None for everyone) and stage
    works: dict[Place, Work]
    accounts: dict[int, Account]  # by member
    stage_pay: dict[int, Decimal]  # in 3,600ths

    def rate_for(self, member_id: int, stage_id: int) -> Rate | None:
        return self.rates.get((member_id, stage_id)) or self.rates.get((None, stage_id))

    def account(self, member_id: int) -> Account:
        return self.accounts.get(member_id) or Account(self.terms)


def units(rate: Rate, done: Work) -> tuple[int, int, int]:
    """Return the 3,600ths of a rate that are due for timed tasks, untimed tasks and practice."""
    if rate.basis == Rate.Basis.TASK:
        return done.timed * HOUR, done.untimed * HOUR, done.practice * HOUR * rate.pays_practice
    assumed = done.untimed * rate.assumed_seconds
    return done.task_seconds, assumed, done.practice_seconds * rate.pays_practice


def books(project: Project, stages: Collection[Stage], member: Member | None = None) -> Books:
    """Return the accounts for work in these stages: everyone's, or one member's."""
    whose = Q(member=member) if member else Q()
    by_id = {stage.pk: stage for stage in stages}
    rates = Rate.objects.filter(stage__in=by_id).in_bulk()
    for rate in rates.values():
        rate.stage = by_id[rate.stage_id]
    current = {(rate.member_id, rate.stage_id): rate for rate in rates.values() if rate.is_current}
    works = work.at(Desk.objects.filter(whose, stage__in=stages))
    found = Books(money.terms_of(project), current, works, {}, defaultdict(Decimal))
    earlier = _stints(rates, whose)
    unpaid = {} if found.terms.pays_removed else removed(stages, member)
    for place, done in works.items():
        account = found.accounts[place[0]] = found.account(place[0])
        for line in _lines(place[1], done, earlier.get(place, []), found.rate_for(*place)):
            found.stage_pay[line.stage_id] += _enter(account, line, unpaid.get(place, 0), done)
    payments = Payment.objects.filter(whose, payout__project=project)
    paid = payments.filter(payout__state=Payout.State.PAID).values_list("member")
    for member_id, amount in paid.annotate(Sum("owed")):
        account = found.accounts[member_id] = found.account(member_id)
        account.paid = money.rounded(amount, found.terms.currency)
    return found


def account_of(member: Member) -> Account:
    """Return one member's pay. Nothing in it tells a hidden check from a task."""
    return books(member.project, member.project.stages.all(), member).account(member.pk)


def own_earnings(member: Member) -> Account | None:
    """Return their account, or None if none of their work has a rate."""
    account = account_of(member)
    return account if account.is_priced else None


def removed(stages: Collection[Stage], member: Member | None = None) -> dict[Place, int]:
    """Count the responses that were removed or rejected, and have not been done again.

    Resuming a person offers them their removed work, which does not make it good. Each kind has an
    index of its own, `removed_work` and `unsent_work`.
    """
    whose = Assignment.objects.filter(Q(member=member) if member else Q(), stage__in=stages)
    offered = whose.filter(UNSENT).exclude(task__state=Task.State.PRACTICE)
    found: Counter[Place] = Counter()
    for rows in (whose.filter(state=Assignment.State.REMOVED), offered):
        for stage_id, member_id, count in rows.values_list("stage", "member").annotate(Count("pk")):
            found[member_id, stage_id] += count
    return found


def _stints(rates: dict[int, Rate], whose: Q) -> dict[Place, list[Line]]:
    found = defaultdict(list)
    stints = Stint.objects.filter(whose, rate__in=rates).order_by("pk")
    for member_id, rate_id, done in stints.values_list("member", "rate", "work"):
        rate = rates[rate_id]
        found[member_id, rate.stage_id].append(Line(rate.stage_id, rate, Work(**done), True))
    return found


def _lines(stage_id: int, done: Work, earlier: list[Line], rate: Rate | None) -> list[Line]:
    for line in earlier:
        done = done.without(line.work)
    return [*earlier, Line(stage_id, rate, done)] if any(done) else earlier


def _enter(account: Account, line: Line, unpaid: int, whole: Work) -> Decimal:
    """Add a line to an account, less the share of the stage's tasks that goes unpaid."""
    account.lines.append(line)
    if line.rate is None:
        return ZERO
    timed, untimed, practice = (line.rate.amount * due for due in units(line.rate, line.work))
    if unpaid := min(unpaid, whole.tasks):
        timed, untimed = (pay * (whole.tasks - unpaid) / whole.tasks for pay in (timed, untimed))
    account.pay += timed + untimed + practice
    account.timed_pay += timed + practice
    account.priced_seconds += line.work.seconds
    return timed + untimed + practice
