"""What a lead says when choosing pairs."""

from django import forms

from annotation.comparative.pairs import MAX_PAIRS_AT_ONCE, Rules


class ReviewsForm(forms.Form):
    """Which reviews stand for an entity."""

    reviews = forms.IntegerField(
        label="Reviews per entity", min_value=1, max_value=50, initial=Rules.reviews
    )
    min_words = forms.IntegerField(
        label="Fewest words", min_value=1, max_value=100_000, initial=Rules.min_words
    )
    max_words = forms.IntegerField(
        label="Most words", min_value=1, max_value=100_000, initial=Rules.max_words
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31, initial=Rules.seed)

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["min_words"] > self.cleaned_data["max_words"]:
            raise forms.ValidationError(
                "The fewest words of a review cannot be more than the most."
            )

    def rules(self) -> Rules:
        return Rules(**{name: self.cleaned_data[name] for name in vars(Rules())})


class ProposalForm(ReviewsForm):
    count = forms.IntegerField(label="Pairs", min_value=1, max_value=MAX_PAIRS_AT_ONCE, initial=20)
    same_region = forms.BooleanField(label="Only within a region", required=False, initial=True)
