"""Links for paid workers from Prolific, MTurk or elsewhere, and their visits."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api.base import Paged, ProjectView, endpoint
from annotation.crowd import managing, places, platforms, reporting
from annotation.crowd.forms import CrowdLinkForm, NewCrowdLinkForm
from annotation.models import CrowdLink, Visit


class CrowdLinkReply(serializers.ModelSerializer):
    stage = serializers.CharField(source="stage.key")

    class Meta:
        model = CrowdLink
        fields = ["id", "platform", "stage", *CrowdLinkForm.Meta.fields, "created_at"]


class CrowdConcernReply(serializers.Serializer):
    key = serializers.CharField(help_text="local, not_https, no_controls, little_work or no_work")
    message = serializers.CharField()


class CrowdLinkDetailReply(CrowdLinkReply):
    url = serializers.CharField(source="setup.url", help_text="With no parameters.")
    url_to_paste = serializers.CharField(source="setup.url_to_paste")
    external_question = serializers.CharField(source="setup.external_question", allow_null=True)
    free_places = serializers.IntegerField()
    standings = serializers.DictField(child=serializers.IntegerField(), help_text="Of visits.")
    concerns = CrowdConcernReply(many=True)

    class Meta(CrowdLinkReply.Meta):
        fields = [
            *CrowdLinkReply.Meta.fields,
            *("url", "url_to_paste", "external_question", "free_places", "standings", "concerns"),
        ]


class CrowdVisitQuery(serializers.Serializer):
    worker = serializers.CharField(default="", max_length=100, help_text="Part of a platform id.")


class CrowdVisitReply(serializers.ModelSerializer):
    member = serializers.IntegerField(source="worker.member_id")
    pseudonym = serializers.CharField(source="worker.member.pseudonym")
    platform_id = serializers.CharField(source="worker.platform_id", allow_blank=True)
    is_locked_out = serializers.BooleanField(source="worker.is_locked_out")
    standing = serializers.ChoiceField(reporting.STANDINGS)
    done = serializers.IntegerField()

    class Meta:
        model = Visit
        fields = [
            *("id", "member", "pseudonym", "platform_id", "batch_id", "submission_id"),
            *("consented_at", "standing", "done", "tasks", "code", "is_locked_out"),
        ]


class CrowdVisitDetailReply(CrowdVisitReply):
    consent = serializers.CharField(source="consent.text", help_text="The text they agreed to.")

    class Meta(CrowdVisitReply.Meta):
        fields = [*CrowdVisitReply.Meta.fields, "consent"]


class CrowdIdsReply(serializers.Serializer):
    standing = serializers.CharField()
    platform_ids = serializers.ListField(child=serializers.CharField())
    submission_ids = serializers.ListField(child=serializers.CharField())


class ResumeCodeReply(serializers.Serializer):
    resume_code = serializers.CharField()


class CrowdView(ProjectView):
    roles = access.LEADS

    def link(self, pk: int) -> CrowdLink:
        return reporting.links(self.project).get(pk=pk)

    def visit(self, pk: int) -> Visit:
        return Visit.objects.get(worker__project=self.project, pk=pk)

    def detailed(self, link: CrowdLink) -> dict[str, Any]:
        return {name: getattr(link, name) for name in CrowdLinkReply.Meta.fields} | {
            "setup": platforms.setup(link, self.request),
            "free_places": places.free(link),
            "standings": reporting.standings(link),
            "concerns": reporting.concerns(link),
        }


class Links(CrowdView):
    @endpoint(reply=Paged(CrowdLinkReply))
    def get(self) -> QuerySet[CrowdLink]:
        """List the crowd links, newest first."""
        return reporting.links(self.project)

    @endpoint(body=NewCrowdLinkForm, reply=CrowdLinkDetailReply, status=201)
    def post(self) -> dict[str, Any]:
        """Make a crowd link to a stage."""
        return self.detailed(managing.save(self.form(project=self.project), self.member))


class OneLink(CrowdView):
    @endpoint(reply=CrowdLinkDetailReply)
    def get(self, link: int) -> dict[str, Any]:
        """Read a link, with what to paste into its platform."""
        return self.detailed(self.link(link))

    @endpoint(body=CrowdLinkForm, reply=CrowdLinkDetailReply)
    def patch(self, link: int) -> dict[str, Any]:
        """Change, close or open a link."""
        return self.detailed(managing.save(self.form(instance=self.link(link)), self.member))

    @endpoint()
    def delete(self, link: int) -> None:
        """Delete a link that nobody has used."""
        managing.delete(self.link(link), self.member)


class Visits(CrowdView):
    @endpoint(query=CrowdVisitQuery, reply=Paged(CrowdVisitReply))
    def get(self, link: int) -> QuerySet[Visit]:
        """List a link's visits, newest first."""
        visits = reporting.visits(self.link(link))
        return visits.filter(worker__platform_id__icontains=self.query()["worker"])


class Ids(CrowdView):
    @endpoint(reply=CrowdIdsReply(many=True))
    def get(self, link: int) -> list[reporting.IdList]:
        """List the ids of those who completed, were screened out or left, for bulk approval."""
        return reporting.id_lists(self.link(link))


class OneVisit(CrowdView):
    @endpoint(reply=CrowdVisitDetailReply)
    def get(self, visit: int) -> Visit:
        """Read a visit, with the consent text that was agreed to."""
        return reporting.visits(self.visit(visit).link).get(pk=visit)


class ResumeCode(CrowdView):
    @endpoint(reply=ResumeCodeReply, status=201)
    def post(self, visit: int) -> dict[str, str]:
        """Make a new resume code for a visit's worker, and end the old one."""
        return {"resume_code": managing.new_resume_code(self.visit(visit).worker, self.member)}


class FreeId(CrowdView):
    @endpoint()
    def post(self, visit: int) -> None:
        """Take the platform id off a visit's worker, so that its owner can enter afresh."""
        managing.free_id(self.visit(visit).worker, self.member)


urlpatterns = [
    path("crowd/links/", Links.as_view()),
    path("crowd/links/<int:link>/", OneLink.as_view()),
    path("crowd/links/<int:link>/visits/", Visits.as_view()),
    path("crowd/links/<int:link>/ids/", Ids.as_view()),
    path("crowd/visits/<int:visit>/", OneVisit.as_view()),
    path("crowd/visits/<int:visit>/resume-code/", ResumeCode.as_view()),
    path("crowd/visits/<int:visit>/free-id/", FreeId.as_view()),
]
