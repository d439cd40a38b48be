"""Objects as a table: nested fields become columns, and nested reviews or answers become rows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from modeling.formats import grids, limits
from modeling.formats.grids import Table
from modeling.formats.names import plain, storable
from modeling.formats.objects import Objects, Placed, too_deep

COLUMNS_WITHIN = 1_000
# Lists whose texts are rows too, each with the column that such a text goes in.
_TEXT_LISTS = {"reviews": "text", "answers": "answer"}
_ROW_LISTS = {
    *("data", "records", "rows", "items", "results", "sentences", "pairs"),
    *("products", "questions", "qa", "qas", "qapairs", *_TEXT_LISTS),
}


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
    names = {plain(key.rpartition(".")[2]): key for key in reversed(lists)}
    # A hotel's other lists, such as its owner's answers, must not take the place of the reviews.
    for name in ["reviews"] if "reviews" in names else reversed(names):
        values = lists[names[name]]
        has_rows = values and (name in _TEXT_LISTS or isinstance(values[0], dict))
        if name == "reviews" or (name in _ROW_LISTS and has_rows):
            return _nested_rows(
                place, cells, names[name], values, depth, _TEXT_LISTS.get(name, "text")
            )
    for key, values in lists.items():
        cells[key] = "\n\n".join(grids.as_text(v) for v in values if not isinstance(v, dict | list))
    return [(place, cells)]


def _nested_rows(
    place: str, outer: dict[str, str], key: str, values: list[Any], depth: int, column: str
) -> Iterator[Placed]:
    for number, value in enumerate(values, 1):
        fields = value if isinstance(value, dict) else {column: value}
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
    for name, value in fields.items():
        key = f"{prefix}{name}"  # A Python literal's keys need not be texts.
        if isinstance(value, str):
            cells[key] = value
        elif isinstance(value, dict):
            _flatten(place, value, f"{key}.", cells, lists, depth + 1)
        elif isinstance(value, list):
            lists[key] = value
        else:
            cells[key] = grids.as_text(value)
