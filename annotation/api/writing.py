"""How texts were written: time, pasting, outliers and near-duplicates."""

from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers as s

from annotation import access
from annotation.api.base import JobReply, Page, Paged, ProjectView, endpoint
from annotation.authorship import findings, programs, scans
from annotation.authorship.findings import Kind
from annotation.models import Member, WriterProfile
from jobs.models import Job


class WritingSummary(s.Serializer):
    responses = s.IntegerField()
    seconds = s.ListField(child=s.FloatField(), allow_null=True, help_text="The quartiles.")
    pasted = s.FloatField(allow_null=True, help_text="The mean share.")
    unrecorded = s.IntegerField(help_text="Responses that came with no pasted share.")
    doubted = s.IntegerField(help_text="Responses with a finding.")
    findings = s.DictField(child=s.IntegerField(), help_text="Counts, by kind.")


class WritingScanReply(s.Serializer):
    finished_at = s.DateTimeField()
    summary = WritingSummary()


class WritingStandingReply(s.Serializer):
    scan = WritingScanReply(allow_null=True, help_text="The newest that has finished.")
    is_behind = s.BooleanField(help_text="The stage's writing has changed since.")
    job = JobReply(allow_null=True)


class WriterReply(s.Serializer):
    member = s.IntegerField(source="member_id")
    username = s.CharField(source="member")
    is_model = s.BooleanField(source="member.is_model")
    summary = WritingSummary()


class WrittenText(s.Serializer):
    member = s.IntegerField(source="member.pk")
    username = s.CharField(source="member")
    task = s.IntegerField(source="task.pk")
    text = s.CharField()


class WritingFindingReply(s.Serializer):
    kind = s.ChoiceField(Kind.values)
    value = s.FloatField(help_text="A share, words a minute, or a multiple of the usual time.")
    measure = s.CharField(help_text="The value, in words.")
    written = WrittenText()
    earlier = WrittenText(allow_null=True, help_text="What a near-duplicate resembles.")


class WritingFindingQuery(s.Serializer):
    kind = s.ChoiceField(Kind.values, required=False)
    member = s.IntegerField(min_value=0, max_value=access.LARGEST_ID, required=False)


class ModelAccount(s.Serializer):
    is_model = s.BooleanField()


class Scan(ProjectView):
    roles = access.LEADS

    @endpoint(reply=WritingStandingReply)
    def get(self, stage: str) -> scans.Standing:
        """Read the figures of a writing stage's newest scan."""
        return scans.standing(scans.stage(self.project, stage))

    @endpoint(reply=JobReply, status=202)
    def post(self, stage: str) -> Job:
        """Scan a writing stage, unless a scan of it is under way."""
        return scans.request(scans.stage(self.project, stage))


class Writers(ProjectView):
    roles = access.LEADS

    @endpoint(reply=Paged(WriterReply))
    def get(self, stage: str) -> QuerySet[WriterProfile]:
        """List the writers of the newest scan, the most doubtful first."""
        scan = scans.newest(scans.stage(self.project, stage))
        return (scan.writers if scan else WriterProfile.objects.none()).select_related(
            "member__user"
        )


class Findings(ProjectView):
    roles = access.LEADS

    @endpoint(query=WritingFindingQuery, reply=Paged(WritingFindingReply))
    def get(self, stage: str) -> Page:
        """List the findings of the newest scan, the strongest of each kind first."""
        found = scans.stage(self.project, stage)
        filters, scan = self.query(), scans.newest(found)
        page = self.page(findings.of(scan, **filters)) if scan else Page([], None)
        page.results = findings.shown(page.results, scans.writing_of(found))
        return page


class Model(ProjectView):
    roles = access.LEADS

    @endpoint(body=ModelAccount, reply=ModelAccount)
    def put(self, member: int) -> Member:
        """Say whether a model or a program works under an account. Dataset cards state it."""
        person = self.project.members.get(pk=member)
        programs.mark(person, self.member, **self.body())
        return person


urlpatterns = [
    path("writing/<slug:stage>/", Scan.as_view()),
    path("writing/<slug:stage>/writers/", Writers.as_view()),
    path("writing/<slug:stage>/findings/", Findings.as_view()),
    path("members/<int:member>/model/", Model.as_view()),
]
