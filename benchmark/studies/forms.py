"""The form that designs a study."""

from typing import Any

from django import forms

from annotation.models import Member
from benchmark.models import Study, Version
from benchmark.studies import launching, planning
from benchmark.studies.design import BEST_WORST_CRITERIA, Design, Method
from modeling.examples import SPLITS
from modeling.studies.tuples import MAX_ON_SCREEN

MAX_CRITERIA = 10
MAX_SYSTEMS = 50
REFERENCES = "references"


class StudyForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Judges never see it.")
    systems = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    methods = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, initial=[Method.BEST_WORST]
    )
    split = forms.ChoiceField(required=False)
    examples = forms.IntegerField(
        label="Examples, at most", min_value=1, max_value=1000, initial=Design.examples
    )
    judges = forms.IntegerField(
        label="Judges per task", min_value=1, max_value=20, initial=Design.judges
    )
    per_screen = forms.IntegerField(
        label="Per screen",
        min_value=2,
        max_value=MAX_ON_SCREEN,
        initial=Design.per_screen,
    )
    seed = forms.IntegerField(
        label="Random seed", min_value=0, max_value=2**31, initial=Design.seed
    )
    criteria = forms.CharField(
        label="Criteria of Best-Worst Scaling",
        help_text="One a line, as “Name: the question that judges read”.",
        widget=forms.Textarea({"rows": 3}),
        max_length=4000,
        initial="\n".join(f"{name}: {question}" for name, question in BEST_WORST_CRITERIA.items()),
    )

    def __init__(self, data: Any, version: Version) -> None:
        super().__init__(data)
        self.version = version
        self.runs = {str(run.pk): run for run in version.runs.exclude(finished_at=None)}
        is_comparative = version.project.workflow == "comparative"
        splits = [split for split in SPLITS if version.sizes.get(split)]
        choices = {
            "systems": [
                *((key, str(run)) for key, run in self.runs.items()),
                (REFERENCES, "The references"),
            ],
            "methods": [
                (v, label) for v, label in Method.choices if is_comparative or v != Method.OVERLAP
            ],
            "split": [*((split, split) for split in splits), ("", "all")],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]
        self.initial = {"systems": list(self.runs), "split": splits[-1] if splits else ""}

    def clean_systems(self) -> list[planning.System]:
        chosen = self.cleaned_data["systems"]
        runs = [run for key, run in self.runs.items() if key in chosen]
        systems = launching.name_systems(runs, with_references=REFERENCES in chosen)
        if not 2 <= len(systems) <= MAX_SYSTEMS:
            raise forms.ValidationError(f"Choose from 2 to {MAX_SYSTEMS} systems.")
        return systems

    def clean_methods(self) -> list[str]:
        return [method for method in Method.values if method in self.cleaned_data["methods"]]

    def clean_criteria(self) -> dict[str, str]:
        lines = [
            line.partition(":")
            for line in self.cleaned_data["criteria"].splitlines()
            if line.strip()
        ]
        names = [name.strip().casefold() for name, _, _ in lines]
        if len(names) > MAX_CRITERIA:
            raise forms.ValidationError(f"A study can have {MAX_CRITERIA} criteria at most.")
        if len(set(names)) < len(names) or not all(0 < len(name) <= 40 for name in names):
            raise forms.ValidationError(
                "Start each line with a name of its own, of up to 40 characters."
            )
        return {name.strip(): question.strip() for name, _, question in lines}

    def design(self) -> Design:
        values = {k: v for k, v in self.cleaned_data.items() if k not in ("name", "systems")}
        return Design(**values)

    def forecast(self) -> list[launching.Forecast]:
        """Raise InputError for a design that cannot be launched."""
        return launching.forecast(self.version, self.cleaned_data["systems"], self.design())

    def save(self, author: Member) -> Study:
        named = {name: self.cleaned_data[name] for name in ("name", "systems")}
        return launching.create(self.version, design=self.design(), author=author, **named)
