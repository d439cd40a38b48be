"""Reading a version's examples: as a list, and one at a time beside the outputs."""

from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.access import ANALYSTS, project_page, shareable
from annotation.models import Member
from benchmark import loading, snapshots
from benchmark.models import Version
from benchmark.reading.browsing import Choices, choose
from benchmark.reading.comparison import compare
from benchmark.views.versions import PAGE_SIZE


def _choices(request: HttpRequest, version: Version) -> Choices:
    texts = {name: _text(request, name) for name in ("split", "find", "sort")}
    return choose(version, runs=request.GET.getlist("run"), **texts)


@project_page(ANALYSTS)
def index(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    choices = _choices(request, loading.version(member, number))
    listing = choices.listing()
    page = Paginator(listing.positions, 2 * PAGE_SIZE).get_page(request.GET.get("page"))
    entries = snapshots.entries_at(choices.version, list(page))
    rows = [(entries[position], listing.figures.get(position)) for position in page]
    return render(request, "benchmark/examples.html", vars(choices) | {"page": page, "rows": rows})


@project_page(ANALYSTS)
def side_by_side(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = loading.version(member, number)
    choices, key = _choices(request, version), _text(request, "example")
    asked = version.entries.filter(key=key).first() if key else None
    if key and asked is None:
        raise Http404
    listing = choices.listing()
    if not (positions := listing.positions):
        return render(request, "benchmark/side_by_side.html", vars(choices))
    if asked and asked.position in positions:
        at = positions.index(asked.position)
    else:
        at = 0 if choices.sort or choices.find else _first_with_output(choices, positions)
    near = snapshots.entries_at(version, positions[max(at - 1, 0) : at + 2])
    entry = near[positions[at]]
    query = urlencode({"example": entry.key, "run": [run.pk for run in choices.chosen]}, doseq=True)
    context = {
        "entry": entry,
        "place": at + 1,
        "total": len(positions),
        "figure": listing.figures.get(entry.position),
        "previous": near[positions[at - 1]] if at else None,
        "next": near[positions[at + 1]] if at + 1 < len(positions) else None,
        "link": shareable(request, f"{request.path}?{query}"),
        "comparison": compare(entry, choices.chosen),
    }
    return render(request, "benchmark/side_by_side.html", vars(choices) | context)


def _first_with_output(choices: Choices, positions: list[int]) -> int:
    """Runs often cover test alone, and nobody should have to step through train to find them."""
    entries = choices.version.entries.filter(position__range=(positions[0], positions[-1]))
    covered = entries.filter(outputs__run__in=choices.chosen).annotate(runs=Count("outputs"))
    first = covered.order_by("-runs", "position").values_list("position", flat=True).first()
    return first - positions[0] if first else 0


def _text(request: HttpRequest, name: str) -> str:
    # PostgreSQL refuses to compare with a NUL.
    return request.GET.get(name, "").replace("\0", "")
