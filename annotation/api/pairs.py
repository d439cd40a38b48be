"""Choose a comparative project's pairs. Wait for the job that groups them, then start the items."""

from typing import Any

from django import forms
from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api import items
from annotation.api.base import JobReply, ProjectView, endpoint
from annotation.aspects import grouping
from annotation.comparative import pairs, workload
from annotation.comparative.forms import ProposalForm, ReviewsForm
from annotation.items import Workload
from annotation.models import Item
from jobs.models import Job
from modeling.errors import InputError

GROUPING = "Groups the new sentences by aspect."


class PairForm(ReviewsForm):
    a = forms.CharField(label="One entity's key or name")
    b = forms.CharField(label="The other's")


class PairFileForm(ReviewsForm):
    file = forms.FileField(label="A table with the columns `entity_a` and `entity_b`")


class SupplyReply(serializers.Serializer):
    pairs = serializers.IntegerField(help_text="How many could be proposed.")
    paired_already = serializers.IntegerField()
    too_few_reviews = serializers.IntegerField()
    without_partner = serializers.IntegerField()


class NewPairsReply(serializers.Serializer):
    items = items.ItemListing(many=True)
    job = JobReply(allow_null=True, help_text=GROUPING)


class PairFileReply(serializers.Serializer):
    added = serializers.IntegerField()
    known = serializers.IntegerField(help_text="Those that were there already.")
    job = JobReply(allow_null=True, help_text=GROUPING)


class PairsView(ProjectView):
    roles = access.LEADS
    workflow = "comparative"

    def grouped(self, added: list[Item]) -> dict[str, Any]:
        found = items.listed(self.project).filter(pk__in=[item.pk for item in added])
        return {"items": found.order_by("pk"), "job": grouping.request_grouping(self.project)}


class Supply(PairsView):
    @endpoint(query=ProposalForm, reply=SupplyReply)
    def get(self) -> dict[str, int]:
        """Count the pairs that these rules allow, and the entities that they leave out."""
        given = self.query()
        rules = pairs.Rules(**{name: given[name] for name in ReviewsForm.base_fields})
        found = pairs.supply(self.project, rules, same_region=given["same_region"])
        return vars(found) | {"pairs": len(found.pairs)}


class Propose(PairsView):
    @endpoint(body=ProposalForm, reply=NewPairsReply, status=201)
    def post(self) -> dict[str, Any]:
        """Add random pairs of entities that are in no pair yet."""
        return self.grouped(pairs.propose(self.project, **self.body()))


class AddPair(PairsView):
    @endpoint(body=PairForm, reply=NewPairsReply, status=201)
    def post(self) -> dict[str, Any]:
        """Add one pair."""
        form = self.form()
        a, b = map(pairs.Directory(self.project).find, (form.cleaned_data[side] for side in "ab"))
        return self.grouped([pairs.add(self.project, a, b, form.rules())])


class UploadPairs(PairsView):
    @endpoint(body=PairFileForm, reply=PairFileReply, status=201)
    def post(self) -> dict[str, Any]:
        """Add every pair of a table, or none."""
        form = self.form()
        file = form.cleaned_data["file"]
        added, known = pairs.upload(self.project, file.name, file.file, form.rules())
        return {"added": added, "known": known, "job": grouping.request_grouping(self.project)}


class Group(PairsView):
    @endpoint(reply=JobReply, status=202)
    def post(self) -> Job:
        """Group the sentences that have no aspect yet."""
        if job := grouping.request_grouping(self.project):
            return job
        raise InputError("Every sentence has its aspect already.")


class PairsWorkload(PairsView):
    @endpoint(reply=items.WorkloadReply(many=True))
    def get(self) -> list[Workload]:
        """Count the work in the pairs that are not started."""
        counted = workload.of_drafts(self.project)
        if counted is None:
            raise InputError(
                "Some sentences have no aspect yet. Wait for the job that groups them."
            )
        return counted


urlpatterns = [
    path("pairs/supply/", Supply.as_view()),
    path("pairs/propose/", Propose.as_view()),
    path("pairs/", AddPair.as_view()),
    path("pairs/upload/", UploadPairs.as_view()),
    path("pairs/group/", Group.as_view()),
    path("pairs/workload/", PairsWorkload.as_view()),
]
