from typing import Any

from django import forms

from benchmark.models import Terms, Version
from modeling.examples import SPLITS
from modeling.exports.release import LICENCES
from modeling.splits import MAX_SEED
from modeling.summarizers.base import Summarizer
from modeling.summarizers.settings import Option


class FreezeForm(forms.Form):
    train = forms.IntegerField(min_value=0, max_value=10**6)
    dev = forms.IntegerField(min_value=0, max_value=10**6)
    test = forms.IntegerField(min_value=0, max_value=10**6)
    seed = forms.IntegerField(min_value=0, max_value=MAX_SEED)

    def clean(self) -> None:
        if not self.errors and not any(self.shares.values()):
            raise forms.ValidationError("Give at least one split a share above 0.")

    @property
    def shares(self) -> dict[str, int]:
        return {split: self.cleaned_data[split] for split in SPLITS}


class TermsForm(forms.ModelForm):
    class Meta:
        model = Terms
        fields = ["licence", "credit"]
        widgets = {"credit": forms.Textarea(attrs={"rows": 3})}
        help_texts = {
            "licence": "Choose one only if you have the right to give it for the source text too.",
            "credit": "Where the source text came from, whose work this is, and any other terms.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["licence"].widget.choices = [("", "None given"), *LICENCES.items()]


class RunForm(forms.Form):
    """A split, and a field for each setting that a web user may give the system."""

    def __init__(self, data: Any = None, *, version: Version, system: type[Summarizer]) -> None:
        super().__init__(data)
        splits = [(s, f"{s} ({version.sizes[s]:,})") for s in SPLITS if version.sizes[s]]
        self.fields["split"] = forms.ChoiceField(
            choices=[("", f"All ({version.size:,})"), *splits], required=False
        )
        for option in system.settings_type.options(version.kinds):
            if not option.operator_only:
                self.fields[option.name] = _field(option)

    @property
    def settings(self) -> dict[str, Any]:
        """Return those that were filled in: the rest keep their defaults."""
        given = self.cleaned_data.items()
        return {name: value for name, value in given if name != "split" and value not in (None, "")}


def _field(option: Option) -> forms.Field:
    shared: dict[str, Any] = {
        "label": option.title,
        "help_text": option.description,
        "initial": option.default,
        "required": False,
    }
    if option.choices:
        by_text = {str(choice): choice for choice in option.choices}
        choices = [(text, text) for text in by_text]
        return forms.TypedChoiceField(choices=choices, coerce=by_text.get, **shared)
    if option.type in ("integer", "number"):
        number = forms.IntegerField if option.type == "integer" else forms.FloatField
        return number(min_value=option.minimum, max_value=option.maximum, **shared)  # type: ignore[arg-type]
    return (forms.BooleanField if option.type == "boolean" else forms.CharField)(**shared)
