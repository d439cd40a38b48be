"""A table of sentences, read from a file and written back with an `aspect` column."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO

from modeling.aspects.definitions import tidy
from modeling.aspects.labels import SENTENCE_COLUMNS
from modeling.errors import InputError
from modeling.formats import limits
from modeling.formats.names import find_column, storable
from modeling.formats.tables import open_table, require_column
from modeling.spreadsheets import as_text


@dataclass(frozen=True)
class SentenceTable:
    columns: list[str]
    rows: list[list[str]]
    sentence_column: int

    @property
    def sentences(self) -> list[str]:
        """The distinct sentences. An empty cell holds none."""
        return [text for text in dict.fromkeys(map(self._sentence, self.rows)) if text]

    def aspects(self, aspect_of: dict[str, str]) -> list[str]:
        return [aspect_of.get(self._sentence(row), "") for row in self.rows]

    def write(self, file: IO[str], aspects: Sequence[str]) -> None:
        writer = csv.writer(file)
        writer.writerow(map(as_text, [*self._kept_columns(), "aspect"]))
        for row, aspect in zip(self.rows, aspects, strict=True):
            writer.writerow(map(as_text, [*row, aspect]))

    def _sentence(self, row: Sequence[str]) -> str:
        return tidy(row[self.sentence_column])

    def _kept_columns(self) -> list[str]:
        """Rename an aspect column that the file came with, so that its labels are not lost."""
        taken = find_column(self.columns, ["aspect"])
        name = "original_aspect"
        while name in self.columns:
            name = f"original_{name}"
        return [name if column == taken else column for column in self.columns]


def read_sentences(name: str, stream: IO[bytes]) -> SentenceTable:
    with open_table(name, stream, SENTENCE_COLUMNS) as table:
        sentence_column = require_column(table, "sentence", SENTENCE_COLUMNS)
        rows: list[list[str]] = []
        for place, cells in table.rows:
            if len(rows) == limits.MAX_ROWS:
                raise InputError(f"{place}: a file can have {limits.MAX_ROWS:,} rows at most.")
            rows.append([storable(cell) for cell in cells])
    return SentenceTable(table.columns, rows, sentence_column)
