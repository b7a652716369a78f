"""A file as rows of cells, and rows as CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from nn_core.errors import InputError
from nnsketch.files.reading import read_text
from nnsketch.files.tables.numbers import is_number
from nnsketch.files.tables.workbooks import WORKBOOKS, workbook_rows

MOST_ROWS, MOST_COLUMNS = 1_000_000, 4_096
HEAD_ROWS = 50  # the separator, the title and the header are judged from these
SEPARATORS = "\t;,| "  # the earlier wins a tie
_LINE = re.compile(r".*\n|.+")
_UNSPLIT = re.compile(r"\d[\t;,|]|[\t;,|]\d|^[\d.]+ +[-\d]")
_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""")
# Where a formula could begin. In much of the world a spreadsheet splits cells at semicolons.
_CELL_START, _FORMULA = "(^|;)", r"""(?=[ "']*[-+=@])"""

Row = tuple[int, list[str]]  # its line in the file, and its cells


def read_rows(
    path: Path, notes: list[str], encoding: str = "", sheet: str = ""
) -> tuple[Iterator[Row], str]:
    """The rows, and the separator of their cells if there is one."""
    if path.suffix.lower() in WORKBOOKS:
        return workbook_rows(path, sheet, notes), ""
    text = read_text(path, notes, encoding)
    require_shape(text.count("\n") - HEAD_ROWS, 0)
    if re.match(r"(?i)(?:\s*+%.*+)*+\s*+@relation\b", text):
        return _arff_rows(text), ","
    head = [line[:2000] for line in islice(filter(str.strip, _lines(text)), HEAD_ROWS)]
    separator = max(SEPARATORS, key=lambda separator: _fit(head, separator))
    return _split(_lines(text), separator), separator


def require_shape(rows: int, columns: int, most_rows: int = MOST_ROWS) -> None:
    if rows > most_rows:
        raise InputError(f"it has over {most_rows:,} rows, the limit: use a sample of them.")
    if columns > MOST_COLUMNS + 1:
        raise InputError(f"it has over {MOST_COLUMNS:,} input columns, the limit: delete some.")


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def _spaced(lines: Iterable[str], separator: str) -> Iterable[str]:
    """Columns lined up by eye may have tabs among their spaces."""
    return (line.strip().replace("\t", " ") for line in lines) if separator == " " else lines


def _split(lines: Iterable[str], separator: str, quote: str = '"') -> Iterator[Row]:
    lines = _spaced(lines, separator)
    reader = csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {line}: a quote ({quote}) is misplaced, or a cell runs on too long: correct it."
        ) from None


def _fit(lines: list[str], separator: str) -> tuple[bool, int, int]:
    """The right separator frees the most numbers, or else makes the most rows of one width.

    csv.Sniffer is misled by decimal commas. Tabs that part every number need no rival, though
    spaces would free more from cells such as 31 Jan 2024.
    """
    freed, unsplit, widths = 0, 0, Counter[int]()
    for row in csv.reader(_spaced(lines, separator), delimiter=separator, skipinitialspace=True):
        words = [cell for cell in map(str.strip, row) if not is_number(cell)]
        if len(row) > 1 and not (separator == " " and re.search("[;,|]", "".join(words))):
            freed += len(row) - len(words)
            unsplit += sum(bool(_UNSPLIT.search(word)) for word in words)
            widths[len(row)] += 1
    even = max(widths.values(), default=0)
    tabs_suffice = separator == "\t" and freed > 0 == unsplit and 2 * even > len(lines)
    return tabs_suffice, freed - unsplit + even, even


def _arff_rows(text: str) -> Iterator[Row]:
    """Weka's format: a line that names each column, and then rows parted by commas."""
    start = re.search(r"(?im)^[ \t]*@data\b", text)
    if not start or re.search(r"(?m)^\{", text):
        raise InputError("this ARFF file is sparse or has no @data: save it as CSV.")
    named = filter(None, map(_ATTRIBUTE.match, _lines(text[: start.start()])))
    yield 1, ["".join(found.groups("")) for found in named]
    lines = ("" if line.lstrip().startswith(("%", "@")) else line for line in _lines(text))
    yield from _split(lines, ",", '"' if '"' in text[start.end() :] else "'")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """An apostrophe keeps a spreadsheet from running words such as =A1 as a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def _guarded(cell: object) -> object:
    if not isinstance(cell, str) or is_number(cell):
        return cell
    return re.sub(_CELL_START + _FORMULA, r"\1'", cell)


def unquoted(text: str) -> str:
    """Without the 'single quotes' round it, or the apostrophes that `csv_text` gave it."""
    if found := re.fullmatch("'([^']+)'", text):
        return found[1]
    return re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", text)
