"""The queues of tasks that wait on a lead, a task's responses, and what a lead can do to them.

Each action answers with its entry in the log, by which it can be undone.
"""

from typing import Any

from django.http import Http404
from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api import paging
from annotation.api.base import Page, Paged, ProjectView, endpoint
from annotation.api.log import LogEntryReply
from annotation.engine import status, steering
from annotation.engine.queues import QUEUES, Place
from annotation.models import Assignment, LogEntry, Response, Stage, Task
from annotation.review import actions, reading


class QueueFilter(serializers.Serializer):
    stage = serializers.SlugField(required=False, help_text="A stage's key.")


class QueueReply(serializers.Serializer):
    key = serializers.ChoiceField(list(QUEUES))
    name = serializers.CharField()
    needs_decision = serializers.BooleanField()
    count = serializers.IntegerField(help_text=f"Counted up to {status.COUNT_LIMIT}.")


class QueuedTaskReply(serializers.ModelSerializer):
    stage = serializers.CharField(source="stage.key")
    is_stale = serializers.BooleanField()
    is_awaiting = serializers.BooleanField(help_text="It rests on work that is being done again.")

    class Meta:
        model = Task
        fields = [
            *("id", "stage", "item", "title", "state", "agreement"),
            *("is_reviewed", "is_stale", "is_awaiting"),
        ]


class RevisionReply(serializers.ModelSerializer):
    answer = serializers.JSONField(source="data")

    class Meta:
        model = Response
        fields = [
            *("revision", "answer", "seconds", "pasted"),
            *("guidelines_version", "edited_by", "created_at"),
        ]


class TextBoxReply(serializers.Serializer):
    key = serializers.CharField()
    name = serializers.CharField(source="label")
    text = serializers.CharField()


class SubmissionReply(serializers.Serializer):
    id = serializers.IntegerField(source="assignment.pk")
    member = serializers.IntegerField(source="assignment.member_id")
    pseudonym = serializers.CharField(source="assignment.member.pseudonym")
    state = serializers.CharField(source="assignment.state", help_text="Only `counted` counts.")
    comment = serializers.CharField(source="assignment.comment")
    seconds = serializers.FloatField(source="assignment.seconds", allow_null=True)
    pasted = serializers.FloatField(source="assignment.pasted", allow_null=True)
    revision = serializers.IntegerField(source="newest.revision")
    answer = serializers.JSONField(source="newest.data")
    pieces = TextBoxReply(many=True, help_text="The texts that a lead can edit.")
    revisions = RevisionReply(many=True)


class RaisedFlagReply(serializers.Serializer):
    member = serializers.IntegerField(source="member_id")
    note = serializers.CharField(source="flag")


class ReviewedTaskReply(serializers.Serializer):
    task = QueuedTaskReply()
    payload = serializers.JSONField(source="task.payload")
    result = serializers.JSONField(source="task.result", allow_null=True)
    decision = serializers.JSONField(source="task.decision", allow_null=True)
    corrections = serializers.JSONField(source="task.corrections", allow_null=True)
    ties = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="The rows whose votes are even, each with its choices.",
    )
    responses = SubmissionReply(many=True)
    flags = RaisedFlagReply(many=True)
    was = serializers.ListField(child=serializers.CharField(), help_text="If stale: what is gone.")
    now = serializers.ListField(child=serializers.CharField(), help_text="If stale: what is new.")


class TaskActionBody(serializers.Serializer):
    action = serializers.ChoiceField(
        [(name, summary) for name, (_, summary) in actions.PLAIN.items()]
    )


class RowLabelsBody(serializers.Serializer):
    labels = serializers.DictField(child=serializers.CharField(), help_text="By the row's id.")


class OverruleBody(serializers.Serializer):
    text = serializers.CharField(allow_blank=True, help_text="Empty to choose automatically again.")


class ResponseEditBody(serializers.Serializer):
    revision = serializers.IntegerField(
        help_text="The one that you read. A newer one refuses this."
    )
    texts = serializers.DictField(
        child=serializers.CharField(allow_blank=True), help_text="By the key of each piece."
    )


class SendBackBody(serializers.Serializer):
    comment = serializers.CharField(max_length=actions.MAX_COMMENT)


class ReviewView(ProjectView):
    roles = access.LEADS

    def stages(self) -> list[Stage]:
        key = self.query().get("stage")
        return [self.project.stages.get(key=key)] if key else list(self.project.stages.all())

    def task(self, pk: int) -> Task:
        return Task.objects.select_related("stage", "item").get(stage__project=self.project, pk=pk)

    def assignment(self, task: int, pk: int) -> Assignment:
        return self.task(task).assignments.get(pk=pk, revision__gt=0)


