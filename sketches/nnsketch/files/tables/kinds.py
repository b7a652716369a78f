"""What a column holds: numbers, a few words, or something that no net can learn from."""

import re

import numpy as np

from nn_core.data.table import Kind
from nnsketch.files.tables.cells import MANY, Cells
from nnsketch.files.tables.sheets import Sheet

MOST_WORDS, MOST_NUMBERED_CLASSES = 60, 20
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|uuid))|.*[a-z](Id|ID)|(?i:id[ _].*|unnamed: 0)")
_COUNTER_NAME = re.compile(r"(?i)(.*[ _.])?(index|idx|row|rownames|no\.?|nr\.?|number|#)|.*id")
_DATE_NAME = re.compile(r"(?i)(.*[ _])?(date|datum|datetime|timestamp)")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(?i)(\d{{4}}[-/.]\d\d?|\d\d?([-/.])\d\d?\2\d{{2,4}}|\d\d?:\d\d"
    rf"|\d\d?\.?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH}[- .]+(\d\d?,? )?\d{{4}})\b"
)


def kind_of(sheet: Sheet, at: int) -> Kind:
    cells, name = sheet.columns[at], sheet.names[at]
    parsed = cells.parsed
    words, numbers = (
        cells.counts[part].sum() for part in (parsed.is_word, parsed.values > -np.inf)
    )
    if not words + numbers:
        return "empty"
    some = cells.texts[parsed.is_word][:50].tolist()
    if (_DATE_NAME.fullmatch(name) and len(cells.texts) > 20) or (
        words > numbers and 2 * sum(bool(_DATE.match(text)) for text in some) > len(some)
    ):
        return "date"
    if _ID_NAME.fullmatch(name) and not (cells.decimal_marks and (parsed.values % 1 > 0).any()):
        return "id"
    if not words:
        return "id" if _numbers_rows(sheet, at) else "number"

    different, rows = len(cells.spellings), words + numbers
    if words > numbers:
        few = different <= min(MOST_WORDS, max(rows // 2, min(4, rows - 1), 2))
        return "text" if not few else "category" if different > 1 else "constant"
    if words > 1 and different <= min(12, rows // 2):  # such as 0, 1, 2 and 3+
        return "category"
    # A few words among numbers are slips, which `Sheet.numbers` points out. Many are codes.
    slips = 10 * words <= rows or (parsed.is_word & ~parsed.has_other_unit).sum() <= 3
    return "number" if slips else "text"


def _numbers_rows(sheet: Sheet, at: int) -> bool:
    """Whether whole numbers only tell the rows apart."""
    values, name = sheet.columns[at].values, sheet.names[at]
    if len(sheet.names) < 3 or np.isnan(values).any() or (values != values.round()).any():
        return False
    steps = np.diff(values)
    counts = len(values) >= 5 and values[0] in (0, 1) and bool((steps == 1).all())
    if _COUNTER_NAME.fullmatch(name) and (steps > 0).all():
        return True
    if name.lower().endswith("id") and len(values) >= 20 and (np.diff(np.sort(values)) == 1).all():
        return True
    if any(any(cells.texts) for cells in sheet.columns[:at]):
        return False  # only a first column is taken for an ID on the look of its numbers
    is_unnamed = name == f"column {at + 1}"
    if is_unnamed and sheet.has_header:  # pandas and R leave their index unnamed
        return len(np.unique(values)) == len(values)
    if not is_unnamed and not _COUNTER_NAME.fullmatch(name):
        return counts and len(values) >= 20 and len(sheet.names) > 3
    is_code = np.median(values) >= 100_000 and np.mean(values % 10 == 0) < 0.5
    return counts or bool(is_code and len(np.unique(values)) >= max(10, 0.9 * len(values)))


def is_classes(cells: Cells) -> bool:
    """Numbers are classes only if they are whole, few, and used more than once."""
    if len(cells.texts) > MANY or cells.parsed.unit:
        return False
    values = cells.values[~np.isnan(cells.values)]
    different = np.unique(values)
    few = len(different) <= min(MOST_NUMBERED_CLASSES, max(3, len(values) // 2))
    return few and all(value.is_integer() and abs(value) < 1e15 for value in different)
