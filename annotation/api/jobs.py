"""Slow work runs as a job. An endpoint that starts one answers 202 with the job to poll."""

from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from annotation import access, project_jobs
from annotation.api.base import JobReply, Paged, ProjectView, endpoint
from jobs import queue
from jobs.models import Job, LogLine, State


class JobQuery(serializers.Serializer):
    state = serializers.ChoiceField(State.values, required=False)


class JobResultReply(JobReply):
    lacks_worker = serializers.BooleanField(help_text="It waits because no worker is running.")

    class Meta(JobReply.Meta):
        fields = [*JobReply.Meta.fields, "lacks_worker", "result"]


class LogLineReply(serializers.ModelSerializer):
    class Meta:
        model = LogLine
        fields = ["created_at", "text"]


class Jobs(ProjectView):
    roles = access.ANALYSTS

    @endpoint(query=JobQuery, reply=Paged(JobReply))
    def get(self) -> QuerySet[Job]:
        """List the jobs, newest first."""
        jobs = project_jobs.of(self.project).filter(**self.query())
        return jobs.defer("arguments", "result").order_by("-pk")


class OneJob(ProjectView):
    roles = access.ANALYSTS

    @endpoint(reply=JobResultReply)
    def get(self, job: int) -> Job:
        """Read a job's progress and result."""
        return project_jobs.of(self.project).get(pk=job)


class Log(ProjectView):
    roles = access.ANALYSTS

    @endpoint(reply=Paged(LogLineReply))
    def get(self, job: int) -> QuerySet[LogLine]:
        """Read a job's log, oldest line first."""
        return project_jobs.of(self.project).get(pk=job).lines.order_by("pk")


class Cancel(ProjectView):
    roles = access.ANALYSTS

    @endpoint(reply=JobReply)
    def post(self, job: int) -> Job:
        """Cancel a queued job, or ask a running one to stop.

        Researchers can cancel only the kinds of job that they can start.
        """
        return project_jobs.steer(self.member, job, queue.cancel)


class Retry(ProjectView):
    roles = access.ANALYSTS

    @endpoint(reply=JobReply, status=202)
    def post(self, job: int) -> Job:
        """Queue a failed or cancelled job again."""
        return project_jobs.steer(self.member, job, queue.retry)


urlpatterns = [
    path("jobs/", Jobs.as_view()),
    path("jobs/<int:job>/", OneJob.as_view()),
    path("jobs/<int:job>/log/", Log.as_view()),
    path("jobs/<int:job>/cancel/", Cancel.as_view()),
    path("jobs/<int:job>/retry/", Retry.as_view()),
]
