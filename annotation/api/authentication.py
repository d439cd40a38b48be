from django.contrib.auth.models import User
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from annotation.accounts import tokens
from annotation.models import Token


def _secret(request: Request) -> str | None:
    # Other schemes are not ours: a proxy in front of the site may ask for Basic.
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


class BearerToken(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        if (secret := _secret(request)) is None:
            return None
        if token := tokens.use(secret):
            return token.user, token
        raise exceptions.AuthenticationFailed("This token is wrong, revoked or expired.")

    def authenticate_header(self, request: Request) -> str | None:
        """With a header, a refusal is 401; a request that shows no token gets 403."""
        return None if _secret(request) is None else "Bearer"