class Queues(ReviewView):
    @endpoint(query=QueueFilter, reply=QueueReply(many=True))
    def get(self) -> list[dict[str, Any]]:
        """List the review queues, with their sizes."""
        counts = status.queue_counts(self.stages())
        return [vars(QUEUES[key]) | {"count": count} for key, count in counts.items()]


class OneQueue(ReviewView):
    @endpoint(query=QueueFilter, reply=Paged(QueuedTaskReply))
    def get(self, queue: str) -> Page:
        """List a queue's tasks.

        The queues are `stuck`, `tied`, `stale`, `flagged`, `low_agreement`, `skipped` and
        `waiting`. Within a stage the oldest come first, or for `low_agreement` the worst.
        """
        if queue not in QUEUES:
            raise Http404
        cursor, limit = paging.asked(self.request)
        after = Place.of(self.task(cursor)) if cursor else None
        tasks = QUEUES[queue].tasks(self.stages(), limit + 1, after)
        return Page(tasks[:limit], tasks[limit - 1].pk if len(tasks) > limit else None)


class OneTask(ReviewView):
    @endpoint(reply=ReviewedTaskReply)
    def get(self, task: int) -> dict[str, Any]:
        """Read a task with its responses and its result."""
        found = self.task(task)
        handed = reading.assignments(found)
        was, now = reading.changes(found) or ([], [])
        return {
            "task": found,
            "ties": steering.even_votes(found),
            "responses": reading.submissions(handed),
            "flags": [assignment for assignment in handed if assignment.flag],
            "was": was,
            "now": now,
        }


class Act(ReviewView):
    @endpoint(body=TaskActionBody, reply=LogEntryReply)
    def post(self, task: int) -> LogEntry:
        """Accept or finish a task, ask one more person, keep or redo stale work, and the like."""
        found = self.task(task)
        return actions.perform(self.body()["action"], found, self.member)


class Decide(ReviewView):
    @endpoint(body=RowLabelsBody, reply=LogEntryReply)
    def post(self, task: int) -> LogEntry:
        """Settle a tie, with a label for every row whose votes are even."""
        return actions.decide(self.task(task), self.body()["labels"], self.member)


class Correct(ReviewView):
    @endpoint(body=RowLabelsBody, reply=LogEntryReply)
    def post(self, task: int) -> LogEntry:
        """Give rows other labels than the vote gave them."""
        return actions.correct(self.task(task), self.body()["labels"], self.member)


class Overrule(ReviewView):
    @endpoint(body=OverruleBody, reply=LogEntryReply)
    def post(self, task: int) -> LogEntry:
        """Choose another of a task's rewrites."""
        return actions.overrule(self.task(task), self.body()["text"], self.member)


class Edit(ReviewView):
    @endpoint(body=ResponseEditBody, reply=LogEntryReply)
    def post(self, task: int, assignment: int) -> LogEntry:
        """Add a revision of a written response, in your own words."""
        found, body = self.assignment(task, assignment), self.body()
        return actions.edit(found, body["texts"], body["revision"], self.member)


class SendBack(ReviewView):
    @endpoint(body=SendBackBody, reply=LogEntryReply)
    def post(self, task: int, assignment: int) -> LogEntry:
        """Send a response back to its author, with a comment."""
        found = self.assignment(task, assignment)
        return actions.send_back(found, self.body()["comment"], self.member)


class Reject(ReviewView):
    @endpoint(reply=LogEntryReply)
    def post(self, task: int, assignment: int) -> LogEntry:
        """Stop counting a response, and give its place to someone else."""
        return actions.reject(self.assignment(task, assignment), self.member)


class CountAgain(ReviewView):
    @endpoint(reply=LogEntryReply)
    def post(self, task: int, assignment: int) -> LogEntry:
        """Count a rejected or late response, in a new place if none is free."""
        return actions.count_again(self.assignment(task, assignment), self.member)


TASK = "review/tasks/<int:task>/"
RESPONSE = f"{TASK}responses/<int:assignment>/"
urlpatterns = [
    path("review/queues/", Queues.as_view()),
    path("review/queues/<slug:queue>/", OneQueue.as_view()),
    path(TASK, OneTask.as_view()),
    path(f"{TASK}act/", Act.as_view()),
    path(f"{TASK}decide/", Decide.as_view()),
    path(f"{TASK}correct/", Correct.as_view()),
    path(f"{TASK}overrule/", Overrule.as_view()),
    path(f"{RESPONSE}edit/", Edit.as_view()),
    path(f"{RESPONSE}send-back/", SendBack.as_view()),
    path(f"{RESPONSE}reject/", Reject.as_view()),
    path(f"{RESPONSE}count-again/", CountAgain.as_view()),
]
