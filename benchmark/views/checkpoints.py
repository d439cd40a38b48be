"""A run's checkpoint: its curve, its plot, its download, and keeping it."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark.checkpoints import curves, pruning, storage
from benchmark.models import Checkpoint
from modeling.exports.release import File
from modeling.exports.targets import zipped
from modeling.training.watching import Point

# A plot's SVG styles itself, which the policy of pages forbids.
_PLOT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


def _matching(member: Member, number: int, run_id: int) -> QuerySet[Checkpoint]:
    return member.project.checkpoints.filter(run=run_id, run__version__number=number)


def curve_context(checkpoint: Checkpoint | None) -> dict[str, Any]:
    if checkpoint is None:
        return {"stages": [], "seen": ""}
    history = [Point(**point) for point in checkpoint.history]
    kept = checkpoint.read_record().findings.kept_steps if checkpoint.record else {}
    return {"stages": curves.stages(history, kept), "seen": f"{checkpoint.attempt}-{len(history)}"}


@project_page(ANALYSTS)
def curve(request: HttpRequest, member: Member, number: int, run_id: int) -> HttpResponse:
    """Answer the poll of a run's page. Once training ends, all of that page is stale."""
    checkpoint = _matching(member, number, run_id).defer("corpus").first()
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
    checkpoint = get_object_or_404(_matching(member, number, run_id).exclude(trade_off_svg=None))
    if format == "svg":
        headers = {"Content-Security-Policy": _PLOT_POLICY}
        return HttpResponse(checkpoint.trade_off_svg, "image/svg+xml", headers=headers)
    headers = _attachment(checkpoint, "trade-off.pdf")
    return HttpResponse(checkpoint.trade_off_pdf, "application/pdf", headers=headers)


@project_page(ANALYSTS)
def download(
    request: HttpRequest, member: Member, number: int, run_id: int
) -> StreamingHttpResponse:
    checkpoint = get_object_or_404(_matching(member, number, run_id))
    if not checkpoint.is_usable:
        raise Http404
    files = (File(name, storage.chunks(checkpoint, name)) for name in sorted(checkpoint.files))
    return StreamingHttpResponse(
        zipped(files, level=0),  # Weights hardly shrink, and trying is slower than a network.
        content_type="application/zip",
        headers=_attachment(checkpoint, f"{checkpoint.system}.zip"),
    )


@require_POST
@project_page(ANALYSTS)
def keep(request: HttpRequest, member: Member, number: int, run_id: int) -> HttpResponse:
    checkpoint = get_object_or_404(_matching(member, number, run_id))
    pruning.keep(checkpoint, is_kept=request.POST.get("keep") == "yes")
    return redirect(f"{checkpoint.get_absolute_url()}#checkpoint")


def _attachment(checkpoint: Checkpoint, ending: str) -> dict[str, Any]:
    run = checkpoint.run
    name = f"{checkpoint.project.slug}-v{run.version.number}-run{run.number}-{ending}"
    return {"Content-Disposition": content_disposition_header(True, name)}


urlpatterns = [
    path("runs/<int:run_id>/curve/", curve, name="run_curve"),
    path("runs/<int:run_id>/trade-off.svg", plot, {"format": "svg"}, name="trade_off_svg"),
    path("runs/<int:run_id>/trade-off.pdf", plot, {"format": "pdf"}, name="trade_off_pdf"),
    path("runs/<int:run_id>/checkpoint.zip", download, name="checkpoint_download"),
    path("runs/<int:run_id>/keep/", keep, name="checkpoint_keep"),
]
