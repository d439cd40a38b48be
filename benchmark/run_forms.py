"""The forms that start a run. Their fields come from a system's settings."""

from collections.abc import Iterable
from typing import Any

from django import forms

from annotation.models import Member
from benchmark import allowed_models, run_checks, runs
from benchmark.models import Checkpoint, Run, Version
from modeling.errors import InputError
from modeling.summarizers import find_system
from modeling.summarizers.base import Summarizer
from modeling.summarizers.learner import Learner
from modeling.summarizers.settings import Option

_HELD_OUT = {Run.HELD_OUT: "dev and test", "dev": "dev", "test": "test"}


class SettingsForm(forms.Form):
    options: dict[str, Option]

    def add_options(self, options: Iterable[Option]) -> None:
        self.options = {option.name: option for option in options if not option.operator_only}
        self.fields.update({name: _field(option) for name, option in self.options.items()})

    @property
    def settings(self) -> dict[str, Any]:
        """Return those that were filled in: the rest keep their defaults."""
        given = {name: self.cleaned_data[name] for name in self.options}
        return {name: value for name, value in given.items() if value not in (None, "")}

    @property
    def main_fields(self) -> list[forms.BoundField]:
        folded = {name for name, option in self.options.items() if option.is_detail}
        return [field for field in self if field.name not in folded]

    @property
    def folds(self) -> list[tuple[str, list[forms.BoundField], bool]]:
        """Return each group of details: its title, its fields, and whether any has an error."""
        groups: dict[str, list[forms.BoundField]] = {"training": [], "decoding": []}
        for name, option in self.options.items():
            if option.is_detail:
                groups["training" if option.trains else "decoding"].append(self[name])
        return [(title, own, any(f.errors for f in own)) for title, own in groups.items() if own]


class RunForm(SettingsForm):
    """A split, and a field for each setting that a web user may give the system."""

    warning = ""

    def __init__(self, data: Any = None, *, version: Version, system: type[Summarizer]) -> None:
        super().__init__(data)
        self.version, self.system = version, system
        if issubclass(system, Learner):
            self.warning = _lack(version)
            choices = _sized(version, _HELD_OUT) or [(Run.HELD_OUT, "No dev or test split")]
            self.fields["split"] = forms.ChoiceField(
                choices=choices,
                initial=choices[0][0],
                help_text="What to summarize and score. Train is only learnt from.",
            )
        else:
            names = {"": "All", "train": "train", **_HELD_OUT}
            self.fields["split"] = forms.ChoiceField(choices=_sized(version, names), required=False)
        self.add_options(
            option
            for option in system.settings_type.options(version.kinds)
            if option.name != "order" or run_checks.has_own_order(version)
        )

    def save(self, author: Member) -> Run:
        given = {"settings": self.settings, "split": self.cleaned_data["split"], "author": author}
        try:
            return runs.create(self.version, system=self.system.name, **given)
        except InputError as error:
            raise InputError(allowed_models.without_paths(str(error))) from None


class DecodeForm(SettingsForm):
    """A version, a split, and the settings that a checkpoint leaves free."""

    def __init__(self, data: Any = None, *, checkpoint: Checkpoint, run: Run) -> None:
        initial = checkpoint.read_record().settings | (run.fitted_settings or {})
        super().__init__(data, initial=initial | {"version": run.version, "split": run.split})
        self.checkpoint = checkpoint
        versions = checkpoint.project.versions.filter(has_sources=True).only("number", "project")
        self.fields["version"] = forms.ModelChoiceField(versions, empty_label=None)
        self.fields["split"] = forms.ChoiceField(choices=_HELD_OUT)
        options = find_system(checkpoint.system).settings_type.options(run.version.kinds)
        self.add_options(option for option in options if not option.trains)

    def save(self, author: Member) -> Run:
        given = {"settings": self.settings, "split": self.cleaned_data["split"], "author": author}
        return runs.decode_again(self.checkpoint, self.cleaned_data["version"], **given)


def _lack(version: Version) -> str:
    if not version.sizes.get("train"):
        return "This version has no train split, so no system can learn from its references."
    if not version.sizes.get("dev"):
        return "This version has no dev split to choose the best step by, so the last one is kept."
    return ""


def _sized(version: Version, names: dict[str, str]) -> list[tuple[str, str]]:
    """Offer the choices of split that have examples, with how many."""
    choices = []
    for split, name in names.items():
        splits = Run.splits_of(version, split)
        if len(splits) > (split == Run.HELD_OUT):
            choices.append((split, f"{name} ({sum(version.sizes[s] for s in splits):,})"))
    return choices


def _field(option: Option) -> forms.Field:
    shared: dict[str, Any] = {
        "label": option.title,
        "help_text": option.description,
        "initial": option.default,
        "required": False,
    }
    if option.names_model:
        shared["initial"] = allowed_models.name_of(option.default)
        return _choice(allowed_models.by_name(), [], shared)
    if option.choices:
        left_open = [("", "Automatic")] if option.default is None else []
        return _choice({str(choice): choice for choice in option.choices}, left_open, shared)
    if option.type in ("integer", "number"):
        number = forms.IntegerField if option.type == "integer" else forms.FloatField
        shared["widget"] = forms.NumberInput({"placeholder": _when_empty(option)})
        return number(min_value=option.minimum, max_value=option.maximum, **shared)  # type: ignore[arg-type]
    return (forms.BooleanField if option.type == "boolean" else forms.CharField)(**shared)


def _choice(
    by_text: dict[str, Any], first: list[tuple[str, str]], shared: dict[str, Any]
) -> forms.Field:
    choices = [*first, *((text, text) for text in by_text)]
    return forms.TypedChoiceField(choices=choices, coerce=by_text.get, **shared)


def _when_empty(option: Option) -> str:
    return "Automatic" if option.default is None else ""
