"""Invite people to a project, and change what they may do."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.accounts import invites, links, members
from annotation.api.base import Paged, ProjectView, endpoint
from annotation.models import Invite, Member, Role


class MembershipBody(serializers.Serializer):
    role = serializers.ChoiceField(Role.values, required=False)
    is_active = serializers.BooleanField(
        required=False, help_text="False removes them, and true brings them back. Their work stays."
    )
    is_writer = serializers.BooleanField(
        required=False, help_text="They may work in the stages that are kept for writers."
    )


class MembershipReply(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username")

    class Meta:
        model = Member
        fields = ["id", "username", "pseudonym", "role", "is_active", "is_writer"]


class InviteReply(serializers.ModelSerializer):
    class Meta:
        model = Invite
        fields = ["id", "role", "places", "taken", "created_at", "expires_at"]


class SecretLinkReply(serializers.Serializer):
    link = serializers.CharField(help_text="It is shown only now.")


class Invites(ProjectView):
    roles = access.LEADS

    @endpoint(reply=Paged(InviteReply))
    def get(self) -> QuerySet[Invite]:
        """List the invites that still work."""
        return invites.usable().filter(project=self.project)

    @endpoint(body=invites.InviteForm, reply=SecretLinkReply, status=201)
    def post(self) -> dict[str, str]:
        """Make an invite link."""
        return {"link": access.shareable(self.request, invites.issue(self.member, **self.body()))}


class OneInvite(ProjectView):
    roles = access.LEADS

    @endpoint()
    def delete(self, invite: int) -> None:
        """Revoke an invite."""
        invites.revoke(self.project.invites.get(pk=invite))


class Membership(ProjectView):
    roles = access.LEADS

    @endpoint(body=MembershipBody, reply=MembershipReply)
    def patch(self, member: int) -> Member:
        """Change a member's role, make them a writer, or remove them."""
        person = self.project.members.get(pk=member)
        given: dict[str, Any] = vars(person) | self.body()
        members.update(person, role=given["role"], is_active=given["is_active"])
        if given["is_writer"] != person.is_writer:
            members.mark_as_writer(person, given["is_writer"])
        return person


class PasswordLink(ProjectView):
    roles = access.LEADS
    takes_tokens = False

    @endpoint(reply=SecretLinkReply, status=201)
    def post(self, member: int) -> dict[str, str]:
        """Make a link that sets a member's password, good for one use within a day."""
        person = self.project.members.get(pk=member, is_active=True)
        return {"link": access.shareable(self.request, links.reset_path(person, lead=self.member))}


urlpatterns = [
    path("invites/", Invites.as_view()),
    path("invites/<int:invite>/", OneInvite.as_view()),
    path("members/<int:member>/membership/", Membership.as_view()),
    path("members/<int:member>/password-link/", PasswordLink.as_view()),
]
