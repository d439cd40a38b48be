"""What a lead can narrow the tasks down by."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotation.access import LARGEST_ID
from annotation.engine import tallies
from annotation.engine.status import IN_PLAY
from annotation.models import Assignment, Item, Member, Project, Response, Stage, Task
from annotation.models.tasks import FLAGGED, STALE


@dataclass(frozen=True)
class Filters:
    stages: list[Stage]
    q: str = ""
    state: str = ""
    aspect: str = ""
    person: Member | None = None
    item: Item | None = None
    low_agreement: bool = False
    flagged: bool = False
    stale: bool = False
    edited: bool = False

    def candidates(self) -> list[QuerySet[Any, int]]:
        """Return rising ids that include every task that passes, each list from one index range."""
        if self.item:
            return [_ids(self.item.tasks.all(), "pk")]
        return [self._candidates_in(stage) for stage in self.stages]

    def _candidates_in(self, stage: Stage) -> QuerySet[Any, int]:
        if self.person:
            return _ids(self.person.assignments.filter(stage=stage), "task")
        if self.flagged:
            return _ids(stage.assignments.filter(FLAGGED), "task").distinct()
        if self.stale:
            return _ids(stage.tasks.filter(STALE), "pk")
        return _ids(stage.tasks.filter(state=self.state) if self.state else stage.tasks.all(), "pk")

    def passing(self, task_ids: list[int], usual: Collection[str] = IN_PLAY) -> QuerySet[Task]:
        """Return those of the tasks that pass, in order. With no state chosen, `usual` do."""
        handed = Assignment.objects.filter(task=OuterRef("pk"))
        edits = Response.objects.filter(assignment__task=OuterRef("pk"), edited_by__isnull=False)
        theirs = handed.filter(member=self.person).exclude(state=Assignment.State.BARRED)
        conditions = [
            (True, Q(state__in=[self.state] if self.state else usual)),
            # As a sum, so that the database goes by the ids and not by an index of the stage.
            (True, Q(stage_number__in=[stage.pk for stage in self.stages])),
            (self.aspect, Q(topic=self.aspect)),
            (self.item, Q(item=self.item)),
            (self.person, Exists(theirs)),
            (self.low_agreement, Q(agreement__lt=F("stage__review_below") / 100.0)),
            (self.flagged, Exists(handed.filter(FLAGGED))),
            (self.stale, STALE),
            (self.edited, Q(corrections__isnull=False) | Exists(edits)),
        ]
        tasks = Task.objects.alias(stage_number=F("stage") + 0).filter(pk__in=task_ids)
        return tasks.filter(*(rule for applies, rule in conditions if applies)).order_by("pk")


def _ids(rows: QuerySet[Any], column: str) -> QuerySet[Any, int]:
    return rows.annotate(number=F(column)).order_by("number").values_list("number", flat=True)


class TaskFilterForm(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=500,
        widget=forms.SearchInput({"placeholder": 'Words, a "phrase" or a task number'}),
    )
    stage = forms.CharField(required=False, widget=forms.Select)
    state = forms.ChoiceField(required=False, choices=[("", "All in play"), *Task.State.choices])
    aspect = forms.CharField(required=False, max_length=200, widget=forms.Select)
    person = forms.CharField(
        required=False,
        max_length=150,
        widget=forms.TextInput({"placeholder": "Username", "autocomplete": "off"}),
    )
    item = forms.IntegerField(
        required=False, min_value=1, max_value=LARGEST_ID, widget=forms.HiddenInput
    )
    low_agreement = forms.BooleanField(required=False)
    flagged = forms.BooleanField(required=False)
    stale = forms.BooleanField(required=False)
    edited = forms.BooleanField(label="Edited by a lead", required=False)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.project, self.stages = project, list(project.stages.defer("guidelines"))
        topics = {topic for found in tallies.by_topic(self.stages).values() for topic in found}
        self.aspects = sorted(topics - {""})
        stages = [(stage.key, stage.name) for stage in self.stages]
        self.fields["stage"].widget.choices = [("", "All stages"), *stages]
        aspects = [(name, name) for name in self.aspects]
        self.fields["aspect"].widget.choices = [("", "All aspects"), *aspects]

    def clean_stage(self) -> list[Stage]:
        key = self.cleaned_data["stage"]
        if stages := [stage for stage in self.stages if key in ("", stage.key)]:
            return stages
        raise forms.ValidationError("This project has no such stage.")

    def clean_person(self) -> Member | None:
        if not (name := self.cleaned_data["person"]):
            return None
        members = self.project.members
        found = members.filter(pseudonym=name).first()
        if found := found or members.filter(user__username__iexact=name).first():
            return found
        raise forms.ValidationError(f"Nobody in this project is called “{name}”.")

    def clean_item(self) -> Item | None:
        if (pk := self.cleaned_data["item"]) is None:
            return None
        if found := self.project.items.only("title", "project").filter(pk=pk).first():
            return found
        raise forms.ValidationError("This project has no such item.")

    def clean(self) -> dict[str, Any]:
        """Return the arguments of `Filters`."""
        chosen = dict(self.cleaned_data)
        return {"stages": chosen.pop("stage", []), **chosen}
