"""Editing a stage's guidelines, and reading their history."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.models import Member
from annotation.quality import guidelines
from annotation.quality.forms import GuidelinesForm
from annotation.views.quality import show, stage_of
from modeling.errors import InputError

HERE = "quality_guidelines"


@access.project_page(access.LEADS)
def edit(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    found, theirs = stage_of(member, stage), None
    initial = {"text": found.guidelines, "based_on": found.guidelines_version}
    form = GuidelinesForm(request.POST or None, initial=initial)
    if form.is_valid():
        try:
            saved = guidelines.revise(found, author=member, **form.cleaned_data)
        except guidelines.Overtaken as error:
            theirs = guidelines.changes_since(found, form.cleaned_data["based_on"])
            # Now that they have been shown the other's changes, saving again is deliberate.
            form = GuidelinesForm(form.cleaned_data | {"based_on": found.guidelines_version})
            form.add_error(None, str(error))
        except InputError as error:
            form.add_error("text", str(error))
        else:
            messages.success(request, f"Annotators now read version {saved.number}.")
            return redirect(request.path)
    versions = found.versions.select_related("author__user").defer("text").order_by("-number")
    page = Paginator(versions, 10).get_page(request.GET.get("page"))
    text = (form["text"].value() or "")[: guidelines.MAX_CHARACTERS]
    return show(request, "guidelines", found, HERE, form=form, text=text, theirs=theirs, page=page)


@access.project_page(access.LEADS, when_archived=True)
@require_POST
def preview(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    stage_of(member, stage)
    try:
        context = {"text": guidelines.tidy(request.POST.get("text", ""))}
    except InputError as error:
        context = {"problem": str(error)}
    return render(request, "quality/preview.html", context)


@access.project_page(access.LEADS)
def version(request: HttpRequest, member: Member, stage: str, number: int) -> HttpResponse:
    found = stage_of(member, stage)
    shown = get_object_or_404(found.versions, number=number)
    if request.method == "POST":
        saved = guidelines.restore(shown, member)
        messages.success(
            request, f"Annotators now read this text again, as version {saved.number}."
        )
        return redirect(HERE, member.project.slug, stage)
    return show(request, "version", found, HERE, version=shown, changes=guidelines.news(shown))


urlpatterns = [
    path("quality/<slug:stage>/guidelines/", edit, name=HERE),
    path("quality/<slug:stage>/guidelines/preview/", preview, name="quality_preview"),
    path("quality/<slug:stage>/guidelines/<int:number>/", version, name="quality_version"),
]
