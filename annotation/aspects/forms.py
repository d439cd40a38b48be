"""The forms of the aspects pages."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from annotation.aspects import browsing
from annotation.models import Aspect, Item, Project
from modeling.aspects.definitions import NAME_LENGTH, Definition, example_lines
from modeling.formats.limits import in_units

SENTENCES_A_PAGE = 50
LARGEST_UPLOAD = 50 * 2**20  # it is read by the web process
ENCODERS = [
    ("", "English (90 MB download)"),
    (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "Other languages (470 MB download)",
    ),
]


class SearchForm(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Words"}),
    )
    pair = forms.ModelChoiceField(Item.objects.none(), required=False, empty_label="All pairs")

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        fields["pair"].queryset = browsing.pairs(project).only("title", "state", "project")


class FilterForm(SearchForm):
    aspect = forms.ModelChoiceField(
        Aspect.objects.none(), required=False, empty_label="All aspects"
    )
    view = forms.ChoiceField(
        label="Show",
        required=False,
        choices=[("", "In reading order"), ("unsure", "Least sure first"), ("moved", "Moved only")],
    )
    field_order = ["q", "aspect"]

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(project, *args, **kwargs)
        fields: dict[str, Any] = self.fields
        fields["aspect"].queryset = project.aspects.only("name", "project")


class PageFilterForm(FilterForm):
    """A large project's page keeps to the pairs at hand, unless it is asked for all."""

    everywhere = forms.BooleanField(label="In all pairs (slower)", required=False)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(project, *args, **kwargs)
        newest = list(browsing.newest_pairs(project).values_list("pk", "title"))
        self.is_large = len(newest) == browsing.NEWEST_PAIRS
        if not self.is_large:
            del self.fields["everywhere"]
        self.is_valid()
        offered = dict(newest)
        if pair := self.cleaned_data.get("pair"):
            offered[pair.pk] = pair.title
        self.fields["pair"].widget.choices = [("", "All pairs"), *sorted(offered.items())]

    @property
    def keeps_at_hand(self) -> bool:
        return self.is_large and not any(map(self.cleaned_data.get, ("everywhere", "pair")))


class IdsField(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) < 19


class MoveForm(forms.Form):
    sentences = IdsField(coerce=int)
    to = forms.IntegerField()

    def clean_sentences(self) -> list[int]:
        if len(self.cleaned_data["sentences"]) > SENTENCES_A_PAGE:
            raise forms.ValidationError("Move one page of sentences at a time.")
        return self.cleaned_data["sentences"]


class AspectForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    description = forms.CharField(
        required=False,
        max_length=500,
        widget=forms.Textarea({"rows": 2}),
        help_text="What its sentences are about, in the words that reviewers use.",
    )
    examples = forms.CharField(
        required=False,
        max_length=100_000,
        widget=forms.Textarea({"rows": 12}),
        help_text="Optional, one sentence to a line. Even five help. Mix praise and complaints.",
    )

    def definition(self) -> Definition:
        given = self.cleaned_data
        return Definition(given["name"], given["description"], example_lines(given["examples"]))


class DomainForm(forms.Form):
    aspects = forms.CharField(
        label="New aspects",
        max_length=20_000,
        widget=forms.Textarea(
            {
                "rows": 5,
                "placeholder": "general: the product as a whole, its price and value\n"
                "battery: how long it lasts, and charging\nsound: bass, clarity and volume",
            }
        ),
        help_text="One to a line, as “name: description”. Keep one for whatever fits no other.",
    )


class UploadForm(forms.Form):
    file = forms.FileField(
        label="A table with the columns “sentence” and “aspect”",
        help_text="CSV, TSV, xlsx, JSON, JSON Lines or Parquet.",
    )

    def clean_file(self) -> UploadedFile:
        sent = self.cleaned_data["file"]
        if sent.size > LARGEST_UPLOAD:
            raise forms.ValidationError(f"{sent.name} is larger than {in_units(LARGEST_UPLOAD)}.")
        return sent


class RetrainForm(forms.Form):
    encoder = forms.ChoiceField(label="Language of the reviews", choices=ENCODERS, required=False)
