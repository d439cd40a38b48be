"""Files of a system's outputs, from anywhere."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from modeling.errors import InputError
from modeling.examples import PAIR_PARTS, Example, Source
from modeling.formats import archives, delimited, fields, grids, limits, objects, tables
from modeling.formats.files import SUFFIXES, File
from modeling.formats.names import find_column, listed, plain, storable
from modeling.formats.objects import Placed
from modeling.formats.records import Note
from modeling.parts import parts_of

_NAMES = {
    "text": (
        *("pred", "prediction", "predictions", "predicted_summary", "output", "hypothesis", "hyp"),
        *("candidate", "generated", "generated_summary", "generated_text", "summary"),
    ),
    "id": ("id", "asin", "example_id", "product_id", "pair_id"),
    "part": ("part",),
    "split": ("split",),
    "category": ("category",),
    "system": ("system", "model"),
}
_REFERENCE = re.compile(r"((ref|reference|target|tgt|gold)s?(summary|summaries)?|summary)\d*")
_EXPECTED = [*(name for names in _NAMES.values() for name in names), "ref", "reference"]
_PARTS = {"": "", "summary": "", "entitya": "a", "entityb": "b", **{p: p for p in PAIR_PARTS}}
_LIST_IN_A_CELL = re.compile(r"""\[\s*(["'].*["']\s*)?\]""", re.DOTALL)


@dataclass(frozen=True, slots=True)
class OutputRow:
    """One summary, with whatever its file says about where it belongs."""

    file: str
    place: str
    text: str
    references: tuple[str, ...] = ()
    id: str = ""
    part: str = ""  # only for a pair
    split: str = ""
    category: str = ""
    system: str = ""  # where one file holds several
    passed_over: str = ""  # the place of a second listing with another text


def read_outputs(files: Iterable[File | Note]) -> list[OutputRow]:
    """Return the summaries in these files, in their order. `files.open_paths` opens paths."""
    rows: list[OutputRow] = []
    for file in archives.unpack(files):
        if isinstance(file, File):
            before = len(rows)
            for row in _lines(file) if _is_one_a_line(file) else _records(file):
                rows.append(row)
                if len(rows) > limits.MAX_ROWS:
                    raise InputError(f"{row.place}: there are over {limits.MAX_ROWS:,} outputs.")
            if len(rows) == before:
                raise InputError(f"{file.name} holds no outputs: it is empty.")
    if not rows:
        raise InputError("There is no file of outputs here.")
    return rows


def _is_one_a_line(file: File) -> bool:
    """Plain text is, unless it opens with a header, as a spreadsheet's .txt does."""
    if file.path.suffix in SUFFIXES or not tables.is_text(file):
        return False
    encoding = file.encoding()
    with file.text(encoding) as text:
        cells = re.split(f"[{delimited.SEPARATORS}]", text.readline(1000))
    has_header = find_column(cells, _NAMES["text"]) and all(len(c.split()) < 4 for c in cells)
    return not has_header and not objects.is_json(file, encoding)


def _lines(file: File) -> Iterator[OutputRow]:
    """An empty line is an empty output, which keeps the lines after it in their places."""
    with file.text(file.encoding()) as text:
        lines = [line.strip() for line in delimited.lines(file.name, text)]
    while lines and not lines[-1]:
        lines.pop()
    for number, line in enumerate(lines, 1):
        place = f"{file.name}, line {number}"
        yield OutputRow(file.name, place, fields.text(place, {"a summary": line}, "a summary"))


def _records(file: File) -> Iterator[OutputRow]:
    parsed = tables.parse(file, _EXPECTED)
    records: Iterable[Placed]
    if isinstance(parsed, tables.Table):
        records = (
            (place, dict(zip(parsed.columns, cells, strict=True)))
            for place, cells in grids.filled(parsed.rows)
        )
    elif any(fields.split_named(k) and isinstance(v, list) for k, v in parsed.first.items()):
        yield from _by_split(file.name, parsed.first)
        return
    else:
        records = parsed.all
    yield from (_row(file.name, place, record) for place, record in records)


class _Keys(NamedTuple):
    by_field: dict[str, str]
    references: list[str]


@lru_cache(maxsize=64)
def _keys(names: tuple[str, ...]) -> _Keys:
    found = {field: key for field, own in _NAMES.items() if (key := find_column(names, own))}
    others = [name for name in names if name != found.get("text")]
    references = [name for name in others if _REFERENCE.fullmatch(plain(name))]
    # "summary" is the reference only where nothing else claims to be.
    named = [name for name in references if not plain(name).startswith("summary")]
    return _Keys(found, named or references)


def _row(file: str, place: str, record: dict[str, Any]) -> OutputRow:
    keys = _keys(tuple(record))
    if "text" not in keys.by_field:
        raise InputError(
            f"{place}: there is no field for the system's summary. Give it any of these names: "
            f"{listed(_NAMES['text'])}. The fields here: {listed([storable(k) for k in record])}."
        )

    def label(field: str) -> str:
        return fields.label(place, record, keys.by_field.get(field, "\0")).strip()

    if plain(label("part")) not in _PARTS:
        raise InputError(f"{place}: the part {label('part')!r} is not a, b or common.")
    return OutputRow(
        file,
        place,
        fields.text(place, record, keys.by_field["text"]).strip(),
        tuple(text for key in keys.references for text in _references(place, key, record[key])),
        id=label("id"),
        part=_PARTS[plain(label("part"))],
        split=fields.split_called(place, label("split")),
        category=label("category"),
        system=label("system"),
    )


def _references(place: str, key: str, value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and _LIST_IN_A_CELL.fullmatch(value.strip()):
        value = _as_list(value.strip())
    return fields.summaries(place, {key: [] if value is None else value}, key)


def _as_list(cell: str) -> Any:
    """A list reaches a table as JSON or, from pandas, as Python prints it."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(cell)
    return cell


def _by_split(file: str, splits: dict[str, Any]) -> Iterator[OutputRow]:
    for name, records in splits.items():
        if not isinstance(records, list):
            continue
        split = fields.split_called(file, name)
        placed = list(objects.each_object(f"{file}, {storable(name)}", records))
        rows = [replace(_row(file, place, record), split=split) for place, record in placed]
        is_cocosum = all("prediction" in map(plain, record) for _, record in placed)
        if is_cocosum and not any(row.id or row.part for row in rows):
            yield from _two_a_pair(rows)
        else:
            yield from rows


def _two_a_pair(rows: Sequence[OutputRow]) -> Iterator[OutputRow]:
    """CoCoSum writes A then B, or the common summary twice. The references tell which."""
    twos = list(zip(rows[::2], rows[1::2], strict=False))
    twice = [
        one.references == two.references if one.references else one.text == two.text
        for one, two in twos
    ]
    if any(twice) and not all(twice):
        raise InputError(
            f"{twos[twice.index(not twice[0])][0].place}: CoCoSum's format lists each common "
            "summary twice, or else a pair's two contrastive ones, and here that pattern breaks. "
            "An entry is missing or extra."
        )
    if len(rows) % 2:
        raise InputError(
            f"{rows[-1].place}: CoCoSum's format has two entries a pair, and this split has "
            f"{len(rows):,}. An entry is missing or extra."
        )
    for (one, two), is_common in zip(twos, twice, strict=True):
        if is_common:
            yield replace(one, part="common", passed_over=two.place * (one.text != two.text))
        else:
            yield from (replace(one, part="a"), replace(two, part="b"))


def as_dataset(rows: Sequence[OutputRow]) -> tuple[list[Example], list[dict[str, str]]]:
    """Return the examples that one system's rows describe, and its summaries of each, by part.

    Sources have no passages. A part that no row gives has no summary and no references.
    """
    _check_scorable(rows)
    examples, summaries = [], []
    for number, group in enumerate(_by_example(rows), 1):
        first = next(iter(group.values()))
        sources = tuple(Source(id, id, first.category, ()) for id in _entity_ids(first, number))
        references = {
            part.key: group[part.key].references if part.key in group else ()
            for part in parts_of(sources)
        }
        examples.append(Example(sources, references, first.split))
        summaries.append({part: row.text for part, row in group.items()})
    return examples, summaries


def _check_scorable(rows: Sequence[OutputRow]) -> None:
    files: dict[tuple[str, ...], OutputRow] = {}
    for row in rows:
        if not row.references:
            raise InputError(
                f"{row.place}: this output has no reference to be scored against. Add a field "
                '"ref", or upload the file to a dataset version that has the references.'
            )
        if bool(row.part) != bool(rows[0].part):
            raise InputError(
                f"{row.place}: of this output and the one at {rows[0].place}, only one is of a "
                "pair. Give every output of a pair its part: a, b or common."
            )
        earlier = files.setdefault(row.references, row)
        if row.system != rows[0].system or (earlier.file != row.file and not row.id):
            other = rows[0] if row.system != rows[0].system else earlier
            raise InputError(
                f"{row.place}: this seems to be another system's output than the one at "
                f"{other.place}. Give one system at a time."
            )


def _by_example(rows: Iterable[OutputRow]) -> list[dict[str, OutputRow]]:
    """With no ids, a split's nth summary of one part goes with its nth of another."""
    groups: dict[object, dict[str, OutputRow]] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for row in rows:
        seen[row.split, row.part] += not row.id
        group = groups.setdefault(row.id or (row.split, seen[row.split, row.part]), {})
        if (earlier := group.setdefault(row.part or "summary", row)) is not row:
            raise InputError(f"{row.place}: {row.id} already has an output, at {earlier.place}.")
    for split, part in seen:
        if uneven := [p for s, p in seen if s == split and seen[s, p] != seen[split, part]]:
            raise InputError(
                f"With no ids, a pair's summaries go together by their order. But there are "
                f"{seen[split, part]:,} for the part {part} and {seen[split, uneven[0]]:,} for "
                f"{uneven[0]}{f' in {split}' if split else ''}."
            )
    return list(groups.values())


def _entity_ids(row: OutputRow, number: int) -> tuple[str, ...]:
    if not row.part:
        return (row.id or f"product-{number}",)
    a, bar, b = row.id.partition("|")
    stem = row.id or f"pair-{number}"
    return (a, b) if bar else (f"{stem}-a", f"{stem}-b")
