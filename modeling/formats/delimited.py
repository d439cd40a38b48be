"""CSV and TSV."""

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice
from typing import IO

from modeling.errors import InputError
from modeling.formats import grids, limits
from modeling.formats.files import File
from modeling.formats.grids import Row, Table

SEPARATORS = ",\t;|"
_SAMPLE_CHARACTERS = 2**18

csv.field_size_limit(limits.MAX_LINE_CHARACTERS)


def read(file: File, encoding: str, expected: Collection[str]) -> Table:
    with file.text(encoding) as text:
        sample = text.read(_SAMPLE_CHARACTERS)
    separator = max(SEPARATORS, key=lambda separator: _fit(sample, separator, expected))
    is_quoted = separator != "\t" or _quotes_pair_up(file, encoding)
    rows = _rows(file, encoding, separator, is_quoted)
    checked = _none_swallowed(rows) if separator == "\t" else rows
    return grids.table_from_grid(file.name, _not_cut_short(file, checked), expected)


def _none_swallowed(rows: Iterator[Row]) -> Iterator[Row]:
    """Two stray quotes in a TSV file pair up, and make one cell of the rows between them."""
    for place, cells in rows:
        parts = [part for part in re.split("[\r\n]", "\t".join(cells)) if part]
        if (
            len(parts) > 1
            and len(cells) > 1
            and all(p.count("\t") == len(cells) - 1 for p in parts)
        ):
            raise InputError(
                f"{place}: a quote opens here and runs over {len(parts)} lines that each look like "
                "a row. If they are rows, remove the quote. If they are one text, remove its tabs."
            )
        yield place, cells


def _not_cut_short(file: File, rows: Iterator[Row]) -> Iterator[Row]:
    width, before, place = 0, 0, ""
    for row in grids.filled(rows):
        before, width, place = width, len(row[1]), row[0]
        yield row
    file.stream.seek(max(0, file.size() - 4))
    if width < before and not file.stream.read().rstrip(b"\0 ").endswith((b"\n", b"\r")):
        raise InputError(
            f"{place}: the file seems cut short. Its last row has no line end, and only {width} of "
            f"{before} cells. Get the whole file or, if this is all of it, end the line."
        )


def lines(name: str, text: IO[str], most: int = 0) -> Iterator[str]:
    most = most or limits.MAX_LINE_CHARACTERS
    for number, line in enumerate(iter(lambda: text.readline(most), ""), 1):
        if len(line) == most:
            raise InputError(f"{name}, line {number}: a line can have {most:,} characters at most.")
        yield line


def _fit(sample: str, separator: str, expected: Collection[str]) -> tuple[int, bool, float, int]:
    """Rate a separator by the header that it finds, and by how many rows are as wide."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    rows = list(islice((row for row in reader if any(map(str.strip, row))), grids.HEADER_WITHIN))
    if not rows:
        return 0, False, 0, 0
    rows = rows[grids.header_index(rows, expected) :]
    width = len(rows[0])
    alike = sum(len(row) == width for row in rows) / len(rows)
    return grids.known_names(rows[0], expected), width > 1 and alike > 0.5, alike, width


def _quotes_pair_up(file: File, encoding: str) -> bool:
    """Spreadsheets quote the cells of a TSV file. Databases do not: there a quote is just text."""
    try:
        deque(_rows(file, encoding, "\t", is_quoted=True), maxlen=0)
    except InputError:
        return False
    return True


def _rows(file: File, encoding: str, separator: str, is_quoted: bool) -> Iterator[Row]:
    with file.text(encoding) as text:
        reader = csv.reader(
            lines(file.name, text),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,  # or one stray quote would swallow the rows after it
        )
        start = 1
        try:
            for cells in reader:
                yield f"{file.name}, line {start}", cells
                start = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{file.name}, line {start}: a quoted cell does not end where it should ({error}). "
                'Close its quote, and write a quote inside it as "".'
            ) from None
