"""JSON, JSON Lines and Parquet, each read as a run of objects."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

from modeling.errors import InputError
from modeling.formats import delimited, limits
from modeling.formats.files import File

Placed = tuple[str, dict[str, Any]]

# Numbers stay text, so that a long id keeps every digit. pandas writes the id 7 as 7.0.
_DECODER = json.JSONDecoder(
    parse_int=str,
    parse_float=lambda number: number.removesuffix(".0"),
    parse_constant=lambda _: None,
    strict=False,
)


@dataclass(frozen=True)
class Objects:
    file: File
    first: dict[str, Any]  # tells which form the file has; empty if the file is
    all: Iterator[Placed]

    @classmethod
    def of(cls, file: File, placed: Iterator[Placed]) -> "Objects":
        top = list(islice(placed, 1))
        return cls(file, top[0][1] if top else {}, chain(top, placed))


def is_json(file: File, encoding: str) -> bool:
    if file.path.suffix in (".json", ".jsonl", ".ndjson"):
        return True
    with file.text(encoding) as text:
        return "".join(text.read(200).split()).startswith(('{"', "[{"))


def read_json(file: File, encoding: str) -> Objects:
    read = _json_lines if _is_json_lines(file, encoding) else _json_document
    return Objects.of(file, read(file, encoding))


def read_parquet(file: File) -> Objects:
    return Objects.of(file, _parquet_rows(file))


def each_object(place: str, values: Iterable[Any]) -> Iterator[Placed]:
    for number, value in enumerate(values, 1):
        yield checked(f"{place}, record {number}", value)


def checked(place: str, value: Any) -> Placed:
    if not isinstance(value, dict):
        raise InputError(f'{place}: expected an object with named fields, as {{"text": "..."}}.')
    return place, value


def _is_json_lines(file: File, encoding: str) -> bool:
    """Go by the content, since JSON Lines files are often named .json, and the other way round."""
    with file.text(encoding) as text:
        lines = iter(lambda: text.readline(limits.MAX_LINE_CHARACTERS), "")
        top = list(islice(filter(None, map(str.strip, lines)), 2))
    if len(top) < 2:
        return not top
    # Within one JSON value, an object can only start after one of these three characters.
    return top[0].startswith("{") and top[1].startswith("{") and top[0][-1] not in "[:,"


def _json_lines(file: File, encoding: str) -> Iterator[Placed]:
    with file.text(encoding) as text:
        for number, line in enumerate(delimited.lines(file.name, text), 1):
            if line := line.rstrip():
                yield checked(f"{file.name}, line {number}", _decode(file.name, line, number))


def _json_document(file: File, encoding: str) -> Iterator[Placed]:
    if file.size() > limits.MAX_WHOLE_BYTES:
        most = limits.in_units(limits.MAX_WHOLE_BYTES)
        raise InputError(f"{file.name} is one JSON value of more than {most}. Use JSON Lines.")
    with file.text(encoding) as text:
        value = _decode(file.name, text.read(), first_line=1)
    yield from (
        each_object(file.name, value) if isinstance(value, list) else [checked(file.name, value)]
    )


def _decode(name: str, text: str, first_line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"{name}, line {first_line + error.lineno - 1}, column {error.colno}"
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise InputError(f"{place}: this is not valid JSON ({cause}).") from None
    except RecursionError:
        raise too_deep(f"{name}, line {first_line}") from None


def too_deep(place: str) -> InputError:
    return InputError(f"{place}: values are nested more than {limits.MAX_JSON_DEPTH} deep.")


def _parquet_rows(file: File) -> Iterator[Placed]:
    import pyarrow as pa  # here, to keep it out of an idle web process
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(file.stream, buffer_size=2**20, pre_buffer=False)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        if sum(group.total_byte_size for group in groups) > limits.MAX_UNPACKED_BYTES:
            raise limits.too_much(file.name)
        # Few rows at a time: a long text that is stored once can stand in every row.
        numbers, size = count(1), 0
        for batch in parquet.iter_batches(batch_size=32, use_threads=False):
            size += batch.nbytes
            if size > limits.MAX_UNPACKED_BYTES:
                raise limits.too_much(file.name)
            for row in batch.to_pylist():
                yield f"{file.name}, row {next(numbers)}", row
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{file.name} cannot be read as Parquet: {error}") from None
