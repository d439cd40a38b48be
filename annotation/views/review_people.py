"""Judging people by their work: removing it, and weighing their votes."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse

from annotation import access
from annotation.models import Member, Voters
from annotation.review import people, voters
from jobs.models import State

VOTERS_SHOWN = 25


@access.project_page(access.LEADS)
def remove_work(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    project = member.project
    person = get_object_or_404(project.members.select_related("user"), pk=pk)
    if request.method == "POST":
        key = request.POST.get("stage", "").replace("\0", "?")
        people.remove_work(
            person, member, get_object_or_404(project.stages, key=key) if key else None
        )
        return redirect(f"{reverse('log', args=[project.slug])}?person={person.pk}")
    context = {"person": person, "reach": people.reach(person)}
    return render(request, "review/remove_work.html", context)


@access.project_page(access.LEADS)
def weigh(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    found = get_object_or_404(member.project.stages, key=stage)
    if not voters.is_voted_on(found):
        raise Http404
    if request.method == "POST":
        if (action := request.POST.get("action")) in ("weigh", "majority"):
            voters.switch(found, action == "weigh", member)
        else:
            voters.queue_fit(found, member)
        return redirect(request.path)
    fitted, job = Voters.objects.filter(stage=found).first(), voters.newest_job(found)
    ranked = voters.ranked(fitted) if fitted else []
    page = Paginator(ranked, VOTERS_SHOWN).get_page(request.GET.get("page"))
    context = {
        "stage": found,
        "fitted": fitted,
        "job": job if job and job.state != State.SUCCEEDED else None,
        "page": page,
        "voters": voters.named(found, list(page)),
    }
    return render(request, "review/voters.html", context)


urlpatterns = [
    path("people/<int:pk>/remove-work/", remove_work, name="remove_work"),
    path("review/voters/<slug:stage>/", weigh, name="voters"),
]
