"""What leads and rules have done to a project, and undoing it."""

from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api import paging
from annotation.api.base import JobReply, Page, Paged, ProjectView, endpoint
from annotation.models import LogEntry, Task
from annotation.review import log


class LogFilter(serializers.Serializer):
    member = serializers.IntegerField(required=False, help_text="Entries by or about this member.")
    task = serializers.IntegerField(required=False)


class LogEntryReply(serializers.ModelSerializer):
    can_undo = serializers.BooleanField()
    job = JobReply(allow_null=True, help_text="The job that carries it out, if it takes one.")

    class Meta:
        model = LogEntry
        fields = [
            *("id", "created_at", "actor", "summary", "member", "task"),
            *("can_undo", "is_undone", "job"),
        ]
        extra_kwargs = {"actor": {"help_text": "The lead, or null for a rule."}}


class Entries(ProjectView):
    roles = access.LEADS

    @endpoint(query=LogFilter, reply=Paged(LogEntryReply))
    def get(self) -> Page:
        """List the log's entries, newest first."""
        query, tasks = self.query(), Task.objects.filter(stage__project=self.project)
        person = self.project.members.get(pk=query["member"]) if "member" in query else None
        task = tasks.get(pk=query["task"]) if "task" in query else None
        cursor, limit = paging.asked(self.request)
        found = log.newest(self.project, limit + 1, before=cursor, person=person, task=task)
        return Page(found[:limit], found[limit - 1].pk if len(found) > limit else None)


class Undo(ProjectView):
    roles = access.LEADS

    @endpoint(reply=LogEntryReply)
    def post(self, entry: int) -> LogEntry:
        """Undo an entry, and get the entry that says so.

        Where later work or a later action forbids it, the answer is 400 with the reason.
        """
        return log.undo(self.project.log.get(pk=entry), self.member)


urlpatterns = [
    path("log/", Entries.as_view()),
    path("log/<int:entry>/undo/", Undo.as_view()),
]
