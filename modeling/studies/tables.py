"""Read a table of Best-Worst judgments that were collected anywhere."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import IO

from modeling.errors import InputError
from modeling.formats import grids, limits
from modeling.formats.names import find_column, listed, plain, storable
from modeling.formats.tables import Table, open_table, require_column
from modeling.spreadsheets import as_text
from modeling.studies.judgments import Group

ITEMS, POSITIONS = "items", "positions"
_ENDINGS = {"": None, "_item": ITEMS, "_system": ITEMS, "_position": POSITIONS}
_OPTIONAL = {
    "judge": ("judge", "judge_id", "annotator", "annotator_id", "rater", "worker", "worker_id"),
    "example": ("example", "example_id"),
    "criterion": ("criterion",),
    "part": ("part",),
}
_ANSWERS = {answer: [answer + ending for ending in _ENDINGS] for answer in ("best", "worst")}
_EXPECTED = [*_ANSWERS["best"], *_ANSWERS["worst"], "item1", "item2", "item3", "item4"]


@dataclass(slots=True)
class Row:
    place: str
    shown: dict[int, Group]  # by the number of the item's column; twins follow the item
    best: str
    worst: str
    judge: str = ""
    example: str = ""
    criterion: str = ""
    part: str = ""

    def find(self, answer: str, given_as: str) -> int | None:
        """Return the number of the column that an answer points to."""
        if given_as == POSITIONS:
            match = re.fullmatch(r"(?:item ?)?([0-9]{1,3})(?:\.0)?", answer.lower())
            return int(match[1]) if match and int(match[1]) in self.shown else None
        for number, group in self.shown.items():
            if answer in group:
                return number
        alike = [n for n, group in self.shown.items() if group[0].casefold() == answer.casefold()]
        return alike[0] if len(alike) == 1 else None


def read_rows(name: str, stream: IO[bytes]) -> tuple[list[Row], str | None]:
    """Return the rows, and what the header says that their answers are, if it says."""
    with open_table(name, stream, _EXPECTED) as table:
        at = {answer: _answer_column(table, answer) for answer in _ANSWERS}
        for field, names in _OPTIONAL.items():
            if column := find_column(table.columns, names):
                at[field] = table.columns.index(column)
        items = _numbered_columns(table, "item|system|option")
        twins = _numbered_columns(table, "sameas")
        if len(items) < 2:
            raise InputError(
                f"{table.name} needs a column for each item shown, named item1, item2 and so on. "
                f"Its columns are: {listed(table.columns)}."
            )
        rows: list[Row] = []
        for place, raw in grids.filled(table.rows):
            if len(rows) == limits.MAX_ROWS:
                raise InputError(f"{place}: a file can have {limits.MAX_ROWS:,} rows at most.")
            texts = list(map(_unguarded, raw))
            cells = list(map(_tidy, texts))
            shown: dict[int, Group] = {n: (cells[i],) for n, i in items.items() if cells[i]}
            for number in twins.keys() & shown.keys():
                shown[number] += tuple(filter(None, map(_tidy, texts[twins[number]].splitlines())))
            rows.append(Row(place, shown, **{field: cells[i] for field, i in at.items()}))
    header = plain(table.columns[at["best"]])
    return rows, next(kind for end, kind in _ENDINGS.items() if plain(f"best{end}") == header)


def answers_given_as(rows: Sequence[Row], stated: str | None) -> str:
    """Settle for the whole file whether best and worst are items or their positions."""
    misfits = {kind: _first_misfit(rows, kind) for kind in (ITEMS, POSITIONS)}
    fitting = [kind for kind, misfit in misfits.items() if misfit is None]
    if stated in fitting:
        return stated
    if stated or not fitting:
        kind = stated or max(misfits, key=lambda kind: misfits[kind] or 0)
        raise _refusal(rows[misfits[kind] or 0], kind)
    for row in rows if len(fitting) > 1 else ():
        for answer in (row.best, row.worst):
            if row.find(answer, ITEMS) != row.find(answer, POSITIONS):
                raise InputError(
                    f'{row.place}: "{answer}" could be an item or a position. '
                    "Say which with --answers items or --answers positions."
                )
    return fitting[0]


def _first_misfit(rows: Sequence[Row], kind: str) -> int | None:
    for index, row in enumerate(rows):
        if row.find(row.best, kind) is None or row.find(row.worst, kind) is None:
            return index
    return None


def _refusal(row: Row, kind: str) -> InputError:
    which = "best" if row.find(row.best, kind) is None else "worst"
    if not (answer := getattr(row, which)):
        return InputError(f"{row.place}: the {which} is empty. Fill it in, or remove the row.")
    known = [group[0] if kind == ITEMS else str(number) for number, group in row.shown.items()]
    return InputError(
        f'{row.place}: the {which}, "{answer[:60]}", is none of the row\'s {kind}: {listed(known)}.'
    )


def _answer_column(table: Table, answer: str) -> int:
    names = {plain(name) for name in _ANSWERS[answer]}
    found = [column for column in table.columns if _name(column) in names]
    if len(found) > 1:
        raise InputError(f"{table.name} has several columns for the {answer}: {listed(found)}.")
    return require_column(table, answer, _ANSWERS[answer])


def _numbered_columns(table: Table, stem: str) -> dict[int, int]:
    found: dict[int, int] = {}
    for index, column in enumerate(table.columns):
        if match := re.fullmatch(rf"(?:{stem})([0-9]{{1,3}})", _name(column)):
            if (number := int(match[1])) in found:
                both = listed([table.columns[found[number]], column])
                raise InputError(f"{table.name} has two columns for item {number}: {both}.")
            found[number] = index
    return found


def _unguarded(cell: str) -> str:
    """Without the apostrophe that an export puts before what looks like a formula."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


@lru_cache(maxsize=2**16)
def _tidy(cell: str) -> str:
    """Names that look the same are the same, however their spaces and accents are stored."""
    return " ".join(unicodedata.normalize("NFC", storable(cell)).split())


def _name(column: str) -> str:
    """Without the note by which the reader tells namesakes apart."""
    return plain(column.partition(" (column ")[0])
