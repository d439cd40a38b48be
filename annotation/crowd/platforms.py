"""What each platform sends with a worker, and what it wants back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode
from xml.sax.saxutils import escape

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from annotation import access
from annotation.models import CrowdLink, Visit
from modeling.errors import InputError

# It starts with no sign that a spreadsheet would take for a formula.
ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._@+-]{0,99}")
NOT_ACCEPTED = "ASSIGNMENT_ID_NOT_AVAILABLE"
QUESTION_SCHEMA = (
    "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2006-07-14/"
    "ExternalQuestion.xsd"
)


@dataclass(frozen=True)
class Platform:
    key: str
    name: str
    id_name: str  # what workers call their id
    how_to_return: str  # how a worker gives the job back
    # The names of its query parameters. A link names the first itself where this does not.
    worker: str = ""
    batch: str = ""
    submission: str = ""
    placeholder: str = ""  # what the platform replaces in a URL by a parameter's value
    is_framed: bool = False  # it shows the work in a frame, and takes a form at the end
    takes_code_by_link: bool = False  # so all of a study's workers share its codes


PROLIFIC = Platform(
    "prolific",
    "Prolific",
    "Prolific ID",
    "Close this page and return your submission on Prolific.",
    worker="PROLIFIC_PID",
    batch="STUDY_ID",
    submission="SESSION_ID",
    placeholder="{{%NAME%}}",
    takes_code_by_link=True,
)
MTURK = Platform(
    "mturk",
    "MTurk",
    "worker ID",
    "Return the HIT, with the Return button beside this frame.",
    worker="workerId",
    batch="hitId",
    submission="assignmentId",
    is_framed=True,
)
PLAIN = Platform("plain", "Any other", "ID", "Close this page, and tell whoever sent you here.")
PLATFORMS = {platform.key: platform for platform in (PROLIFIC, MTURK, PLAIN)}


@dataclass(frozen=True)
class Arrival:
    """What an address says of whoever opened it. Anybody can write anything there."""

    platform_id: str = ""
    batch_id: str = ""
    submission_id: str = ""
    submit_to: str = ""


@dataclass(frozen=True)
class Setup:
    """What a lead gives the platform."""

    url: str
    url_to_paste: str
    external_question: str | None  # CreateHIT's `Question`


def of(link: CrowdLink) -> Platform:
    return PLATFORMS[link.platform]


def id_parameter(link: CrowdLink) -> str:
    return of(link).worker or link.id_parameter


def arrival(link: CrowdLink, query: Mapping[str, str]) -> Arrival:
    """Read an address's parameters. Somebody who only previews a HIT has no id."""
    platform = of(link)
    if platform.is_framed and query.get(platform.submission, NOT_ACCEPTED) == NOT_ACCEPTED:
        return Arrival()
    names = (id_parameter(link), platform.batch, platform.submission)
    ids = [query.get(name, "").strip() if name else "" for name in names]
    for name, value in zip(names, ids, strict=True):
        if not ID.fullmatch(value) and (value or platform.is_framed):
            raise InputError(
                f"“{name}” is missing or is not an ID. An ID has up to 100 letters, digits and "
                "the signs . _ @ + -, and starts with a letter or a digit."
            )
    return replace(Arrival(*ids), submit_to=_submit_origin(query) if platform.is_framed else "")


def _submit_origin(query: Mapping[str, str]) -> str:
    origin = query.get("turkSubmitTo", "").removesuffix("/")
    if origin not in settings.MTURK_ORIGINS:
        raise InputError("“turkSubmitTo” is not MTurk’s address, so no work could be handed in.")
    return origin


def setup(link: CrowdLink, request: HttpRequest) -> Setup:
    platform, url = of(link), access.shareable(request, reverse("crowd_enter", args=[link.token]))
    names = (platform.worker, platform.batch, platform.submission)
    query = "&".join(f"{name}={platform.placeholder.replace('NAME', name)}" for name in names)
    return Setup(
        url,
        f"{url}?{query}" if platform.placeholder else url,
        _external_question(url) if platform.is_framed else None,
    )


def _external_question(url: str) -> str:
    """MTurk sizes a frame of height 0 to the worker's window."""
    return (
        f'<ExternalQuestion xmlns="{QUESTION_SCHEMA}">\n'
        f"  <ExternalURL>{escape(url)}</ExternalURL>\n"
        "  <FrameHeight>0</FrameHeight>\n"
        "</ExternalQuestion>"
    )


def completion_url(code: str) -> str:
    return f"{settings.PROLIFIC_URL}/submissions/complete?{urlencode({'cc': code})}"


def submit_url(visit: Visit) -> str:
    return f"{visit.submit_to}/mturk/externalSubmit"
