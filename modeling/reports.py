"""A table of results, written as CSV, Markdown or LaTeX. All of its text is plain text."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from modeling import latex, markdown
from modeling.spreadsheets import as_text


class Head(NamedTuple):
    title: str
    group: str = ""  # spans neighbouring columns that share it
    digits: int = 2
    signature: str = ""  # how the column was computed

    def __str__(self) -> str:
        return f"{self.group} {self.title}".strip()


class Cell(NamedTuple):
    value: float | str | None = None
    interval: Sequence[float] | None = None
    marks: str = ""  # such as "†", which a note explains
    is_bold: bool = False


class Row(NamedTuple):
    name: str
    cells: Sequence[Cell]
    is_apart: bool = False  # under a rule, as the human upper bound is


@dataclass(frozen=True)
class Table:
    corner: str  # heads the rows' names
    heads: Sequence[Head]
    rows: Sequence[Row]
    caption: str = ""
    notes: Sequence[str] = ()

    def to_csv(self) -> str:
        """One rectangle of unrounded values, so with no caption or notes."""
        columns = [[self.corner, *(row.name for row in self.rows)], *self._csv_columns()]
        file = io.StringIO()
        csv.writer(file).writerows(
            [as_text(cell) if isinstance(cell, str) else cell for cell in line]
            for line in zip(*columns, strict=True)
        )
        return file.getvalue()

    def to_markdown(self) -> str:
        escape = markdown.escape
        head = [escape(str(head)) for head in [self.corner, *self.heads]]
        rows = [
            [escape(row.name), *map(_markdown_cell, row.cells, self.heads)] for row in self.rows
        ]
        caption = [f"**{escape(self.caption)}**"] if self.caption else []
        return "\n\n".join([*caption, markdown.grid(head, rows), *self._notes(escape)]) + "\n"

    def to_latex(self) -> str:
        """A float that needs booktabs and graphicx, and shrinks to fit the line if it must."""
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}",
            r"\begin{table*}[t]",
            r"\centering",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'c' * len(self.heads)}}}",
            r"\toprule",
            *self._latex_groups(),
            _latex_line([latex.escape(t) for t in [self.corner, *(h.title for h in self.heads)]]),
            *self._latex_rows(),
            r"\bottomrule",
            r"\end{tabular}}",
            *([rf"\caption{{{latex.escape(self.caption)}}}"] if self.caption else []),
            *(rf"\par{{\footnotesize\raggedright {n}\par}}" for n in self._notes(latex.escape)),
            r"\end{table*}",
        ]
        return "\n".join(lines) + "\n"

    def signatures(self) -> list[tuple[str, str]]:
        """Each distinct signature, after the names of the columns that have it."""
        named: dict[str, list[str]] = {}
        for head in self.heads:
            if head.signature:
                named.setdefault(head.signature, []).append(str(head))
        return [(", ".join(names), signature) for signature, names in named.items()]

    def _notes(self, escape: Callable[[str], str]) -> list[str]:
        signed = [f"{names}: {signature}" for names, signature in self.signatures()]
        return [escape(note) for note in [*self.notes, *signed]]

    def _csv_columns(self) -> Iterator[list[float | str | None]]:
        for place, head in enumerate(self.heads):
            cells = [row.cells[place] for row in self.rows]
            yield [str(head), *(cell.value for cell in cells)]
            if any(cell.interval for cell in cells):
                for end, name in enumerate(["low", "high"]):
                    yield [
                        f"{head} {name}",
                        *(c.interval[end] if c.interval else None for c in cells),
                    ]
            if any(cell.marks for cell in cells):
                yield [f"{head} marks", *(cell.marks for cell in cells)]
            if head.signature:
                yield [f"{head} signature", *[head.signature] * len(cells)]

    def _latex_groups(self) -> Iterator[str]:
        spans, rules, first = [""], [], 2
        for group, heads in groupby(self.heads, lambda head: head.group):
            width = len(list(heads))
            spans.append(rf"\multicolumn{{{width}}}{{c}}{{{latex.escape(group)}}}")
            if group:
                rules.append(rf"\cmidrule(lr){{{first}-{first + width - 1}}}")
            first += width
        if rules:
            yield from [_latex_line(spans), " ".join(rules)]

    def _latex_rows(self) -> Iterator[str]:
        for _, rows in groupby(self.rows, lambda row: row.is_apart):
            yield r"\midrule"
            for row in rows:
                yield _latex_line(
                    [latex.escape(row.name), *map(_latex_cell, row.cells, self.heads)]
                )


def number(value: float, digits: int) -> str:
    return f"{value:z.{digits}f}"


def bracketed(interval: Sequence[float], digits: int) -> str:
    return f"[{number(interval[0], digits)}, {number(interval[1], digits)}]"


def _value(cell: Cell, head: Head) -> str:
    if cell.value is None:
        return "–"
    return cell.value if isinstance(cell.value, str) else number(cell.value, head.digits)


def _markdown_cell(cell: Cell, head: Head) -> str:
    value = markdown.escape(_value(cell, head))
    interval = f" {bracketed(cell.interval, head.digits)}" if cell.interval else ""
    return (f"**{value}**" if cell.is_bold else value) + markdown.escape(cell.marks) + interval


def _latex_cell(cell: Cell, head: Head) -> str:
    value = latex.escape(_value(cell, head))
    if not isinstance(cell.value, str):
        value = value.replace("-", "$-$")
    if cell.is_bold:
        value = rf"\textbf{{{value}}}"
    if cell.marks:
        value += rf"\textsuperscript{{{latex.escape(cell.marks)}}}"
    if cell.interval:
        value += rf" {{\scriptsize {bracketed(cell.interval, head.digits).replace('-', '$-$')}}}"
    return value


def _latex_line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
