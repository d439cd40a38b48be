"""What a lead can set or ask for, on a page or through the API."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django import forms
from django.forms.models import model_to_dict

from annotation.dashboard import rates, team
from annotation.models import Member, PayTerms, Rate, Stage
from modeling.errors import InputError

MOST_MONEY = 1_000_000


class RateForm(forms.Form):
    amount = forms.DecimalField(min_value=0, max_value=MOST_MONEY, decimal_places=4)
    basis = forms.ChoiceField(
        label="For",
        choices=[(Rate.Basis.TASK, "Each task"), (Rate.Basis.HOUR, "Each active hour")],
        initial=Rate.Basis.TASK.value,
    )
    assumed_seconds = forms.IntegerField(
        label="Seconds for an untimed task",
        required=False,
        min_value=0,
        max_value=86_400,
        help_text="By the hour, a task with no recorded time counts for so long.",
    )
    pays_practice = forms.BooleanField(label="Pay for practice", required=False, initial=True)
    reprice = forms.BooleanField(
        label="Reprice the work already done",
        required=False,
        help_text="Otherwise it keeps the rate that it was done under.",
    )

    def __init__(self, *args: Any, rate: Rate | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if rate:
            amount = Decimal(f"{rate.amount:.4f}".removesuffix("0").removesuffix("0"))
            self.initial = model_to_dict(rate, list(self.fields)) | {"amount": amount}

    def clean_assumed_seconds(self) -> int:
        return self.cleaned_data["assumed_seconds"] or 0

    def save(self, lead: Member, stage: Stage, member: Member | None = None) -> Rate | None:
        """Set the rate, or else leave on the form what is wrong."""
        if not self.is_valid():
            return None
        price = {name: self.cleaned_data[name] for name in RateForm.base_fields}
        try:
            return rates.set_rate(lead, stage, member, **price)
        except InputError as error:
            self.add_error(None, str(error))
            return None

    @property
    def reach(self) -> str:
        if self.cleaned_data["reprice"]:
            return "The work already done is repriced."
        return "Work that was done under another rate keeps it."


class OwnRateForm(RateForm):
    def __init__(self, *args: Any, stages: Sequence[Stage], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        by_key = {stage.key: stage for stage in stages}
        choices = [(stage.key, stage.name) for stage in stages]
        self.fields["stage"] = forms.TypedChoiceField(choices=choices, coerce=by_key.get)


class TermsForm(forms.Form):
    currency = forms.RegexField(
        r"^[A-Za-z]{3}\Z",
        strip=True,
        max_length=3,
        error_messages={"invalid": "Give a code of three letters, such as USD or GBP."},
    )
    fee_percent = forms.DecimalField(
        label="Platform's fee, in %", min_value=0, max_value=100, decimal_places=2
    )
    wage_floor = forms.DecimalField(
        label="Hourly wage floor", min_value=0, max_value=MOST_MONEY, decimal_places=2
    )
    pays_removed = forms.BooleanField(
        label="Pay for work that was removed or rejected",
        required=False,
        help_text="This holds for past work too. Platforms may require that you pay for it.",
    )

    def __init__(self, *args: Any, terms: PayTerms | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = model_to_dict(terms or PayTerms(), list(self.fields))

    def clean_currency(self) -> str:
        return self.cleaned_data["currency"].upper()


class TeamSearch(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=150,
        widget=forms.SearchInput({"placeholder": "Name or platform id"}),
    )
    show = forms.ChoiceField(
        required=False,
        choices=[(key, label) for key, (label, _) in team.GROUPS.items()],
        widget=forms.Select({"data-autosubmit": True}),
    )


class TeamFilter(TeamSearch):
    sort = forms.ChoiceField(
        required=False, choices=[(sign + key,) * 2 for key in team.ORDERS for sign in ("", "-")]
    )
