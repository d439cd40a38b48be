"""Who you are, and your API tokens."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from annotation import projects
from annotation.accounts import tokens
from annotation.api.base import AccountView, Paged, endpoint
from annotation.models import Token


class TokenReply(serializers.ModelSerializer):
    project = serializers.CharField(
        source="project.slug", allow_null=True, help_text="The only project that it opens."
    )

    class Meta:
        model = Token
        fields = [
            "id",
            "name",
            "project",
            "is_read_only",
            "created_at",
            "expires_at",
            "last_used_at",
        ]


class NewTokenReply(serializers.Serializer):
    secret = serializers.CharField(help_text="It is shown only now.")
    token = TokenReply()


class IdentityReply(serializers.Serializer):
    username = serializers.CharField()
    may_create_projects = serializers.BooleanField()
    token = TokenReply(allow_null=True, help_text="The token that this request showed.")


class Me(AccountView):
    @endpoint(reply=IdentityReply)
    def get(self) -> dict[str, Any]:
        """Say whose account this is."""
        return {
            "username": self.user.username,
            "may_create_projects": may_create_projects(self.user, self.token),
            "token": self.token,
        }


def may_create_projects(user: User, token: Token | None) -> bool:
    is_limited = token is not None and (token.is_read_only or token.project_id is not None)
    return not is_limited and projects.may_create(user)


class Tokens(AccountView):
    takes_tokens = False

    @endpoint(reply=Paged(TokenReply))
    def get(self) -> QuerySet[Token]:
        """List your tokens."""
        return self.user.tokens.select_related("project")

    @endpoint(body=tokens.TokenForm, reply=NewTokenReply, status=201)
    def post(self) -> dict[str, Any]:
        """Make a token."""
        token, secret = tokens.issue(self.user, **self.body(user=self.user))
        return {"secret": secret, "token": token}


class OneToken(AccountView):
    takes_tokens = False

    @endpoint()
    def delete(self, token: int) -> None:
        """Revoke a token."""
        self.user.tokens.get(pk=token).delete()


urlpatterns = [
    path("me/", Me.as_view()),
    path("tokens/", Tokens.as_view()),
    path("tokens/<int:token>/", OneToken.as_view()),
]
