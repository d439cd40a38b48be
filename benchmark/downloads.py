"""The files that both pages and the API hand out. One that does not exist is a 404."""

from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from benchmark import exports
from benchmark.checkpoints import storage
from benchmark.models import Checkpoint, Study, Version
from benchmark.scores.tables import Sheet
from benchmark.studies import reporting, results
from benchmark.uploads import checking
from modeling.exports.release import File
from modeling.exports.targets import zipped
from modeling.reports import Table

TABLE_FORMATS = {
    "csv": ("text/csv", Table.to_csv),
    "md": ("text/markdown", Table.to_markdown),
    "tex": ("application/x-tex", Table.to_latex),
}
ZIP, PDF, SVG, JSON_LINES = (
    "application/zip",
    "application/pdf",
    "image/svg+xml",
    "application/jsonl",
)
# A plot's SVG styles itself, which the policy of pages forbids.
_PLOT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


def dataset(version: Version, format: str, *, keep_order: bool) -> StreamingHttpResponse:
    if format not in exports.offered(version):
        raise Http404
    name = f"{_stem(version)}-{format}{'-unshuffled' if keep_order else ''}.zip"
    return _streamed(name, zipped(exports.files(version, format, keep_order=keep_order)))


def output_order(version: Version, split: str) -> HttpResponse:
    if split not in version.splits:
        raise Http404
    name = f"{_stem(version)}-{split}-order.jsonl"
    return _file(name, checking.order(version, split), JSON_LINES)


def weights(checkpoint: Checkpoint) -> StreamingHttpResponse:
    if not checkpoint.is_usable:
        raise Http404
    files = (File(name, storage.chunks(checkpoint, name)) for name in sorted(checkpoint.files))
    # Weights hardly shrink, and trying is slower than a network.
    return _streamed(f"{_run_stem(checkpoint)}-{checkpoint.system}.zip", zipped(files, level=0))


def trade_off(checkpoint: Checkpoint, format: str) -> HttpResponse:
    if checkpoint.trade_off_svg is None or format not in ("svg", "pdf"):
        raise Http404
    if format == "svg":
        headers = {"Content-Security-Policy": _PLOT_POLICY}
        return HttpResponse(checkpoint.trade_off_svg, SVG, headers=headers)
    return _file(f"{_run_stem(checkpoint)}-trade-off.pdf", checkpoint.trade_off_pdf, PDF)


def leaderboard_table(sheet: Sheet, format: str) -> HttpResponse:
    if format not in TABLE_FORMATS:
        raise Http404
    kind, write = TABLE_FORMATS[format]
    topic = f"{sheet.focus.slug}-by-category" if sheet.is_by_category else sheet.family
    # Excel needs the mark to read UTF-8.
    content = write(sheet.shown).encode("utf-8-sig" if format == "csv" else "utf-8")
    name = f"{_stem(sheet.version)}-{sheet.split}-{topic}.{format}"
    return _file(name, content, f"{kind}; charset=utf-8")


def leaderboard_plot(sheet: Sheet) -> HttpResponse:
    if not (drawn := sheet.focus.standing.plot):
        raise Http404
    return _file(f"{_stem(sheet.version)}-{sheet.split}-{sheet.focus.slug}.pdf", drawn, PDF)


def study_tables(study: Study, name: str, format: str) -> HttpResponse:
    """The name "results" gives the main tables, and "all" every one. As CSV, they come in a zip."""
    found = {
        stored["name"]: results.table(stored)
        for stored in _results(study)["tables"]
        if name in ("all", stored["name"]) or (name == "results" and stored["is_main"])
    }
    if not found or format not in TABLE_FORMATS:
        raise Http404
    kind, write = TABLE_FORMATS[format]
    texts = {f"{key}.{format}": write(table) for key, table in found.items()}
    if format == "csv" and name in ("results", "all"):
        return _file(f"study-{study.pk}-{name}-csv.zip", reporting.zipped(texts.items()), ZIP)
    # LaTeX holds only so many floats back, and a study with every method has more.
    between = "\n\\clearpage\n" if format == "tex" and len(texts) > 15 else "\n"
    content = between.join(texts.values()).encode()
    return _file(f"study-{study.pk}-{name}.{format}", content, f"{kind}; charset=utf-8")


def study_plot(study: Study, name: str) -> HttpResponse:
    if not (pdf := _results(study)["plots"].get(name)):
        raise Http404
    return _file(f"study-{study.pk}-{name}.pdf", b64decode(pdf), PDF)


def study_judgments(study: Study) -> HttpResponse:
    if not study.launched_at:
        raise Http404
    return _file(f"study-{study.pk}-judgments.zip", reporting.archive(study), ZIP)


def _results(study: Study) -> dict[str, Any]:
    if not study.results:
        raise Http404
    return study.results


def _stem(version: Version) -> str:
    return f"{version.project.slug}-v{version.number}"


def _run_stem(checkpoint: Checkpoint) -> str:
    return f"{_stem(checkpoint.run.version)}-run{checkpoint.run.number}"


def _file(name: str, content: bytes | memoryview | None, kind: str) -> HttpResponse:
    return HttpResponse(content, kind, headers=_attachment(name))


def _streamed(name: str, chunks: Iterator[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, ZIP, headers=_attachment(name))


def _attachment(name: str) -> dict[str, Any]:
    return {"Content-Disposition": content_disposition_header(True, name)}
