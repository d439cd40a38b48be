"""What readers find in files."""

from dataclasses import dataclass, field
from typing import NamedTuple

from modeling.examples import Example, Passage, Rewrite
from modeling.formats.names import id_from_text, pair_id


class Subject(NamedTuple):
    """The hotel or product that a review is about."""

    id: str
    name: str = ""
    region: str = ""  # a product's category
    region_code: str = ""  # the source's own id for the region, where it has one

    def completed_by(self, other: "Subject") -> "Subject":
        return Subject(*(own or given for own, given in zip(self, other, strict=True)))


class Question(NamedTuple):
    text: str
    id: str = ""
    type: str = ""


class Review(NamedTuple):
    """One document: a review, or an answer with its question."""

    place: str
    subject: Subject
    id: str  # empty where the file gives none
    text: str
    question: Question | None = None

    def as_passage(self) -> Passage:
        """Ids that the file lacks are made from the texts, so that each import makes the same."""
        if self.question is None:
            return Passage(self.id or id_from_text(self.text), self.text)
        asked, question_id, question_type = self.question
        own_id = self.id or pair_id(asked, self.text)
        return Passage(own_id, self.text, asked, question_id or id_from_text(asked), question_type)


class Skipped(NamedTuple):
    """A row with nothing to import. Reasons are fixed texts, since rows are grouped by them."""

    place: str
    reason: str
    # Unfit to annotate, but kept in case a finished dataset names it, as CoCoTrip does.
    review: Review | None = None


class Mapped(NamedTuple):
    """The columns that a table is read by."""

    file: str
    layout: str
    fields: dict[str, list[str]]


class Note(NamedTuple):
    """Something about a whole file that its owner should know."""

    text: str


@dataclass(frozen=True, slots=True)
class Finished:
    """An example of a finished dataset."""

    place: str
    example: Example
    has_text: bool = True  # if not, its passages are ids of reviews that are kept elsewhere
    is_joined: bool = False  # its passages are whichever of the entity's were at hand


@dataclass
class Release:
    """What the files of CoQASum's release say, by the hash of a product or of a QA pair."""

    place: str = ""
    summaries: dict[str, tuple[str, ...]] = field(default_factory=dict)
    splits: dict[str, str] = field(default_factory=dict)
    pairs: dict[str, tuple[Rewrite, ...] | None] = field(default_factory=dict)  # None: no seed

    def add(self, other: "Release") -> None:
        self.place = self.place or other.place
        self.summaries |= other.summaries
        self.splits |= other.splits
        self.pairs |= other.pairs


Record = Review | Skipped | Note | Mapped | Finished | Release
