"""CSV and TSV."""

import csv
import io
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
    return grids.table_from_grid(file.name, _rows(file, encoding, separator, is_quoted), expected)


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
