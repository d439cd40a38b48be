"""What a lead may enter, on the pages and through the API."""

from typing import Any

from django import forms

from annotation import task_types
from annotation.engine import rules as engine_rules
from annotation.models import Check, Stage
from annotation.quality import checks, guidelines, picking, rules
from annotation.task_types.base import Json
from annotation.task_types.labelling import Labelling
from annotation.task_types.writing import Writing


def _percent(
    label: str, help_text: str = "", *, least: int = 0, most: int = 100
) -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, min_value=least, max_value=most)


class GuidelinesForm(forms.Form):
    text = forms.CharField(
        label="Markdown",
        help_text=(
            "# for a heading, - for a list, **bold**, [link](https://…) and | tables |. "
            f"No images or HTML. At most {guidelines.MAX_CHARACTERS:,} characters."
        ),
        widget=forms.Textarea({"rows": 26, "dir": "auto"}),
    )
    based_on = forms.IntegerField(
        required=False,
        min_value=1,
        help_text="The version that was edited. If a newer one exists, nothing is saved.",
        widget=forms.HiddenInput,
    )


class PassMarkForm(forms.Form):
    pass_percent = _percent(
        "Pass mark, in %", "Of the answers in the practice round. 0 passes all."
    )


class RulesForm(PassMarkForm):
    gold_percent = _percent("Rate of checks, in %", "Of tasks handed out. 0 to 50.", most=50)
    gold_mark = _percent("Accuracy mark, in %", "On hidden checks. 0 stops nobody.", most=99)
    fastest_wpm = forms.IntegerField(
        label="Fastest believable reading, in words a minute",
        help_text=f"{rules.RECOMMENDED_WPM:,} is recommended. 0 stops nobody.",
        min_value=0,
        max_value=1_000_000,
    )
    stop_after = forms.IntegerField(
        label="Rewrites before a stop", help_text="0 stops nobody.", min_value=0, max_value=1000
    )
    stop_percent = _percent(
        "Share that are poor, in %", f"Of their last {engine_rules.RECENT_RESPONSES}.", least=1
    )
    redoes_stopped = forms.BooleanField(
        label="Have others redo the work of anyone whom a rule stops", required=False
    )
    ends_on_agreement = forms.BooleanField(
        label="End a task once its answers agree", required=False
    )
    review_below = _percent("Review below, in % agreement", "Of pairs of votes. 0 queues none.")

    def __init__(self, *args: Any, stage: Stage | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if stage:
            self.initial = rules.of(stage)
            self.fields = {name: self.fields[name] for name in self.initial}

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class PickForm(forms.Form):
    count = forms.IntegerField(
        label="How many", initial=10, min_value=1, max_value=picking.MOST_AT_ONCE
    )


def _explanation() -> forms.CharField:
    return forms.CharField(
        required=False,
        max_length=checks.MAX_EXPLANATION,
        help_text="Shown after a practice answer. Nobody sees that of a hidden check.",
        widget=forms.Textarea({"rows": 3}),
    )


class MakeCheckForm(forms.Form):
    kind = forms.ChoiceField(choices=list(checks.NOUNS.items()), initial=checks.GOLD.value)
    assignment = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=2**63 - 1,
        help_text="The one whose response is the key. Without it, what the counted ones agree on.",
    )
    explanation = _explanation()


class KeyForm(forms.Form):
    """A check's key, a field for each of its rows or parts, and its explanation."""

    explanation = _explanation()

    def __init__(self, *args: Any, check: Check, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"explanation": check.explanation}
        self.kind, payload = task_types.of(check.stage), check.task.payload
        if isinstance(self.kind, Labelling):
            own = _label_fields(self.kind, payload, check.key)
        else:
            assert isinstance(self.kind, Writing)
            own = _model_fields(self.kind, payload, check.key)
        # A row's id need not be fit for a field's name.
        self.ids = {f"key-{number}": row for number, row in enumerate(own)}
        self.fields |= {name: own[row] for name, row in self.ids.items()}

    def key_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.ids]

    def key(self) -> Json:
        given = {row: self.cleaned_data[name] for name, row in self.ids.items()}
        if isinstance(self.kind, Labelling):
            return {"labels": {row: label for row, label in given.items() if label}}
        return {"models": {part: text.splitlines() for part, text in given.items()}}


def _label_fields(kind: Labelling, payload: Json, key: Json) -> dict[str, forms.Field]:
    choices = [*kind.choices(payload).items(), ("", "Leave out")]
    return {
        row["id"]: forms.ChoiceField(
            label=row["text"],
            choices=choices,
            initial=key["labels"].get(row["id"], ""),
            required=False,
        )
        for row in kind.rows(payload)
    }


def _model_fields(kind: Writing, payload: Json, key: Json) -> dict[str, forms.Field]:
    empty = "the pair must be marked as unusable" if kind.may_be_blank else "it is not marked"
    return {
        part: forms.CharField(
            label=name,
            initial="\n".join(key["models"].get(part, [])),
            required=False,
            help_text=f"One model answer a line. Practice shows the first. With none, {empty}.",
            widget=forms.Textarea({"rows": 5}),
        )
        for part, name in kind.parts(payload).items()
    }
