"""Downloads of a study's results and judgments."""

import io
from base64 import b64decode
from typing import Any

from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import path

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark.models import Study
from benchmark.studies import reporting, results
from modeling.reports import Table

WRITERS = {"tex": Table.to_latex, "md": Table.to_markdown, "csv": Table.to_csv}


def _study(member: Member, number: int, study_id: int) -> Study:
    studies = Study.objects.filter(version__project=member.project, version__number=number)
    return get_object_or_404(studies.exclude(launched_at=None), pk=study_id)


def _results(study: Study) -> dict[str, Any]:
    if not study.results:
        raise Http404
    return study.results


def _download(study: Study, name: str, content: bytes) -> FileResponse:
    return FileResponse(
        io.BytesIO(content), as_attachment=True, filename=f"study-{study.pk}-{name}"
    )


@project_page(ANALYSTS)
def tables(
    request: HttpRequest, member: Member, number: int, study_id: int, name: str, format: str
) -> FileResponse:
    """The name "results" gives the main tables, and "all" every one. As CSV, they come in a zip."""
    study = _study(member, number, study_id)
    found = {
        stored["name"]: results.table(stored)
        for stored in _results(study)["tables"]
        if name in ("all", stored["name"]) or (name == "results" and stored["is_main"])
    }
    if not found or format not in WRITERS:
        raise Http404
    texts = {f"{key}.{format}": WRITERS[format](table) for key, table in found.items()}
    if format == "csv" and name in ("results", "all"):
        return _download(study, f"{name}-csv.zip", reporting.zipped(texts.items()))
    # LaTeX holds only so many floats back, and a study with every method has more.
    between = "\n\\clearpage\n" if format == "tex" and len(texts) > 15 else "\n"
    return _download(study, f"{name}.{format}", between.join(texts.values()).encode())


@project_page(ANALYSTS)
def plot(
    request: HttpRequest, member: Member, number: int, study_id: int, name: str
) -> FileResponse:
    study = _study(member, number, study_id)
    if not (pdf := _results(study)["plots"].get(name)):
        raise Http404
    return _download(study, f"{name}.pdf", b64decode(pdf))


@project_page(ANALYSTS)
def judgments(request: HttpRequest, member: Member, number: int, study_id: int) -> FileResponse:
    study = _study(member, number, study_id)
    return _download(study, "judgments.zip", reporting.archive(study))


urlpatterns = [
    path("studies/<int:study_id>/tables/<slug:name>.<slug:format>", tables, name="study_tables"),
    path("studies/<int:study_id>/plots/<slug:name>.pdf", plot, name="study_plot"),
    path("studies/<int:study_id>/judgments.zip", judgments, name="study_judgments"),
]
