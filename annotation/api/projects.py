"""A project is one corpus, one workflow and its people. Its `slug` is in every other path."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from annotation import access, projects
from annotation.api.account import may_create_projects
from annotation.api.base import AccountView, Paged, ProjectView, endpoint
from annotation.models import Member, Project, Role, Stage


class ProjectReply(serializers.Serializer):
    slug = serializers.CharField(source="project.slug")
    name = serializers.CharField(source="project.name")
    workflow = serializers.CharField(source="project.workflow")
    state = serializers.ChoiceField(Project.State.values, source="project.state")
    is_sample = serializers.BooleanField(
        source="project.is_sample", help_text="Its texts and labels are model-written."
    )
    created_at = serializers.DateTimeField(source="project.created_at")
    role = serializers.ChoiceField(Role.values, help_text="Your role in it.")
    member = serializers.IntegerField(source="pk", help_text="Your id as its member.")


class StageListing(serializers.ModelSerializer):
    may_work = serializers.SerializerMethodField(help_text="Whether it is open to you.")

    class Meta:
        model = Stage
        fields = ["key", "name", "task_type", "is_standalone", "is_closed", "may_work"]

    def get_may_work(self, stage: Stage) -> bool:
        return self.context["member"].may_work_in(stage)


class Projects(AccountView):
    @endpoint(reply=Paged(ProjectReply))
    def get(self) -> QuerySet[Member]:
        """List your projects."""
        memberships = projects.memberships(self.user)
        only = self.token and self.token.project_id
        return memberships.filter(project=only) if only else memberships

    @endpoint(body=projects.ProjectForm, reply=ProjectReply, status=201)
    def post(self) -> Member:
        """Make a project, and become its lead.

        The site's owner may, and so may anyone who leads a project. The slug comes from the name.
        """
        if not may_create_projects(self.user, self.token):
            raise PermissionDenied
        given = self.body()
        project = projects.create(slug=projects.free_slug(given["name"]), lead=self.user, **given)
        return project.members.get()


class OneProject(ProjectView):
    roles = access.EVERYONE

    @endpoint(reply=ProjectReply)
    def get(self) -> Member:
        """Read a project."""
        return self.member


class Stages(ProjectView):
    roles = access.EVERYONE

    @endpoint(reply=StageListing(many=True))
    def get(self) -> list[Stage]:
        """List the stages in their order, with those of studies.

        An annotator sees the stages that they are admitted to.
        """
        return [stage for stage in self.project.stages.all() if self.member.is_admitted_to(stage)]


urlpatterns = [
    path("projects/", Projects.as_view()),
    path("projects/<slug:slug>/", OneProject.as_view()),
    path("projects/<slug:slug>/stages/", Stages.as_view()),
]
