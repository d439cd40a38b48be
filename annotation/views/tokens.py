"""An account's API tokens."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.accounts import tokens
from modeling.errors import InputError


@access.open_to(access.Audience.SIGNED_IN)
def index(request: HttpRequest) -> HttpResponse:
    user, secret = access.signed_in(request), ""
    if not tokens.may_hold(user):
        raise PermissionDenied
    form = tokens.TokenForm(request.POST or None, user=user)
    if form.is_valid():
        try:
            # No redirect follows: the secret would have to wait in the stored session.
            _, secret = tokens.issue(user, **form.cleaned_data)
            form = tokens.TokenForm(user=user)
        except InputError as error:
            form.add_error(None, str(error))
    context = {
        "form": form,
        "secret": secret,
        "tokens": user.tokens.select_related("project").order_by("-pk"),
        "example_url": access.shareable(request, "/api/projects/"),
    }
    return render(request, "accounts/tokens.html", context)


@require_POST
@access.open_to(access.Audience.SIGNED_IN)
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(access.signed_in(request).tokens, pk=pk)
    token.delete()
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("tokens")


urlpatterns = [
    path("tokens/", index, name="tokens"),
    path("tokens/<int:pk>/revoke/", revoke, name="token_revoke"),
]
