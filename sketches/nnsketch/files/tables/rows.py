"""A text file or a workbook as rows of cells, and rows as CSV."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from pathlib import Path

from nn_core.errors import InputError
from nnsketch.files.reading import decoding, read_bytes, read_text
from nnsketch.files.tables.numbers import is_number

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MOST_ROWS, MOST_COLUMNS, MOST_SHEET_CELLS = 1_000_000, 4_096, 20_000_000
HEAD_ROWS = 50  # the separator, the title and the header are judged from these
SEPARATORS = "\t;,| "  # the earlier wins a tie
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_FORMULA = re.compile(r"'*[-+=@]")


Row = tuple[int, list[str]]  # its line in the file, and its cells


def read_rows(path: Path, notes: list[str]) -> Iterator[Row]:
    """Each row that is not empty, with its line number."""
    is_workbook = path.suffix.lower() in WORKBOOKS
    for line, cells in _workbook_rows(path, notes) if is_workbook else _text_rows(path, notes):
        cells = list(map(str.strip, cells))
        if any(cells):
            yield line, cells


def require_shape(rows: int, columns: int, most_rows: int = MOST_ROWS) -> None:
    if rows > most_rows:
        raise InputError(f"it has over {most_rows:,} rows, the limit: use a sample of them.")
    if columns > MOST_COLUMNS + 1:
        raise InputError(f"it has over {MOST_COLUMNS:,} input columns, the limit: delete some.")


def _text_rows(path: Path, notes: list[str]) -> Iterator[Row]:
    text = read_text(path, notes)
    require_shape(text.count("\n") - HEAD_ROWS, 0)
    head = [line[:2000] for line in islice(filter(str.strip, _lines(text)), HEAD_ROWS)]
    separator = max(SEPARATORS, key=lambda separator: _fit(head, separator))
    lines = map(str.strip, _lines(text)) if separator == " " else _lines(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'line {line}: a quote (") is misplaced, or a cell runs on too long: correct it.'
        ) from None


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def _fit(lines: list[str], separator: str) -> int:
    """The right separator frees the most numbers. csv.Sniffer is misled by decimal commas."""
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    cells = [cell.strip() for row in rows for cell in row]
    unsplit = r".*[\t;,|]" if separator == " " else r"[-+]?[\d.]+[\t;,| ]"
    return sum(1 if is_number(cell) else -bool(re.match(unsplit, cell)) for cell in cells)


def _workbook_rows(path: Path, notes: list[str]) -> Iterator[Row]:
    """The first visible sheet that holds numbers."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    content = read_bytes(path)
    with decoding("a workbook"):
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            _require_modest(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible
        ]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            require_shape(sheet.height - HEAD_ROWS, sheet.width)
            head = sheet.to_python(nrows=HEAD_ROWS)
            if any(is_number(_cell_text(cell)) for row in head for cell in row):
                if len(names) > 1:
                    notes.append(f"Read only the sheet {name}, of {len(names)}.")
                for line, row in enumerate(sheet.to_python(skip_empty_area=False), 1):
                    yield line, [_cell_text(cell) for cell in row]
                return


def _require_modest(workbook: bytes) -> None:
    """A sheet is loaded whole, out to its furthest cell, so look at its declared size first."""
    archive = zipfile.ZipFile(io.BytesIO(workbook))
    for part in archive.infolist():
        cells = 0
        if corner := _CORNER.search(archive.open(part).read(2000)):
            columns = reduce(lambda total, letter: 26 * total + letter - 64, corner[1], 0)
            require_shape(int(corner[2]) - HEAD_ROWS, columns)
            cells = int(corner[2]) * columns
        if cells > MOST_SHEET_CELLS or part.file_size > 50 * MOST_SHEET_CELLS:
            raise InputError("a sheet spans over 20,000,000 cells, the limit: save it as CSV.")


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """An apostrophe keeps a spreadsheet from running words such as =A1 as a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def _guarded(cell: object) -> object:
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not is_number(cell)
    return f"'{cell}" if risky else cell


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
