"""What readers find in files."""

from dataclasses import dataclass
from typing import NamedTuple

from modeling.examples import Example


class Subject(NamedTuple):
    """The hotel or product that a review is about."""

    id: str
    name: str = ""
    region: str = ""
    region_code: str = ""  # the source's own id for the region, where it has one


class Review(NamedTuple):
    place: str
    subject: Subject
    id: str  # empty where the file gives none
    text: str


class Skipped(NamedTuple):
    """A row with nothing to import. Reasons are fixed texts, since rows are grouped by them."""

    place: str
    reason: str
    # Unfit to annotate, but kept in case a finished dataset names it, as CoCoTrip does.
    review: Review | None = None


class Note(NamedTuple):
    """Something about a whole file that its owner should know."""

    text: str


@dataclass(frozen=True, slots=True)
class Finished:
    """An example of a finished dataset."""

    place: str
    example: Example
    has_text: bool = True  # if not, its passages are ids of reviews that are kept elsewhere


Record = Review | Skipped | Note | Finished
