"""Every task of a project, searched and filtered."""

from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api import paging
from annotation.api.base import Page, Paged, ProjectView, endpoint
from annotation.browsing import scanning
from annotation.browsing.filters import Filters, TaskFilterForm
from annotation.models import Task


class FoundTaskReply(serializers.Serializer):
    id = serializers.IntegerField(source="task.pk")
    title = serializers.CharField(source="task.title")
    stage = serializers.CharField(source="task.stage.key")
    item = serializers.IntegerField(source="task.item_id", allow_null=True)
    aspect = serializers.CharField(source="task.topic")
    state = serializers.ChoiceField(Task.State.values, source="task.state")
    responses = serializers.IntegerField(source="task.counted", help_text="Those that count.")
    agreement = serializers.FloatField(
        source="task.agreement", allow_null=True, help_text="The share of pairs of votes."
    )
    is_stale = serializers.BooleanField(source="task.is_stale")
    is_flagged = serializers.BooleanField(source="task.is_flagged")
    excerpt = serializers.SerializerMethodField(help_text="The words around a match of `q`.")

    def get_excerpt(self, hit: scanning.Hit) -> str:
        return " ".join(word for word, _ in hit.excerpt)


class Tasks(ProjectView):
    roles = access.LEADS

    @endpoint(query=TaskFilterForm, reply=Paged(FoundTaskReply))
    def get(self) -> Page:
        """Search and filter the tasks, oldest first.

        One request looks at 5,000 tasks at most, so a page can be short or empty before the end.
        Follow `next` until it is null. `stage` is a key, `person` a username or a pseudonym, and
        `item` an id. Checks and replaced tasks are listed only when `state` asks for them.
        """
        filters = Filters(**self.query(self.project))
        cursor, limit = paging.asked(self.request)
        scan = scanning.scan(filters, after=cursor, limit=limit, reach=scanning.STRETCH)
        return Page(scan.hits, scan.cursor)


urlpatterns = [path("tasks/", Tasks.as_view())]
