"""What a lead is told about crowd links."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Case, Count, F, Q, QuerySet, Value, When

from annotation.crowd import leaving, places, platforms
from annotation.engine import tallies
from annotation.models import CrowdLink, Project, Stage, Visit

State = Visit.State
AWAY = "away"
STANDINGS = [*State.values, AWAY]
# Hidden checks and redone work use up some of a quota, so a small surplus is right.
SURPLUS = 1.5
LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class Concern:
    key: str
    message: str


@dataclass(frozen=True)
class IdList:
    standing: str
    platform_ids: list[str]
    submission_ids: list[str]


def links(project: Project) -> QuerySet[CrowdLink]:
    found = CrowdLink.objects.filter(stage__project=project).select_related("stage__project")
    return found.order_by("-pk")


def links_with_counts(project: Project) -> QuerySet[CrowdLink]:
    return links(project).annotate(
        entered=Count("visits"),
        locked_out=Count("visits", filter=Q(visits__worker__is_locked_out=True)),
        completed=Count("visits", filter=Q(visits__state=State.COMPLETED)),
    )


def visits(link: CrowdLink) -> QuerySet[Any]:
    """Return a link's visits, each with its `standing`: what its state is or is about to be."""
    working = Q(state=State.WORKING)
    standing = Case(
        When(places.UNWANTED & (working | Q(state=State.LEFT)), then=Value(State.SCREENED_OUT)),
        When(working & ~places.UNFINISHED, then=Value(State.COMPLETED)),
        When(working & places.silent(link), then=Value(AWAY)),
        default=F("state"),
    )
    found = link.visits.annotate(standing=standing)
    return found.select_related("desk", "worker__member").order_by("-pk")


def standings(link: CrowdLink) -> dict[str, int]:
    counts = visits(link).order_by().values_list("standing").annotate(Count("pk"))
    return dict.fromkeys(STANDINGS, 0) | dict(counts)


def id_lists(link: CrowdLink) -> list[IdList]:
    """Return the ids of ended visits, as the platforms' bulk actions take them."""
    rows = visits(link).exclude(worker__platform_id="").order_by("pk")
    found = list(rows.values_list("standing", "worker__platform_id", "submission_id"))
    return [
        IdList(
            state,
            list(dict.fromkeys(worker for standing, worker, _ in found if standing == state)),
            [submission for standing, _, submission in found if standing == state and submission],
        )
        for state in (State.COMPLETED, State.SCREENED_OUT, State.LEFT)
    ]


def concerns(link: CrowdLink) -> list[Concern]:
    """Return what a lead should put right before workers are sent."""
    stage, address = link.stage, urlsplit(settings.PUBLIC_URL)
    is_local = address.hostname in (None, *LOOPBACK)
    has_work = leaving.has_work(stage, None)
    offered, wanted = places.free(link) * link.tasks_each, _answers_wanted(stage)
    checks = {
        "local": is_local
        and "Workers cannot reach this site: its address opens only on this machine. Start "
        "Sumbench with SUMBENCH_URL set to a public https address.",
        "not_https": not is_local
        and address.scheme != "https"
        and (
            "MTurk takes only an https address."
            if platforms.of(link).is_framed
            else "SUMBENCH_URL is not https, so IDs and answers cross the network unencrypted."
        ),
        "no_controls": _lacks_controls(stage)
        and f"{stage} has no practice round, hidden checks or speed limit, so random answers "
        "would be counted and paid for.",
        "little_work": has_work
        and offered > SURPLUS * wanted
        and f"The free places ask for {offered:,} answers, and {stage} needs {wanted:,} at "
        "present. Whoever runs out of tasks gets the completion code, however few they did.",
        "no_work": not has_work
        and f"{stage} is handing out no tasks now, so workers are turned away before they consent.",
    }
    return [Concern(key, message) for key, message in checks.items() if message]


def _answers_wanted(stage: Stage) -> int:
    counts = tallies.total(tallies.by_topic([stage])[stage.pk].values())
    return int(counts[tallies.PLACES] - counts[tallies.RESPONSES])


def _lacks_controls(stage: Stage) -> bool:
    return not (stage.practice_size or stage.hides_checks or stage.fastest_wpm)
