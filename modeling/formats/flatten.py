"""Objects as a table: nested fields become columns, and a nested list of reviews becomes rows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from modeling.formats import grids, limits
from modeling.formats.grids import Table
from modeling.formats.names import plain, storable
from modeling.formats.objects import Objects, Placed, too_deep

COLUMNS_WITHIN = 1_000
_ROW_LISTS = {"reviews", "data", "records", "rows", "items", "results", "sentences", "pairs"}


def table_from_objects(objects: Objects) -> Table:
    flat = (row for place, fields in objects.all for row in _rows(place, fields))
    top = list(islice(flat, COLUMNS_WITHIN))
    keys = list(dict.fromkeys(key for _, fields in top for key in fields))
    grids.check_width(objects.file.name, len(keys))
    rows = ((place, [fields.get(key, "") for key in keys]) for place, fields in chain(top, flat))
    return Table(objects.file.name, [storable(key) for key in keys], rows)


def _rows(place: str, fields: dict[str, Any], depth: int = 0) -> Iterable[Placed]:
    cells: dict[str, str] = {}
    lists: dict[str, list[Any]] = {}
    _flatten(place, fields, "", cells, lists, depth)
    for key, values in lists.items():
        name = plain(key.rpartition(".")[2])
        if name == "reviews" or (name in _ROW_LISTS and values and isinstance(values[0], dict)):
            return _nested_rows(place, cells, key, values, depth)
    for key, values in lists.items():
        cells[key] = "\n\n".join(grids.as_text(v) for v in values if not isinstance(v, dict | list))
    return [(place, cells)]


def _nested_rows(
    place: str, outer: dict[str, str], key: str, values: list[Any], depth: int
) -> Iterator[Placed]:
    for number, value in enumerate(values, 1):
        fields = value if isinstance(value, dict) else {"text": value}
        for inner_place, inner in _rows(f"{place}, {storable(key)} {number}", fields, depth + 1):
            renamed = {f"{key}.{name}" if name in outer else name: v for name, v in inner.items()}
            yield inner_place, outer | renamed


def _flatten(
    place: str,
    fields: dict[str, Any],
    prefix: str,
    cells: dict[str, str],
    lists: dict[str, list[Any]],
    depth: int,
) -> None:
    if depth > limits.MAX_JSON_DEPTH:
        raise too_deep(place)
    for key, value in fields.items():
        if isinstance(value, str):
            cells[prefix + key] = value
        elif isinstance(value, dict):
            _flatten(place, value, f"{prefix}{key}.", cells, lists, depth + 1)
        elif isinstance(value, list):
            lists[prefix + key] = value
        else:
            cells[prefix + key] = grids.as_text(value)
