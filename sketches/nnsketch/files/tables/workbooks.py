"""The rows of a workbook's sheet."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

from nn_core.errors import InputError
from nnsketch.files.reading import counted, decoding, read_bytes

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MOST_CELLS = 20_000_000
_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def workbook_rows(path: Path, wanted: str, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Unless one is named, the first visible sheet that is not, like a cover, much the smaller."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    content, suffix = read_bytes(path), path.suffix.lower()
    with decoding("a workbook"):
        if suffix in (".xlsx", ".xlsm"):
            _require_modest(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tabs = [tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible]
        names = [name for name in tabs if wanted.casefold() in ("", name.casefold())]
        if not names:
            raise InputError(f"it has no sheet {wanted}, only {counted(tabs, 'sheet')}.")
        merges = suffix != ".ods"  # the library does not read them from these
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
        largest = max(sheet.height * sheet.width for sheet in sheets)
        sheet = next(sheet for sheet in sheets if 2 * sheet.height * sheet.width >= largest)
        if len(names) > 1:
            notes.append(f"Read only the sheet {sheet.name}, of {len(names)}: see --sheet.")
        rows = sheet.to_python(skip_empty_area=False)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else []:
            for row in rows[top + 1 : bottom + 1]:  # a merged cell counts for each of its rows
                row[left : left + 1] = rows[top][left : left + 1]
    for line, row in enumerate(rows, 1):
        yield line, [_text(cell) for cell in row]


def _require_modest(workbook: bytes) -> None:
    """A sheet is loaded whole, out to its furthest cell, so look at its declared size first."""
    archive = zipfile.ZipFile(io.BytesIO(workbook))
    for part in archive.infolist():
        cells = 0
        if corner := _CORNER.search(archive.open(part).read(2000)):
            columns = reduce(lambda total, letter: 26 * total + letter - 64, corner[1], 0)
            cells = int(corner[2]) * columns
        if cells > MOST_CELLS or part.file_size > 50 * MOST_CELLS:
            raise InputError("a sheet spans over 20,000,000 cells, the limit: save it as CSV.")


def _text(cell: object) -> str:
    """A workbook knows what its numbers are, so none may be left looking like 1.234."""
    if not isinstance(cell, float):
        return str(cell)
    text = str(cell).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
