"""What a campaign has cost, what it will, and what its rates come to by the hour."""

from collections import Counter
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal
from statistics import median

from django.db.models import Sum

from annotation.dashboard import earnings, money, progress, work
from annotation.dashboard.earnings import HOUR, Books
from annotation.dashboard.money import ZERO
from annotation.dashboard.progress import Funnel, Step
from annotation.dashboard.work import Work
from annotation.models import Payout, Project, Rate, Stage


@dataclass(frozen=True)
class StageCost:
    """Amounts are before the fee."""

    stage: Stage
    rate: Rate | None
    own_rates: list[Rate]
    work: Work
    unpriced: int  # tasks done that have no rate
    earned: Decimal
    to_finish: Decimal | None
    wage: Decimal | None  # what today's rate gives the median person for an hour
    fair_amount: Decimal | None  # what would lift that wage to the floor, if it is below


@dataclass(frozen=True)
class Cost:
    currency: str
    stages: list[StageCost]
    paid: Decimal
    owed: Decimal
    fees: Decimal
    to_finish: Decimal  # with the fee
    is_lower_bound: bool  # some of the work ahead cannot be priced yet

    @property
    def wages(self) -> Decimal:
        return self.paid + self.owed

    @property
    def so_far(self) -> Decimal:
        return self.wages + self.fees

    @property
    def in_all(self) -> Decimal:
        return self.so_far + self.to_finish

    @property
    def underpaid(self) -> list[StageCost]:
        """The stages with work ahead whose rate is under the floor."""
        return [stage for stage in self.stages if stage.fair_amount and stage.to_finish != 0]

    @property
    def has_rates(self) -> bool:
        return any(stage.rate or stage.own_rates or stage.earned for stage in self.stages)

    @property
    def unpriced(self) -> int:
        return sum(stage.unpriced for stage in self.stages)


def of(project: Project) -> tuple[Books, Cost]:
    stages = list(project.stages.all())
    books = earnings.books(project, stages)
    return books, cost(project, books, progress.funnel(project, stages))


def cost(project: Project, books: Books, funnel: Funnel) -> Cost:
    terms, accounts = books.terms, books.accounts.values()
    unpriced: Counter[int] = Counter()
    for account in accounts:
        for line in account.lines:
            unpriced[line.stage_id] += 0 if line.rate else line.work.tasks
    stages = [_stage_cost(books, step, unpriced[step.stage.pk]) for step in funnel.every_step]
    owed = sum((account.owed for account in accounts), ZERO)
    # What has been paid keeps the fee that it was paid with.
    fees = project.payouts.filter(state=Payout.State.PAID).aggregate(sum=Sum("fee", default=ZERO))
    ahead = sum((stage.to_finish or ZERO for stage in stages), ZERO)
    return Cost(
        currency=terms.currency,
        stages=stages,
        paid=sum((account.paid for account in accounts), ZERO),
        owed=owed,
        fees=money.rounded(fees["sum"], terms.currency) + money.fee_on(owed, terms),
        to_finish=ahead + money.fee_on(ahead, terms),
        is_lower_bound=any(stage.to_finish is None for stage in stages),
    )


def _stage_cost(books: Books, step: Step, unpriced: int) -> StageCost:
    stage, currency = step.stage, books.terms.currency
    works = work.in_stage(books.works, stage.pk)
    whole, rate = work.total(works.values()), books.rates.get((None, stage.pk))
    own = {pk: own for (pk, where), own in books.rates.items() if pk and where == stage.pk}
    wage = fair_amount = None
    if rate and (units := _units_a_second(rate, [w for pk, w in works.items() if pk not in own])):
        wage = money.rounded(rate.amount * units, currency)
        if wage < books.terms.wage_floor:
            fair_amount = money.rounded(books.terms.wage_floor / units, currency, ROUND_CEILING)
    return StageCost(
        stage=stage,
        rate=rate,
        own_rates=list(own.values()),
        work=whole,
        unpriced=unpriced,
        earned=money.rounded(books.stage_pay[stage.pk] / HOUR, currency),
        to_finish=_to_finish(books, step, works, whole.pace),
        wage=wage,
        fair_amount=fair_amount,
    )


def _units_a_second(rate: Rate, works: list[Work]) -> Decimal | None:
    """Take the median person, so that those who race through do not flatter the wage."""
    timed = [done for done in works if done.pace]
    if sum(done.seconds for done in timed) < earnings.FEWEST_SECONDS_FOR_A_WAGE:
        return None
    due = ((earnings.units(rate, done), done.seconds) for done in timed)
    return median(Decimal(tasks + practice) / seconds for (tasks, _, practice), seconds in due)


def _to_finish(
    books: Books, step: Step, works: dict[int, Work], pace: float | None
) -> Decimal | None:
    """Price the work ahead at today's rates, mixed as they are among those who have worked."""
    if not step.is_foreseeable:
        return None
    if not (left := step.left):
        return ZERO
    mix = _mix_of_rates(books, step.stage.pk, works)
    if not mix or (pace is None and any(rate.basis == Rate.Basis.HOUR for rate in mix)):
        return None
    a_task = {Rate.Basis.TASK.value: Decimal(1), Rate.Basis.HOUR.value: Decimal(pace or 0) / HOUR}
    pay = sum((rate.amount * a_task[rate.basis] * tasks for rate, tasks in mix.items()), ZERO)
    return money.rounded(pay * left / mix.total(), books.terms.currency)


def _mix_of_rates(books: Books, stage_id: int, works: dict[int, Work]) -> Counter[Rate]:
    mix: Counter[Rate] = Counter()
    for member_id, done in works.items():
        if done.tasks and (rate := books.rate_for(member_id, stage_id)):
            mix[rate] += done.tasks
    return mix or Counter(rate for rate in books.rates.values() if rate.stage_id == stage_id)
