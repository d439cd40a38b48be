"""An item becomes one example: a pair of entities, or a product. Starting it makes its tasks."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from annotation import access, items
from annotation.api.base import JobReply, Paged, ProjectView, endpoint
from annotation.api.corpus import EntityReply
from annotation.engine import advancing
from annotation.models import Item, Project, Side, Task
from annotation.review import actions
from jobs.models import Job
from modeling.errors import InputError


class ItemQuery(serializers.Serializer):
    state = serializers.ChoiceField(Item.State.values, required=False)


class SideReply(serializers.ModelSerializer):
    entity = EntityReply()
    document_ids = serializers.ListField(child=serializers.IntegerField())

    class Meta:
        model = Side
        fields = ["entity", "document_ids"]


class ItemListing(serializers.ModelSerializer):
    stage = serializers.CharField(
        source="stage.key", allow_null=True, help_text="The first stage with unresolved tasks."
    )
    sides = SideReply(many=True)

    class Meta:
        model = Item
        fields = ["id", "key", "title", "state", "stage", "is_imported", "sides"]


class ItemReply(ItemListing):
    references = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        allow_null=True,
        help_text="Each part's summaries, once it is done.",
    )
    extras = serializers.DictField(
        allow_null=True, help_text="A finished product's raw summary and rewrites."
    )

    class Meta(ItemListing.Meta):
        fields = [*ItemListing.Meta.fields, "references", "extras"]


class ItemTaskReply(serializers.ModelSerializer):
    stage = serializers.CharField(source="stage.key")
    is_stale = serializers.BooleanField()

    class Meta:
        model = Task
        fields = ["id", "stage", "title", "state", "is_stale"]


class WorkloadReply(serializers.Serializer):
    stage = serializers.CharField(source="stage.key")
    tasks = serializers.IntegerField()
    responses = serializers.IntegerField()


class RemovedItemReply(serializers.Serializer):
    can_be_restored = serializers.BooleanField(help_text="A started item keeps its work.")


def listed(project: Project) -> QuerySet[Item]:
    return project.items.select_related("stage").prefetch_related("sides__entity")


class Items(ProjectView):
    roles = access.LEADS

    @endpoint(query=ItemQuery, reply=Paged(ItemListing))
    def get(self) -> QuerySet[Item]:
        """List the items."""
        return listed(self.project).filter(**self.query()).defer("references", "extras")


class StartItems(ProjectView):
    roles = access.LEADS

    @endpoint(reply=JobReply, status=202)
    def post(self) -> Job:
        """Open the items that are not started to annotators.

        A pair whose sentences are not yet grouped by aspect is passed over. The job's result says
        how many were started.
        """
        if job := items.request_start(self.project):
            return job
        raise InputError("There is nothing to start. Add pairs or choose seeds first.")


class Drafts(ProjectView):
    roles = access.LEADS

    @endpoint()
    def delete(self) -> None:
        """Delete the items that are not started."""
        items.discard_drafts(self.project)


class OneItem(ProjectView):
    roles = access.LEADS

    @endpoint(reply=ItemReply)
    def get(self, item: int) -> Item:
        """Read an item, with its summaries once it is done."""
        return listed(self.project).get(pk=item)

    @endpoint(reply=RemovedItemReply)
    def delete(self, item: int) -> dict[str, Any]:
        """Take an item out of the work and of later datasets."""
        return {
            "can_be_restored": actions.remove_item(self.project.items.get(pk=item), self.member)
        }


class ItemTasks(ProjectView):
    roles = access.LEADS

    @endpoint(reply=ItemTaskReply(many=True))
    def get(self, item: int) -> QuerySet[Task]:
        """List an item's present tasks."""
        tasks = advancing.live_tasks(self.project.items.get(pk=item))
        return tasks.select_related("stage").defer("payload")


class RestoreItem(ProjectView):
    roles = access.LEADS

    @endpoint(reply=ItemReply)
    def post(self, item: int) -> Item:
        """Bring back a removed item, with its work."""
        actions.restore_item(self.project.items.get(pk=item), self.member)
        return listed(self.project).get(pk=item)


urlpatterns = [
    path("items/", Items.as_view()),
    path("items/start/", StartItems.as_view()),
    path("items/drafts/", Drafts.as_view()),
    path("items/<int:item>/", OneItem.as_view()),
    path("items/<int:item>/tasks/", ItemTasks.as_view()),
    path("items/<int:item>/restore/", RestoreItem.as_view()),
]
