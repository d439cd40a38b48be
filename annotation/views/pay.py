"""Rates, costs and payment sheets."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from annotation import access
from annotation.dashboard import costs, earnings, money, payouts, rates, sheets
from annotation.dashboard.forms import RateForm, TermsForm
from annotation.models import Member, Payout, Project

PEOPLE_A_PAGE, SHEETS_A_PAGE = 15, 5


def _page(request: HttpRequest, project: Project, sent: forms.Form | None = None) -> HttpResponse:
    """Show the page, with the form that was sent in its place if that has errors."""
    books, cost = costs.of(project)
    rate_forms = [RateForm(rate=part.rate, prefix=part.stage.key) for part in cost.stages]
    shown = [sent if sent and sent.prefix == form.prefix else form for form in rate_forms]
    context = {
        "cost": cost,
        "terms": books.terms,
        "currency": books.terms.currency,
        "stages": list(zip(cost.stages, shown, strict=True)),
        "terms_form": sent if isinstance(sent, TermsForm) else TermsForm(terms=books.terms),
        "is_changeable": not project.is_archived,
        **_earners(request, project, books.accounts if cost.has_rates else {}),
        **_sheets(request, project),
    }
    return render(request, "dashboard/pay.html", context)


def _earners(
    request: HttpRequest, project: Project, accounts: dict[int, earnings.Account]
) -> dict[str, object]:
    owed = {pk: account.owed for pk, account in accounts.items()}
    low = [pk for pk, account in accounts.items() if account.is_below_floor]
    shows_low = bool(low) and request.GET.get("show") == "low"
    most_owed_first = sorted(low if shows_low else owed, key=lambda pk: (-owed[pk], pk))
    page = Paginator(most_owed_first, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    people = project.members.select_related("user").in_bulk(list(page))
    return {
        "page": page,
        "earners": [(people[pk], accounts[pk]) for pk in page],
        "has_practice": any(accounts[pk].work.practice for pk in page),
        "people_owed": sum(map(bool, owed.values())),
        "below_floor": len(low),
        "shows_low": shows_low,
    }


def _sheets(request: HttpRequest, project: Project) -> dict[str, object]:
    newest = project.payouts.first()
    waiting = newest if newest and newest.state == Payout.State.OPEN else None
    earlier = project.payouts.exclude(state=Payout.State.OPEN)
    return {
        "newest_sheet": newest,
        "open_sheet": waiting,
        "has_prolific": waiting and sheets.has_prolific_workers(waiting),
        "sheets": Paginator(earlier, SHEETS_A_PAGE).get_page(request.GET.get("sheets")),
    }


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method != "POST":
        return _page(request, member.project)
    form = TermsForm(request.POST)
    if not form.is_valid():
        messages.error(request, "The terms are not saved. See what is marked under Terms.")
        return _page(request, member.project, form)
    rates.set_terms(member, **form.cleaned_data)
    messages.success(request, "The terms are saved.")
    return redirect("pay", member.project.slug)


@access.project_page(access.LEADS)
def rate(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    project = member.project
    found = get_object_or_404(project.stages, key=stage)
    if request.method != "POST":  # A refused form leaves this address in the browser.
        return redirect(f"{reverse('pay', args=[project.slug])}#rate-{stage}")
    form = RateForm(request.POST, prefix=stage)
    if not (saved := form.save(member, found)):
        messages.error(request, f"The rate is not saved. See what is marked under {found}.")
        return _page(request, project, form)
    price = rates.describe(saved, money.terms_of(project).currency)
    messages.success(request, f"{found} pays {price}. {form.reach}")
    return redirect("pay", project.slug)


@require_POST
@access.project_page(access.LEADS)
def draw_up(request: HttpRequest, member: Member) -> HttpResponse:
    payouts.draw_up(member)
    return redirect("pay", member.project.slug)


@require_POST
@access.project_page(access.LEADS)
def settle(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    payout = get_object_or_404(member.project.payouts, number=number)
    payouts.settle(member, payout, request.POST.get("state", ""))
    is_paid = payout.state == Payout.State.PAID
    outcome = "recorded as paid" if is_paid else "cancelled, and its amounts are still owed"
    messages.success(request, f"{payout} is {outcome}.")
    return redirect("pay", member.project.slug)


@access.project_page(access.LEADS)
def sheet(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    return sheets.as_csv(get_object_or_404(member.project.payouts, number=number))


@access.project_page(access.LEADS)
def prolific(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    return sheets.as_prolific_bonuses(get_object_or_404(member.project.payouts, number=number))


urlpatterns = [
    path("pay/", index, name="pay"),
    path("pay/rates/<slug:stage>/", rate, name="pay_rate"),
    path("pay/sheets/", draw_up, name="payout_new"),
    path("pay/sheets/<int:number>/", settle, name="payout"),
    path("pay/sheets/<int:number>/sheet.csv", sheet, name="payout_sheet"),
    path("pay/sheets/<int:number>/prolific.txt", prolific, name="payout_prolific"),
]
