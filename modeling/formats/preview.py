"""A look at the start of an import, kept as JSON so that columns can be tried without the files."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from modeling.errors import InputError
from modeling.formats import columns, reviews
from modeling.formats.columns import ColumnMap
from modeling.formats.corpus import SAMPLE_ROWS, Choices, contents
from modeling.formats.files import File
from modeling.formats.grids import Row, Table
from modeling.formats.kinds import Kind
from modeling.formats.names import storable
from modeling.formats.records import Finished, Note, Record, Release, Review, Skipped

MAX_FILES = 200
MAX_RECORDS = 20_000
RECORDS_A_FILE = 5_000  # so that one big file does not hide those after it
MAX_LAYOUTS = 20
KEPT_CELLS = 4_000
KEPT_CHARACTERS = 600
SHOWN = 3

Json = dict[str, Any]


@dataclass(frozen=True)
class Layout:
    """Tables with the same columns, and what a mapping makes of their first rows."""

    key: str
    name: str
    files: int
    columns: list[str]
    mapping: ColumnMap
    is_left_out: bool
    missing: list[str]
    mistaken_kind: str
    rows: list[Row]
    reviews: list[Review]
    skipped: list[tuple[str, int]]

    @property
    def entities(self) -> int:
        return len({review.subject.id for review in self.reviews})

    @property
    def shown(self) -> list[Review]:
        """A few reviews from all over the sample."""
        return self.reviews[:: max(1, len(self.reviews) // SHOWN)][:SHOWN]


def look(files: Iterable[File], kind: Kind) -> Json:
    seen: Json = {"tables": [], "forms": [], "notes": [], "is_partial": False}
    records = 0
    for number, found in enumerate(contents(files, kind)):
        if isinstance(found, Note):
            seen["notes"].append(found.text)
        elif isinstance(found, Table):
            _look_at_table(seen["tables"], found, kind)
        else:
            name, rest = found
            count = _look_at_form(seen["forms"], name, islice(rest, RECORDS_A_FILE))
            seen["is_partial"] |= count == RECORDS_A_FILE
            records += count
        has_enough = number >= MAX_FILES and (seen["tables"] or seen["forms"])
        if has_enough or records >= MAX_RECORDS or len(seen["tables"]) >= MAX_LAYOUTS:
            seen["is_partial"] = True
            break
    del seen["notes"][MAX_LAYOUTS:]
    if not seen["tables"] and not seen["forms"]:
        raise InputError(" ".join(["There is nothing to import.", *seen["notes"][:3]]))
    return seen


def _look_at_table(tables: list[Json], table: Table, kind: Kind) -> None:
    key = columns.layout_of(table.columns)
    if alike := next((other for other in tables if other["key"] == key), None):
        alike["files"] += 1
        return
    top = list(islice(table.rows, SAMPLE_ROWS))
    guess = columns.column_map(kind, table.columns, [cells for _, cells in top], {})
    rows = [
        [place, [storable(cell[:KEPT_CHARACTERS]) for cell in cells]]
        for place, cells in top[: min(200, KEPT_CELLS // len(table.columns))]
    ]
    about = {"key": key, "name": table.name, "files": 1, "columns": table.columns}
    tables.append(about | {"guess": guess, "rows": rows})


def _look_at_form(forms: list[Json], name: str, records: Iterator[Record]) -> int:
    form = next((form for form in forms if form["name"] == name), None)
    if form is None:
        form = {
            "name": name,
            "files": 0,
            "documents": 0,
            "items": 0,
            "released": 0,
            "splits": {},
            "skipped": 0,
            "shown": [],
        }
        forms.append(form)
    found = list(_without_copies(records))
    form["files"] += 1
    for kind, key in [(Review, "documents"), (Finished, "items"), (Skipped, "skipped")]:
        form[key] += sum(isinstance(record, kind) for record in found)
    splits = Counter(r.example.split or "none" for r in found if isinstance(r, Finished))
    form["splits"] = dict(splits + Counter(form["splits"]))
    form["released"] += sum(len(r.summaries) for r in found if isinstance(r, Release))
    # Records of different entities show more than several of the first.
    for shown in filter(None, map(_shown, found)):
        if len(form["shown"]) == SHOWN:
            break
        if all(shown["name"] != other["name"] for other in form["shown"]):
            form["shown"].append(shown)
    return len(found)


def _shown(record: Record) -> Json | None:
    if isinstance(record, Review):
        passage = record.as_passage()
        return {
            "name": record.subject.name or record.subject.id,
            "group": record.subject.region,
            "question": passage.question[:KEPT_CHARACTERS],
            "text": passage.text[:KEPT_CHARACTERS],
        }
    if isinstance(record, Finished):
        example = record.example
        name = " vs ".join(source.name or source.id for source in example.sources)
        text = next((texts[0] for texts in example.references.values() if texts), "")
        return {"name": name, "group": example.split, "text": text[:KEPT_CHARACTERS]}
    return None


def layouts(seen: Json | None, choices: Choices, kind: Kind) -> list[Layout]:
    return [_layout(table, choices, kind) for table in (seen or {}).get("tables", [])]


def _without_copies(records: Iterable[Record]) -> Iterator[Record]:
    seen = set()
    for record in records:
        if isinstance(record, Review):
            identity = (record.subject.id, record.as_passage())
            yield Skipped(record.place, reviews.COPY) if identity in seen else record
            seen.add(identity)
        else:
            yield record


def _layout(table: Json, choices: Choices, kind: Kind) -> Layout:
    chosen = choices.get(table["key"], {})
    mapping = table["guess"] | dict(chosen or {})
    missing = [] if chosen is None else columns.missing_fields(kind, mapping)
    can_read = chosen is not None and not missing
    found = reviews.read(table["columns"], table["rows"], mapping) if can_read else ()
    records = list(_without_copies(found))
    return Layout(
        key=table["key"],
        name=table["name"],
        files=table["files"],
        columns=table["columns"],
        mapping=mapping,
        is_left_out=chosen is None,
        missing=missing,
        mistaken_kind=columns.mistaken_kind(kind, table["columns"]) if missing else "",
        rows=table["rows"],
        reviews=[record for record in records if isinstance(record, Review)],
        skipped=Counter(r.reason for r in records if isinstance(r, Skipped)).most_common(),
    )
