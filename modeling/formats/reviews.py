"""Reviews and QA pairs from the rows of a table."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter

from modeling.formats import limits
from modeling.formats.columns import ColumnMap
from modeling.formats.grids import Row
from modeling.formats.names import plain, storable
from modeling.formats.records import Question, Review, Skipped, Subject

NO_TEXT = "It has no text"
NO_WORDS = "Its text has no words"
NO_QUESTION = "It has no question"
NO_ANSWER = "It has no answer"
NO_ANSWER_WORDS = "Its answer has no words"
NO_ENTITY = "It does not say which entity it is about"
COPY = "It is a copy of an earlier row, of this import or another"
REPEATED_HEADER = "It repeats the header"
LONG_TEXT = f"Its text has more than {limits.MAX_TEXT_CHARACTERS:,} characters"
LONG_LABEL = f"An id, name or other label has more than {limits.MAX_LABEL_CHARACTERS} characters"

# What programs write into an empty cell.
_BLANKS = {"", "n/a", "#n/a", "nan", "null", "none", "\\n", "<na>"}
# Booking.com fills in the half of a review that the guest left empty.
_NOT_TEXT = {*_BLANKS, "no negative", "no positive"}
# "None" answers "Which batteries does it need?"
_NOT_AN_ANSWER = _BLANKS - {"none"}
# A QA table's fields that a review has under another name.
_AS_IN_REVIEWS = {"answer": "text", "category": "region"}
_WORD = re.compile(r"\w")


def label(cell: str) -> str:
    """Return an id, name or region without the differences that nobody can see."""
    text = " ".join(unicodedata.normalize("NFC", storable(cell)).split())
    return "" if text.lower() in _BLANKS else text


def review_or_skip(
    place: str, subject: Subject, review_id: str, text: str, question: Question | None = None
) -> Review | Skipped:
    asked, *question_labels = question or Question("")
    if question and not _WORD.search(asked):
        return Skipped(place, NO_QUESTION)
    if not text.strip():
        return Skipped(place, NO_ANSWER if question else NO_TEXT)
    if not _WORD.search(text):
        return Skipped(place, NO_ANSWER_WORDS if question else NO_WORDS)
    if not subject.id:
        return Skipped(place, NO_ENTITY)
    if max(len(text), len(asked)) > limits.MAX_TEXT_CHARACTERS:
        return Skipped(place, LONG_TEXT)
    if max(map(len, (review_id, *subject, *question_labels))) > limits.MAX_LABEL_CHARACTERS:
        return Skipped(place, LONG_LABEL)
    return Review(place, subject, review_id, text, question)


def read(columns: list[str], rows: Iterable[Row], mapping: ColumnMap) -> Iterator[Review | Skipped]:
    at = {
        _AS_IN_REVIEWS.get(field, field): [columns.index(name) for name in names]
        for field, names in mapping.items()
    }
    subject_of = _subject_reader(at)
    for place, cells in rows:
        if cells == columns:  # files that were joined end to end
            yield Skipped(place, REPEATED_HEADER)
            continue
        question = _question(cells, at) if "question" in at else None
        text = _text(cells, at["text"], _NOT_AN_ANSWER if question else _NOT_TEXT)
        yield review_or_skip(place, subject_of(cells), _joined(cells, at["id"]), text, question)


def _question(cells: Sequence[str], at: dict[str, list[int]]) -> Question:
    labels = (_joined(cells, at[field]) for field in ("question_id", "question_type"))
    return Question(_text(cells, at["question"], _BLANKS), *labels)


def _text(cells: Sequence[str], indexes: Sequence[int], blanks: set[str]) -> str:
    parts = [_tidied(cells[index]) for index in indexes]
    return "\n\n".join([part for part in parts if part.lower() not in blanks])


def _tidied(cell: str) -> str:
    """Return the same text whichever system or editor saved the cell."""
    text = unicodedata.normalize("NFC", storable(cell)).replace("\N{NO-BREAK SPACE}", " ").strip()
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _joined(cells: Sequence[str] | dict[int, str], indexes: Sequence[int]) -> str:
    return ", ".join(filter(None, [label(cells[index]) for index in indexes]))


def _subject_reader(at: dict[str, list[int]]) -> Callable[[list[str]], Subject]:
    indexes = [*at["entity"], *at["name"], *at["region"], at["entity"][0]]
    # Ids can differ by case alone, as Yelp's do. Names that do are one name.
    is_named = at["entity"][:1] == at["name"][:1]
    keys: dict[str, str] = {}
    regions: dict[str, str] = {}

    @lru_cache(maxsize=50_000)
    def subject(values: tuple[str, ...]) -> Subject:
        cells = dict(zip(indexes, values, strict=True))
        key, rest = _joined(cells, at["entity"][:1]), _joined(cells, at["entity"][1:])
        if key and rest:
            key = f"{key} ({rest})"
        if is_named:
            key = keys.setdefault(key.casefold(), key)
        region = _joined(cells, at["region"])
        return Subject(key, _joined(cells, at["name"]), regions.setdefault(plain(region), region))

    values_of = itemgetter(*indexes)
    return lambda cells: subject(values_of(cells))
