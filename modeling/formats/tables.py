"""Any supported file as a table of text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO

from modeling.errors import InputError
from modeling.formats import archives, delimited, grids, literals, objects, workbooks
from modeling.formats.files import File
from modeling.formats.flatten import table_from_objects
from modeling.formats.grids import Table
from modeling.formats.names import find_column, listed, plain, storable
from modeling.formats.objects import Objects

__all__ = ["Table", "as_table", "open_table", "parse", "read_columns", "require_column"]

_OTHER_FORMATS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"7z\xbc\xaf", b"Rar!", b"SQLite format")


def parse(file: File, expected: Iterable[str] = ()) -> Table | Objects:
    """Open a file by its content. `expected` column names help to find a table's header."""
    names = {plain(name) for name in expected}
    head = file.head()
    if head.startswith(b"PAR1"):
        return objects.read_parquet(file)
    if archives.is_workbook(file):
        return workbooks.read(file, names)
    if head.startswith(_OTHER_FORMATS):
        raise InputError(
            f"{file.name} is not CSV, TSV, xlsx, JSON, JSON Lines or Parquet, "
            "nor a zip or tar archive of them."
        )
    encoding = file.encoding()
    if literals.is_literals(file, encoding):
        return literals.read(file, encoding)
    if objects.is_json(file, encoding):
        return objects.read_json(file, encoding)
    return delimited.read(file, encoding, names)


def is_text(file: File) -> bool:
    return not (file.head().startswith((b"PAR1", *_OTHER_FORMATS)) or archives.is_workbook(file))


def as_table(parsed: Table | Objects) -> Table:
    return parsed if isinstance(parsed, Table) else table_from_objects(parsed)


@contextmanager
def open_table(name: str, stream: IO[bytes], expected: Iterable[str] = ()) -> Iterator[Table]:
    """Open the one table in a file, which may be compressed or in an archive."""
    files = (file for file in archives.unpack([File(name, stream)]) if isinstance(file, File))
    file = next(files, None)
    if file is None or not (table := as_table(parse(file, expected))).columns:
        raise InputError(f"{name} holds no table: it is empty.")
    yield table
    if other := next(files, None):
        raise InputError(f"{name} holds both {file.name} and {other.name}. Give one of them.")


def require_column(table: Table, field: str, accepted: Sequence[str]) -> int:
    """Return the position of the column that has one of the accepted names."""
    column = find_column(table.columns, accepted)
    if column is None:
        wanted = field if len(field) > 1 else accepted[0]  # "the a" would say nothing
        raise InputError(
            f"{table.name} has no column for the {wanted}. Give one column any of these names: "
            f"{listed(accepted)}. Its columns are: {listed(table.columns)}."
        )
    return table.columns.index(column)


def read_columns(
    name: str, stream: IO[bytes], wanted: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row's place and its trimmed text by field. `wanted` gives each field's names."""
    with open_table(name, stream, [n for names in wanted.values() for n in names]) as table:
        at = {field: require_column(table, field, names) for field, names in wanted.items()}
        for place, cells in grids.filled(table.rows):
            yield place, {field: storable(cells[index]).strip() for field, index in at.items()}
