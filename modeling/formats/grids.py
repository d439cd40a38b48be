"""Tables, and how to find one in a grid of cells that may have a title above it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from modeling.errors import InputError
from modeling.formats import limits
from modeling.formats.names import plain, storable

Row = tuple[str, list[str]]  # its place, as "reviews.csv, line 12", and its cells
HEADER_WITHIN = 50


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]  # all different
    rows: Iterator[Row]  # a cell for each column; empty rows are left out
    notes: Sequence[str] = ()


def as_text(value: object) -> str:
    """Return a cell as its owner sees it: a spreadsheet holds the id 7 as 7.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def known_names(cells: Sequence[str], expected: Collection[str]) -> int:
    return len({name for cell in cells if len(cell) < 100 and (name := plain(cell)) in expected})


def header_index(rows: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """Return the first row that has the most expected names, of those too wide for a title."""
    widths = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    usual = sorted(widths)[len(widths) // 2]
    known = [known_names(cells, expected) for cells in rows]
    wide = [index for index, width in enumerate(widths) if 2 * width > usual or known[index] > 1]
    return max(wide, key=known.__getitem__, default=0)


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def table_from_grid(name: str, grid: Iterable[Row], expected: Collection[str]) -> Table:
    rows = filled(grid)
    top = list(islice(rows, HEADER_WITHIN))
    if not top:
        return Table(name, [], iter(()))
    index = header_index([cells for _, cells in top], expected)
    place, header = top[index]
    check_width(place, len(header))
    body = _fitted(chain(top[index + 1 :], rows), len(header))
    notes = [f"{place} is the header. What stands above it was left out."] if index else []
    return Table(name, _distinct(header), body, notes)


def check_width(place: str, columns: int) -> None:
    if columns > limits.MAX_COLUMNS:
        raise InputError(f"{place}: there are more than {limits.MAX_COLUMNS:,} columns.")


def _distinct(header: Sequence[str]) -> list[str]:
    columns: list[str] = []
    for number, cell in enumerate(header, 1):
        name = storable(cell).strip() or f"column {number}"
        while name in columns:
            name = f"{name} (column {number})"
        columns.append(name)
    return columns


def _fitted(rows: Iterable[Row], width: int) -> Iterator[Row]:
    for place, cells in rows:
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{place}: this row has {len(cells)} cells and the header has {width}. "
                    "A text that holds the separator needs double quotes around it."
                )
            cells = cells[:width] + [""] * (width - len(cells))
        yield place, cells
