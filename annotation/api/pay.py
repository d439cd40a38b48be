"""Set rates, read costs, and keep a record of payments. Amounts in replies are decimal text."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import path
from rest_framework import serializers as shapes

from annotation import access
from annotation.api.base import File, Page, Paged, ProjectView, endpoint
from annotation.dashboard import costs, earnings, money, payouts, rates, sheets
from annotation.dashboard.forms import RateForm, TermsForm
from annotation.models import Member, Payout, PayTerms, Rate


def amount(help_text: str | None = None, **options: Any) -> shapes.DecimalField:
    return shapes.DecimalField(None, 2, help_text=help_text, **options)


def stage_key() -> shapes.CharField:
    return shapes.CharField(source="stage.key")


class WorkReply(shapes.Serializer):
    tasks = shapes.IntegerField(help_text="Hidden checks included.")
    untimed = shapes.IntegerField(help_text="Those that have no recorded time.")
    practice = shapes.IntegerField()
    seconds = shapes.IntegerField(help_text="Active time, practice included.")
    pace = shapes.FloatField(allow_null=True, help_text="Active seconds a task.")


class RateReply(shapes.ModelSerializer):
    stage = stage_key()

    class Meta:
        model = Rate
        fields = ["stage", "member", "amount", "basis", "pays_practice", "assumed_seconds"]


class PayTermsReply(shapes.ModelSerializer):
    class Meta:
        model = PayTerms
        fields = ["currency", "fee_percent", "wage_floor", "pays_removed"]


class AccountReply(shapes.Serializer):
    currency = shapes.CharField(source="terms.currency")
    work = WorkReply()
    earned = amount()
    paid = amount()
    owed = amount()
    wage = amount("For an hour of active time.", allow_null=True)


class EarnerReply(shapes.Serializer):
    member = shapes.IntegerField(source="member.pk")
    pseudonym = shapes.CharField(source="member.pseudonym")
    pay = AccountReply()


class StageCostReply(shapes.Serializer):
    stage = stage_key()
    rate = RateReply(allow_null=True)
    own_rates = RateReply(many=True)
    work = WorkReply()
    unpriced = shapes.IntegerField(help_text="Tasks done that have no rate.")
    earned = amount("Before the fee.")
    to_finish = amount("Before the fee.", allow_null=True)
    wage = amount("The median person's for an hour, at today's rate.", allow_null=True)
    fair_amount = amount("The rate that reaches the floor, if this does not.", allow_null=True)


class CostReply(shapes.Serializer):
    currency = shapes.CharField()
    so_far = amount("Paid, owed and fees.")
    paid = amount()
    owed = amount()
    fees = amount()
    to_finish = amount("With the fee.")
    is_lower_bound = shapes.BooleanField(help_text="Some work ahead cannot be priced yet.")
    stages = StageCostReply(many=True)


class PayoutReply(shapes.ModelSerializer):
    class Meta:
        model = Payout
        fields = [
            *("number", "state", "currency", "people", "total", "fee"),
            *("created_at", "changed_at"),
        ]


class PayoutBody(shapes.Serializer):
    state = shapes.ChoiceField([Payout.State.PAID.value, Payout.State.CANCELLED.value])


class LeadView(ProjectView):
    roles = access.LEADS

    def payout(self, number: int) -> Payout:
        return self.project.payouts.get(number=number)

    def set_rate(self, stage_key: str, member: Member | None = None) -> Rate:
        stage = self.project.stages.get(key=stage_key)
        current = stage.rates.filter(member=member, is_current=True).first()
        return rates.set_rate(self.member, stage, member, **self.body(rate=current))


class Costs(LeadView):
    @endpoint(reply=CostReply)
    def get(self) -> costs.Cost:
        """Read the rates, the hourly wages, and the cost so far and to finish."""
        return costs.of(self.project)[1]


class Terms(LeadView):
    @endpoint(reply=PayTermsReply)
    def get(self) -> PayTerms:
        """Read the currency, the fee and the wage floor."""
        return money.terms_of(self.project)

    @endpoint(body=TermsForm, reply=PayTermsReply)
    def patch(self) -> PayTerms:
        """Change the terms of pay."""
        return rates.set_terms(self.member, **self.body(terms=money.terms_of(self.project)))


class StageRate(LeadView):
    @endpoint(body=RateForm, reply=RateReply)
    def put(self, stage: str) -> Rate:
        """Set a stage's rate.

        Work done under another rate keeps it, unless `reprice`. What is left out stays as it is.
        """
        return self.set_rate(stage)


class OwnRate(LeadView):
    @endpoint(body=RateForm, reply=RateReply)
    def put(self, member: int, stage: str) -> Rate:
        """Give a member a rate of their own in a stage."""
        return self.set_rate(stage, self.project.members.get(pk=member))

    @endpoint()
    def delete(self, member: int, stage: str) -> None:
        """Pay a member the stage's rate from now on."""
        person = self.project.members.get(pk=member)
        rates.end_own_rate(self.member, self.project.stages.get(key=stage), person)


class Earners(LeadView):
    @endpoint(reply=Paged(EarnerReply))
    def get(self) -> Page:
        """List what each member has earned, has been paid and is owed."""
        page = self.page(self.project.members.all())
        books = earnings.books(self.project, self.project.stages.all())
        page.results = [{"member": each, "pay": books.account(each.pk)} for each in page.results]
        return page


class OwnEarnings(ProjectView):
    roles = access.ANNOTATORS

    @endpoint(reply=AccountReply)
    def get(self) -> earnings.Account:
        """Read your own earnings."""
        return earnings.account_of(self.member)


class Payouts(LeadView):
    @endpoint(reply=Paged(PayoutReply))
    def get(self) -> QuerySet[Payout]:
        """List the payment sheets, newest first."""
        return self.project.payouts.order_by("-number")

    @endpoint(reply=PayoutReply, status=201)
    def post(self) -> Payout:
        """Draw up a sheet of all that is owed. While one is open, this returns that one."""
        return payouts.draw_up(self.member)


class OnePayout(LeadView):
    @endpoint(reply=PayoutReply)
    def get(self, number: int) -> Payout:
        """Read a payment sheet's state and totals."""
        return self.payout(number)

    @endpoint(body=PayoutBody, reply=PayoutReply)
    def patch(self, number: int) -> Payout:
        """Record a sheet as paid, or cancel it. Asking twice changes nothing."""
        payout = self.payout(number)
        payouts.settle(self.member, payout, self.body()["state"])
        return payout


class Sheet(LeadView):
    @endpoint(reply=File("text/csv"))
    def get(self, number: int) -> HttpResponse:
        """Download a payment sheet."""
        return sheets.as_csv(self.payout(number))


class ProlificBonuses(LeadView):
    @endpoint(reply=File("text/plain"))
    def get(self, number: int) -> HttpResponse:
        """Download a sheet's Prolific workers as a bulk bonus list."""
        return sheets.as_prolific_bonuses(self.payout(number))


urlpatterns = [
    path("pay/", Costs.as_view()),
    path("pay/terms/", Terms.as_view()),
    path("pay/rates/<slug:stage>/", StageRate.as_view()),
    path("members/<int:member>/rates/<slug:stage>/", OwnRate.as_view()),
    path("pay/earnings/", Earners.as_view()),
    path("pay/mine/", OwnEarnings.as_view()),
    path("pay/sheets/", Payouts.as_view()),
    path("pay/sheets/<int:number>/", OnePayout.as_view()),
    path("pay/sheets/<int:number>/sheet.csv", Sheet.as_view()),
    path("pay/sheets/<int:number>/prolific.txt", ProlificBonuses.as_view()),
]
