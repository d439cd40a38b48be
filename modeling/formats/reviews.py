"""Reviews from the rows of a table."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter

from modeling.formats import limits
from modeling.formats.columns import ColumnMap
from modeling.formats.grids import Row
from modeling.formats.names import plain, storable
from modeling.formats.records import Review, Skipped, Subject

NO_TEXT = "It has no text"
NO_WORDS = "Its text has no words"
NO_ENTITY = "It does not say which entity it is about"
REPEATED_HEADER = "It repeats the header"
LONG_TEXT = f"Its text has more than {limits.MAX_TEXT_CHARACTERS:,} characters"
LONG_LABEL = f"Its id, name or region has more than {limits.MAX_LABEL_CHARACTERS} characters"

# What programs write into an empty cell.
_BLANKS = {"", "n/a", "#n/a", "nan", "null", "none", "\\n", "<na>"}
# Booking.com fills in the half of a review that the guest left empty.
_NOT_TEXT = {*_BLANKS, "no negative", "no positive"}
_WORD = re.compile(r"\w")


def label(cell: str) -> str:
    """Return an id, name or region without the differences that nobody can see."""
    text = " ".join(unicodedata.normalize("NFC", storable(cell)).split())
    return "" if text.lower() in _BLANKS else text


def review_or_skip(place: str, subject: Subject, review_id: str, text: str) -> Review | Skipped:
    if not _WORD.search(text):
        return Skipped(place, NO_WORDS if text.strip() else NO_TEXT)
    if not subject.id:
        return Skipped(place, NO_ENTITY)
    if len(text) > limits.MAX_TEXT_CHARACTERS:
        return Skipped(place, LONG_TEXT)
    if max(len(review_id), *map(len, subject)) > limits.MAX_LABEL_CHARACTERS:
        return Skipped(place, LONG_LABEL)
    return Review(place, subject, review_id, text)


def read(columns: list[str], rows: Iterable[Row], mapping: ColumnMap) -> Iterator[Review | Skipped]:
    at = {field: [columns.index(name) for name in names] for field, names in mapping.items()}
    subject_of = _subject_reader(at)
    for place, cells in rows:
        if cells == columns:  # files that were joined end to end
            yield Skipped(place, REPEATED_HEADER)
            continue
        text = "\n\n".join(filter(None, [_text(cells[index]) for index in at["text"]]))
        yield review_or_skip(place, subject_of(cells), _joined(cells, at["id"]), text)


def _text(cell: str) -> str:
    """Return the same text whichever system or editor saved the cell."""
    text = unicodedata.normalize("NFC", storable(cell)).replace("\N{NO-BREAK SPACE}", " ").strip()
    return "" if text.lower() in _NOT_TEXT else text.replace("\r\n", "\n").replace("\r", "\n")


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
