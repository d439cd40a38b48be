"""A run's checkpoint: its curve, its plot, its download, and keeping it."""

from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark import downloads, loading
from benchmark.checkpoints import curves, pruning
from benchmark.models import Checkpoint
from modeling.training.watching import Point


def curve_context(checkpoint: Checkpoint | None) -> dict[str, Any]:
    if checkpoint is None:
        return {"stages": [], "seen": ""}
    history = [Point(**point) for point in checkpoint.history]
    kept = checkpoint.read_record().findings.kept_steps if checkpoint.record else {}
    return {"stages": curves.stages(history, kept), "seen": f"{checkpoint.attempt}-{len(history)}"}


@project_page(ANALYSTS)
def curve(request: HttpRequest, member: Member, number: int, run_id: int) -> HttpResponse:
    """Answer the poll of a run's page. Once training ends, all of that page is stale."""
    own = member.project.checkpoints.filter(run=loading.run(member, number, run_id))
    checkpoint = own.defer("corpus").first()
    if checkpoint and checkpoint.is_usable:
        return HttpResponseClientRefresh()
    context = curve_context(checkpoint)
    if context["seen"] == request.GET.get("seen", ""):
        return HttpResponse(status=204)
    return render(request, "benchmark/run/curve.html", context | {"poll": request.path})


@project_page(ANALYSTS)
def plot(
    request: HttpRequest, member: Member, number: int, run_id: int, format: str
) -> HttpResponse:
    return downloads.trade_off(loading.checkpoint(member, number, run_id), format)


@project_page(ANALYSTS)
def download(
    request: HttpRequest, member: Member, number: int, run_id: int
) -> StreamingHttpResponse:
    return downloads.weights(loading.checkpoint(member, number, run_id))


@require_POST
@project_page(ANALYSTS)
def keep(request: HttpRequest, member: Member, number: int, run_id: int) -> HttpResponse:
    checkpoint = loading.checkpoint(member, number, run_id)
    pruning.keep(checkpoint, is_kept=request.POST.get("keep") == "yes")
    return redirect(f"{checkpoint.get_absolute_url()}#checkpoint")


urlpatterns = [
    path("runs/<int:run_id>/curve/", curve, name="run_curve"),
    path("runs/<int:run_id>/trade-off.svg", plot, {"format": "svg"}, name="trade_off_svg"),
    path("runs/<int:run_id>/trade-off.pdf", plot, {"format": "pdf"}, name="trade_off_pdf"),
    path("runs/<int:run_id>/checkpoint.zip", download, name="checkpoint_download"),
    path("runs/<int:run_id>/keep/", keep, name="checkpoint_keep"),
]
