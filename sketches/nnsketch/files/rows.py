"""A text file or a workbook as rows of cells, and rows as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from nn_core.errors import InputError
from nnsketch.files.numbers import is_number
from nnsketch.files.reading import decoding, read_bytes, read_text

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MOST_ROWS, MOST_COLUMNS = 1_000_000, 4_096
SEPARATORS = "\t;,| "  # the earlier wins a tie
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_UNSPLIT = re.compile(r"[-+]?[\d.]+[\t;,| ]")  # a number with a separator still attached
_FORMULA = re.compile(r"'*[-+=@]")


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(path: Path, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line number."""
    is_workbook = path.suffix.lower() in WORKBOOKS
    for line, cells in _workbook_rows(path, notes) if is_workbook else _text_rows(read_text(path)):
        cells = list(map(str.strip, cells))
        if any(cells):
            yield line, cells


def require_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"it has over {MOST_ROWS:,} rows, the limit: use a sample of them.")
    if columns > MOST_COLUMNS + 1:
        raise InputError(f"it has over {MOST_COLUMNS:,} input columns, the limit: delete some.")


def _text_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    head = [line[:2000] for line in islice(filter(str.strip, _lines(text)), 50)]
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
    return sum(1 if is_number(cell) else -bool(_UNSPLIT.match(cell)) for cell in cells)


def _workbook_rows(path: Path, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The first visible sheet that holds numbers."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    content = read_bytes(path)
    with decoding("a workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible
        ]
        for name in names:
            sheet = book.get_sheet_by_name(name)
            require_shape(sheet.height - 100, sheet.width)  # allow for a title
            rows = [[_cell_text(cell) for cell in row] for row in sheet.to_python(False, 50)]
            if any(is_number(cell) for row in rows for cell in row):
                if len(names) > 1:
                    notes.append(f"Read only the sheet {name}, of {len(names)}.")
                for line, row in enumerate(sheet.to_python(skip_empty_area=False), 1):
                    yield line, [_cell_text(cell) for cell in row]
                return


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
