"""TripAdvisor's files, one for each hotel (Wang et al. 2010)."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from modeling.errors import InputError
from modeling.formats.grids import as_text
from modeling.formats.kinds import REVIEWS
from modeling.formats.names import storable
from modeling.formats.objects import Objects
from modeling.formats.records import Review, Skipped, Subject
from modeling.formats.reviews import label, review_or_skip

KIND = REVIEWS
JUNK = "Only the first words of the review were scraped (showReview)"
_JUNK = re.compile(r"showReview\(\d")
# .../ShowUserReviews-g60745-d94337-Reviews-XV_Beacon-Boston_Massachusetts.html, often cut short.
_URL = re.compile(
    r"-(?P<code>g\d+)(?:-d(?P<id>\d+))?(?:-(?:Reviews|o?r\d+)(?=-|$))*"
    r"(?:-(?P<name>[^-]*))?(?:-(?P<region>[^.#?]*))?"
)


def matches(first: dict[str, Any]) -> bool:
    return "HotelInfo" in first


def read(objects: Objects) -> Iterator[Review | Skipped]:
    for place, fields in objects.all:
        info, reviews = fields.get("HotelInfo"), fields.get("Reviews")
        if not isinstance(info, dict) or not isinstance(reviews, list):
            raise InputError(f"{place}: a hotel needs the object HotelInfo and the list Reviews.")
        hotel = _hotel(info, fallback_id=objects.file.path.stem)
        for number, review in enumerate(reviews, 1):
            yield _review(f"{place}, review {number}", hotel, review)


def _hotel(info: dict[str, Any], fallback_id: str) -> Subject:
    found = _URL.search(as_text(info.get("HotelURL")))
    url = found.groupdict("") if found else dict.fromkeys(_URL.groupindex, "")
    return Subject(
        id=label(as_text(info.get("HotelID"))) or url["id"] or fallback_id,
        name=label(html.unescape(as_text(info.get("Name"))) or url["name"].replace("_", " ")),
        region=label(url["region"].replace("_", " ")),
        region_code=url["code"],
    )


def _review(place: str, hotel: Subject, fields: Any) -> Review | Skipped:
    text = fields.get("Content") if isinstance(fields, dict) else None
    if not isinstance(text, str):
        return review_or_skip(place, hotel, "", "")
    found = review_or_skip(place, hotel, label(as_text(fields.get("ReviewID"))), storable(text))
    if isinstance(found, Review) and _JUNK.search(text):
        return Skipped(place, JUNK, found)
    return found


def name_regions(subjects: Iterable[Subject], known: Mapping[str, str]) -> dict[str, str]:
    """Give each new region code a name of its own, however its hotels' addresses spell it."""
    longest: dict[str, str] = {}
    for subject in subjects:
        if (code := subject.region_code) and code not in known:
            longest[code] = max(longest.get(code, ""), subject.region, key=len)
    taken, names = {name.casefold() for name in known.values()}, {}
    for code, name in sorted(longest.items()):
        while not name or name.casefold() in taken:
            name = f"{name} ({code})".strip()
        names[code] = name
        taken.add(name.casefold())
    return names
