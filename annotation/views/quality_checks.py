"""A stage's hidden checks, and the page of one check or practice task."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access, task_types
from annotation.models import Check, Member, Task
from annotation.quality import answers, checks, doubts, picking
from annotation.quality.forms import KeyForm, MakeCheckForm, PickForm
from annotation.views.quality import checked, show, stage_of
from modeling.errors import InputError

HERE = "quality_checks"


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    found = stage_of(member, stage)
    form = PickForm(request.POST or None)
    if form.is_valid():
        wanted = form.cleaned_data["count"]
        made = len(picking.add_checks(found, wanted, member))
        lack = " No more can be added now." if made < wanted else ""
        messages.success(request, f"Added {checks.counted(made, checks.GOLD)}.{lack}")
        return redirect(request.path)
    rated = doubts.rate(found.checks.all(), checks.GOLD)
    return show(
        request,
        "checks",
        found,
        HERE,
        form=form,
        page=Paginator(rated, 15).get_page(request.GET.get("page")),
        guess=doubts.best_guess(found, rated, found.gold_mark),
        exhausted=doubts.out_of_checks(found),
        sample=doubts.SAMPLE,
        limit=checks.LIMITS[checks.GOLD],
    )


@access.project_page(access.LEADS)
@require_POST
def make(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    task = get_object_or_404(Task, stage__project=member.project, pk=pk)
    check = checks.make_as_asked(task, member, **checked(MakeCheckForm(request.POST)))
    messages.success(request, f"The {checks.NOUNS[check.task.state]} is in use. Go over its key.")
    return redirect("quality_check", member.project.slug, check.pk)


def _check(member: Member, pk: int) -> Check:
    own = Check.objects.filter(stage__project=member.project).select_related("task", "stage")
    return get_object_or_404(own, pk=pk)


@access.project_page(access.LEADS)
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    check = _check(member, pk)
    kind, payload = task_types.of(check.stage), check.task.payload
    form = KeyForm(request.POST or None, check=check)
    if form.is_valid():
        try:
            checks.edit(check, member, key=form.key(), explanation=form.cleaned_data["explanation"])
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The key is saved, and every answer is marked by it.")
            return redirect(request.path)
    page = Paginator(answers.responses(check), 15).get_page(request.GET.get("page"))
    return show(
        request,
        "check",
        check.stage,
        HERE if check.task.state == checks.GOLD else "quality_practice",
        check=check,
        form=form,
        doubts=doubts.of(check),
        context=kind.context(payload) or ("Written from", kind.outline(payload)),
        page=page,
        answers=[answers.marked(check, response) for response in page],
    )


@access.project_page(access.LEADS)
@require_POST
def use(request: HttpRequest, member: Member, pk: int, is_in_use: bool) -> HttpResponseBase:
    checks.edit(_check(member, pk), member, is_in_use=is_in_use)
    outcome = (
        "in use, and answers to it count" if is_in_use else "out of use, and counts for nobody"
    )
    messages.success(request, f"It is {outcome}.")
    return access.go_back(request, member)


@access.project_page(access.LEADS)
def screen(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    check = _check(member, pk)
    alike = check.stage.checks.filter(task__state=check.task.state, is_in_use=True, pk__gt=pk)
    context = {
        "check": check,
        "stage": check.stage,
        "screen": render_to_string(f"tasks/{check.stage.task_type}.html", check.task.payload),
        "following": alike.order_by("pk").values_list("pk", flat=True).first(),
    }
    return render(request, "quality/screen.html", context)


ONE = "quality/checks/<int:pk>/"
urlpatterns = [
    path("quality/<slug:stage>/checks/", index, name=HERE),
    path("quality/from-task/<int:pk>/", make, name="quality_make"),
    path(ONE, detail, name="quality_check"),
    path(f"{ONE}screen/", screen, name="quality_screen"),
    path(f"{ONE}use/", use, {"is_in_use": True}, name="quality_use"),
    path(f"{ONE}retire/", use, {"is_in_use": False}, name="quality_retire"),
]
