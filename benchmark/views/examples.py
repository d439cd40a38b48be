"""Reading a version's examples: as a list, and one at a time beside the outputs."""

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark import snapshots
from benchmark.comparison import compare
from benchmark.models import Run, Version
from benchmark.views.versions import PAGE_SIZE, load_version
from modeling.examples import SPLITS


@project_page(ANALYSTS)
def index(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = load_version(member, number)
    split, text = _split(request, version), _text(request, "find").strip()
    found = snapshots.entries(version, split).filter(
        Q(title__icontains=text) | Q(key__icontains=text)
    )
    page = Paginator(found, 2 * PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"version": version, "splits": _splits(version), "split": split, "page": page}
    return render(request, "benchmark/examples.html", context | {"find": text})


@project_page(ANALYSTS)
def side_by_side(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = load_version(member, number)
    split, key = _split(request, version), _text(request, "example")
    entries = snapshots.entries(version, split)
    # After a change of split, the example that was open may be in another one.
    entry = entries.filter(key=key).first() or entries.earliest("position")
    if key and entry.key != key and not version.entries.filter(key=key).exists():
        raise Http404
    earlier = entries.filter(position__lt=entry.position)
    finished = list(version.runs.exclude(finished_at=None))
    chosen = _chosen(request, finished)
    context = {
        "version": version,
        "splits": _splits(version),
        "split": split,
        "entry": entry,
        "place": earlier.count() + 1,
        "total": version.sizes[split] if split else version.size,
        "previous": earlier.last(),
        "next": entries.filter(position__gt=entry.position).first(),
        "runs": finished,
        "chosen": chosen,
        "comparison": compare(entry, chosen),
    }
    return render(request, "benchmark/side_by_side.html", context)


def _chosen(request: HttpRequest, runs: list[Run]) -> list[Run]:
    """Return the runs that the address names. With no `run` in it at all, that is every run."""
    named = request.GET.getlist("run")
    return [run for run in runs if not named or str(run.pk) in named]


def _splits(version: Version) -> list[str]:
    return [split for split in SPLITS if version.sizes[split]]


def _split(request: HttpRequest, version: Version) -> str:
    asked = request.GET.get("split", "")
    return asked if asked in _splits(version) else ""


def _text(request: HttpRequest, name: str) -> str:
    # PostgreSQL refuses to compare with a NUL.
    return request.GET.get(name, "").replace("\0", "")
