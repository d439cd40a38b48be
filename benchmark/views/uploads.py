"""Uploading outputs, reading what matched, and storing them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark import downloads, loading
from benchmark.uploads import waiting
from jobs.models import State
from modeling.errors import InputError
from modeling.examples import SPLITS


@require_POST
@project_page(ANALYSTS)
def receive(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    version = None if number is None else loading.version(member, number)
    split = request.POST.get("split", "")
    if split not in ("", *SPLITS):
        raise InputError("Choose a split from the list.")
    files = request.FILES.getlist("files")
    return redirect(waiting.receive(member, files, version=version, split=split))


@project_page(ANALYSTS)
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    upload = loading.upload(member, pk)
    if upload.stored_at and upload.version and upload.job and upload.job.state == State.SUCCEEDED:
        return redirect(upload.version.leaderboard_url)
    systems = upload.findings["systems"] if upload.findings else []
    if request.method == "POST":
        for at, system in enumerate(systems):
            system["name"] = " ".join(request.POST.get(f"name-{at}", "").split())
        names = [system["name"] for system in systems]
        try:
            waiting.confirm(upload, names, accept_faults="accept" in request.POST)
            return redirect(upload)
        except InputError as error:  # Shown here, so that the names stay as they were typed.
            messages.error(request, str(error))
    context = {
        "upload": upload,
        "version": upload.version,
        "systems": systems,
        "can_store": any(system["matched"] for system in systems),
        "has_faults": any(system["faults"] and system["matched"] for system in systems),
    }
    return render(request, "benchmark/upload.html", context)


@require_POST
@project_page(ANALYSTS)
def discard(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    upload = loading.upload(member, pk)
    waiting.discard(upload)
    return redirect(upload.version) if upload.version else redirect("versions", member.project.slug)


@project_page(ANALYSTS)
def order(request: HttpRequest, member: Member, number: int, split: str) -> HttpResponse:
    return downloads.output_order(loading.version(member, number), split)


urlpatterns = [
    path("uploads/", receive, name="upload_outputs"),
    path("uploads/<int:pk>/", detail, name="upload"),
    path("uploads/<int:pk>/discard/", discard, name="upload_discard"),
    path("<int:number>/uploads/", receive, name="upload_outputs"),
    path("<int:number>/order/<slug:split>.jsonl", order, name="output_order"),
]
