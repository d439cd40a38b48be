"""Excel and OpenDocument workbooks."""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from modeling.errors import InputError
from modeling.formats import grids, limits
from modeling.formats.files import File
from modeling.formats.grids import Row, Table
from modeling.formats.names import plain


def read(file: File, expected: Collection[str]) -> Table:
    """Return the sheet with the most expected columns, and the other sheets that are like it."""
    sheets = [sheet for sheet in _sheets(file, expected) if sheet.columns]
    if not sheets:
        return Table(file.name, [], iter(()))
    best = max(sheets, key=lambda sheet: grids.known_names(sheet.columns, expected))
    rows = []
    notes: list[str] = []
    for sheet in sheets:
        if sorted(map(plain, sheet.columns)) == sorted(map(plain, best.columns)):
            rows.append(sheet.rows if sheet is best else _reordered(sheet, best.columns))
            notes += sheet.notes
        else:
            notes.append(f"{sheet.name} was left out: its columns differ from the sheet read.")
    return Table(file.name, best.columns, chain(*rows), notes)


def _reordered(sheet: Table, columns: list[str]) -> Iterator[Row]:
    names = [plain(column) for column in sheet.columns]
    order = [names.index(plain(column)) for column in columns]
    return ((place, [cells[index] for index in order]) for place, cells in sheet.rows)


def _sheets(file: File, expected: Collection[str]) -> Iterator[Table]:
    if _unpacked_size(file) > limits.MAX_WHOLE_BYTES:
        most = limits.in_units(limits.MAX_WHOLE_BYTES)
        raise InputError(f"{file.name} unpacks to more than {most}. Save it as CSV.")
    file.stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(file.stream)
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                name = f"{file.name}, sheet {about.name}"
                can_merge = file.path.suffix != ".ods"  # calamine reads no merged cells there
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=can_merge)
                if sheet.start:
                    yield grids.table_from_grid(name, _rows(name, sheet), expected)
    except CalamineError as error:
        raise InputError(f"{file.name} cannot be opened as a workbook: {error}.") from None


def _rows(name: str, sheet: CalamineSheet) -> Iterator[Row]:
    """Yield a sheet's rows. A cell merged downwards, as a hotel beside its reviews, is in each."""
    grids.check_width(name, sheet.width)
    left = sheet.start[1] if sheet.start else 0
    merges = defaultdict(list)
    for (top, column), (bottom, right) in sheet.merged_cell_ranges or []:
        if column == right and 0 <= column - left < sheet.width:
            merges[top].append((column - left, bottom))
    carried: dict[int, tuple[str, int]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        cells = [grids.as_text(cell) for cell in row]
        if any(cells):
            for at, (text, bottom) in carried.items():
                if index <= bottom:
                    cells[at] = text
        carried.update((at, (cells[at], bottom)) for at, bottom in merges.get(index, []))
        yield f"{name}, row {index + 1}", cells


def _unpacked_size(file: File) -> int:
    if not zipfile.is_zipfile(file.stream):
        return file.size()
    with zipfile.ZipFile(file.stream) as archive:
        return sum(entry.file_size for entry in archive.infolist())
