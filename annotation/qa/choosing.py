"""A lead's request for products and seeds."""

from typing import Any

from django import forms
from django.db import transaction

from annotation import items, project_jobs
from annotation.models import Project
from jobs.models import Job
from jobs.queue import enqueue
from modeling.errors import InputError
from modeling.qa.seeds import SeedRules

PREPARE = "annotation.prepare_products"


class SeedRulesForm(forms.Form):
    min_tokens = forms.IntegerField(
        label="Fewest tokens", min_value=0, max_value=10_000, initial=SeedRules.min_tokens
    )
    max_tokens = forms.IntegerField(
        label="Most tokens", min_value=1, max_value=10_000, initial=SeedRules.max_tokens
    )
    seeds = forms.IntegerField(
        label="Seeds per product", min_value=1, max_value=50, initial=SeedRules.seeds
    )
    min_seeds = forms.IntegerField(
        label="Minimum seeds", min_value=1, max_value=50, initial=SeedRules.min_seeds
    )
    most = forms.IntegerField(
        label="Products, at most",
        min_value=1,
        max_value=10**7,
        required=False,
        widget=forms.NumberInput({"placeholder": "All"}),
    )
    seed = forms.IntegerField(
        label="Random seed", min_value=0, max_value=2**31, initial=SeedRules.seed
    )
    drop_first_person = forms.BooleanField(
        label="Drop pairs with “I”, “we”, “my” and the like",
        required=False,
        initial=SeedRules.drop_first_person,
    )

    def clean(self) -> None:
        values = self.cleaned_data
        for low, high in (("min_tokens", "max_tokens"), ("min_seeds", "seeds")):
            if low in values and high in values and values[low] > values[high]:
                self.add_error(low, f"This cannot be more than “{self.fields[high].label}”.")


@transaction.atomic
def request(project: Project, rules: dict[str, Any]) -> Job:
    project.lock()
    if (job := project_jobs.unfinished_job(project, PREPARE)) and job.is_active:
        raise InputError("Seeds are being chosen already. Wait for that, or cancel it.")
    return enqueue(
        PREPARE,
        title="Choose seeds",
        scope=project.job_scope,
        arguments={"project_id": project.pk, **rules},
        link=items.items_url(project),
    )
