from typing import Any

from django import forms

from benchmark.models import Terms
from modeling.examples import SPLITS
from modeling.exports.release import LICENCES
from modeling.splits import MAX_SEED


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
