"""Everything that an import's files hold, whichever form each has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, Protocol

from modeling.errors import InputError
from modeling.formats import (
    amazon,
    archives,
    cocotrip,
    columns,
    coqasum,
    release,
    reviews,
    tables,
    tripadvisor,
)
from modeling.formats.files import File
from modeling.formats.grids import Table
from modeling.formats.kinds import REVIEWS, Kind
from modeling.formats.names import listed
from modeling.formats.objects import Objects
from modeling.formats.records import Mapped, Note, Record

# Corrections to the guessed columns: by layout, or under EVERY_TABLE. None leaves a layout out.
Choices = Mapping[str, Mapping[str, Sequence[str]] | None]
EVERY_TABLE = "*"
SAMPLE_ROWS = 1_000


class Form(Protocol):
    """A module that reads one published form. A file that matches none is read as a table."""

    KIND: Kind

    def matches(self, first: dict[str, Any]) -> bool: ...

    def read(self, objects: Objects) -> Iterator[Record]: ...


FORMS: dict[str, Form] = {
    "TripAdvisor hotels": tripadvisor,
    "CoCoTrip pairs": cocotrip,
    "Amazon QA": amazon,
    "CoQASum products": coqasum,
    "CoQASum's release": release,
}
# Files that lie beside a dataset, known by their keys.
_COMPANIONS = {
    "training examples made from a dataset": {"src", "tgt"},
    "a model's outputs": {"prediction", "reference"},
    "a model's summaries": {"pred", "ref"},
    "QA pairs with their rewrites": {"question", "answer", "rewrite"},
    "a description of a dataset": {"@context"},
}


def contents(
    files: Iterable[File | Note], kind: Kind | None = None, expected: Iterable[str] = ()
) -> Iterator[Note | Table | tuple[str, Iterator[Record]]]:
    """Yield each file as a table, or as the name of its form and its records.

    With a `kind`, a form of the other kind is refused.
    """
    names = [*columns.KNOWN_NAMES, *expected]
    for file in archives.unpack(files):
        if isinstance(file, Note):
            yield file
            continue
        parsed = tables.parse(file, names)
        if isinstance(parsed, Objects) and (known := _known_form(parsed, kind)):
            yield known
        elif (table := tables.as_table(parsed)).columns:
            yield from map(Note, table.notes)
            yield table
        else:
            yield Note(f"{file.name} is empty.")


def _known_form(objects: Objects, kind: Kind | None) -> Note | tuple[str, Iterator[Record]] | None:
    for name, form in FORMS.items():
        if form.matches(objects.first):
            if kind and form.KIND is not kind:
                raise InputError(
                    f"{objects.file.name} ({name}) holds {form.KIND.where_it_belongs}. "
                    f"This project's workflow is {kind.workflow}."
                )
            return name, form.read(objects)
    for holds, keys in _COMPANIONS.items():
        if keys <= cocotrip.first_record(objects.first).keys():
            return Note(f"{objects.file.name} was left out: it holds {holds}.")
    if objects.first and all(value == [] for value in objects.first.values()):
        return Note(f"{objects.file.name} is empty.")
    return None


def read_corpus(
    files: Iterable[File | Note], choices: Choices | None = None, kind: Kind = REVIEWS
) -> Iterator[Record]:
    choices = choices or {}
    typed = [name for names in (choices.get(EVERY_TABLE) or {}).values() for name in names]
    has_table = False
    for found in contents(files, kind, typed):
        if isinstance(found, Note):
            yield found
        elif isinstance(found, Table):
            has_table = True
            yield from _table_records(found, choices, kind)
        else:
            yield from found[1]
    if typed and not has_table:
        raise InputError("--map chooses the columns of tables, and no table is among these files.")


def _table_records(table: Table, choices: Choices, kind: Kind) -> Iterator[Record]:
    layout = columns.layout_of(table.columns)
    chosen = choices.get(layout, choices.get(EVERY_TABLE, {}))
    if chosen is None:
        yield Note(f"{table.name} was left out, as you chose.")
        return
    top = list(islice(table.rows, SAMPLE_ROWS))
    chosen = columns.resolve(kind, table.name, table.columns, chosen)
    mapping = columns.column_map(kind, table.columns, [cells for _, cells in top], chosen)
    if missing := columns.missing_fields(kind, mapping):
        options = " ".join(f"--map {field}=COLUMN" for field in missing)
        sentences = [
            f"{table.name}: cannot tell which column holds the {' and the '.join(missing)}.",
            columns.mistaken_kind(kind, table.columns),
            f"Its columns are: {listed(table.columns)}. Choose in the preview, or with {options}.",
        ]
        raise InputError(" ".join(filter(None, sentences)))
    yield Mapped(table.name, layout, {field: mapping[field] for field in kind.fields})
    yield from reviews.read(table.columns, chain(top, table.rows), mapping)
