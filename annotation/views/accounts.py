"""Signing in, passwords, and joining by invite."""

from typing import TypeVar

from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation import access
from annotation.accounts import invites, links
from modeling.errors import InputError

CAME_BY_LINK = "came_by_link"
Form = TypeVar("Form", bound=BaseForm)
to_anyone = access.open_to(access.Audience.ANYONE)


def _brief(form: Form) -> Form:
    """Replace Django's lists of rules, which the error messages repeat when they matter."""
    for name, field in form.fields.items():
        field.help_text = "At least 8 characters." if name.endswith("password1") else ""
    return form


def _dead_link(request: HttpRequest, advice: str) -> HttpResponse:
    return render(request, "accounts/dead_link.html", {"advice": advice}, status=410)


@to_anyone
def sign_in_link(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(token)
    if link and link.issuer_id:
        # A lead sends it through chat or mail, whose previews must not use it up.
        form = _brief(SetPasswordForm(link.user, request.POST or None))
        if not form.is_valid():
            return render(request, "accounts/password.html", {"form": form, "account": link.user})
        if links.spend(link):
            link.user.tokens.all().delete()
            auth.login(request, form.save())
            return redirect("projects")
    elif link and links.spend(link):
        auth.login(request, link.user)
        request.session[CAME_BY_LINK] = True
        return redirect("projects")
    return _dead_link(
        request,
        "A sign-in link works once, for a day. Ask your project's lead for a new one. "
        "If you run this site, the command “sumbench sign-in-link” prints one.",
    )


@access.open_to(access.Audience.SIGNED_IN)
def password(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    is_reset = user.has_usable_password() and request.session.get(CAME_BY_LINK)
    knows_old = user.has_usable_password() and not is_reset
    form = _brief(
        (PasswordChangeForm if knows_old else SetPasswordForm)(user, request.POST or None)
    )
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form, "account": user})
    if is_reset:
        user.tokens.all().delete()
    auth.update_session_auth_hash(request, form.save())
    request.session.pop(CAME_BY_LINK, None)
    messages.success(request, "Your password is set.")
    return redirect("projects")


@to_anyone
def join(request: HttpRequest, token: str) -> HttpResponse:
    invite = invites.find(token)
    if invite is None:
        return _dead_link(
            request,
            "This invite has expired, been used up or been withdrawn. If you have joined already, "
            "sign in. Otherwise ask the project's lead for a new one.",
        )
    form: UserCreationForm[User] | None = None
    if not request.user.is_authenticated:
        form = _brief(UserCreationForm(request.POST or None))
    if request.method == "POST" and (form is None or form.is_valid()):
        # Hashing a password is slow, so it happens before the transaction takes its lock.
        user = form.save(commit=False) if form else access.signed_in(request)
        try:
            with transaction.atomic():
                if form:
                    user.save()
                member = invites.accept(invite, user)
        except InputError as error:
            return _dead_link(request, str(error))
        auth.login(request, user)
        if member.role != invite.role:
            messages.info(
                request, f"You are already here as {member.role}. Only a lead can change that."
            )
        return redirect(invite.project)
    return render(request, "accounts/join.html", {"invite": invite, "form": form})


urlpatterns = [
    path(
        "sign-in/",
        to_anyone(auth_views.LoginView.as_view(template_name="accounts/sign_in.html")),
        name="sign_in",
    ),
    path("sign-out/", to_anyone(auth_views.LogoutView.as_view()), name="sign_out"),
    path("sign-in/<str:token>/", sign_in_link, name="sign_in_link"),
    path("password/", password, name="password"),
    path("join/<str:token>/", join, name="join"),
]
