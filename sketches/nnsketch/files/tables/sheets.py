"""A file's examples as named columns of cells, which turn into numbers on request."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, islice
from pathlib import Path

import numpy as np

from nn_core.data import Array
from nn_core.data.table import Column, Mark
from nn_core.errors import InputError
from nn_core.experiments.reading import FileChoices
from nnsketch.files.reading import counted
from nnsketch.files.tables.cells import Cells, Gatherer, tidy
from nnsketch.files.tables.headers import filled, split_head
from nnsketch.files.tables.numbers import CURRENCIES, is_number, number
from nnsketch.files.tables.rows import HEAD_ROWS, MOST_ROWS, Row, read_rows, require_shape, unquoted

LARGEST = 1e100  # scaling squares the values, which must not overflow
MARKS: dict[str, Mark] = {"point": ".", "comma": ",", "auto": ""}
OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}
_SUMMARY = re.compile(
    r"(?i)(grand )?totals?( ?[(:].*)?|(sum|mean|average|avg|median|summe|gesamt):?"
)
_MORE_SUMMARY = re.compile(r"(?i)(min(imum)?|max(imum)?|count|n|sd|std|st(d|andard)?\.? ?dev.*):?")


@dataclass
class Sheet:
    names: list[str]  # "column 3" where the file gives none
    has_header: bool
    columns: list[Cells]
    lines: Array  # (rows,) each row's line in the file
    notes: list[str]
    marks: list[Mark]  # each column's decimal mark, where anything shows it

    def find(self, wanted: str) -> int:
        """The column with this name, or else this number."""
        found = [at for at, name in enumerate(self.names) if name == wanted]
        found = found or [at for at, name in enumerate(self.names) if key(name) == key(wanted)]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are called {wanted}: rename all but one.")
        if found:
            return found[0]
        if wanted.strip().isdecimal() and 1 <= int(wanted) <= len(self.names):
            return int(wanted) - 1
        raise InputError(f"it has no column {wanted}, only {counted(self.names, 'column')}.")

    def numbers(self, at: int) -> Array:
        """The column's values, with NaN for a missing one."""
        cells = self.columns[at]
        values, is_word, has_other_unit, _ = cells.parsed
        sizes = np.abs(values)
        for wrong, cause in (
            (has_other_unit, "has another unit than the rest: use one unit"),
            (is_word, "is not a number: correct it, or leave the column out"),
            (sizes > LARGEST, "is infinite or over 1e100: correct it"),
            (
                (sizes > 0) & (np.nanmax(sizes, initial=0) < 1 / LARGEST),
                "is too small to scale: use a smaller unit",
            ),
        ):
            self.refuse(at, wrong, cause)
        if not self.marks[at]:
            cause = "could be a decimal or thousands: give --decimal point or --decimal comma"
            self.refuse(at, cells.doubtful(), cause)
        return cells.values

    def refuse(self, at: int, wrong: Array, cause: str) -> None:
        """`wrong` has an item for each of the column's texts."""
        if wrong.any():
            cells = self.columns[at]
            row = wrong[cells.codes].argmax()
            cell = cells.texts[cells.codes[row]][:40]
            raise InputError(f"line {self.lines[row]}: {cell!r} in {self.names[at]} {cause}.")

    def note_rows(self, rows: Array, what: str) -> None:
        if rows.any():
            self.notes.append(f"{what}: {counted(self.lines[rows].tolist(), 'line')}.")


def key(name: str) -> str:
    """A name without its letter case and spaces."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())


def read_sheet(
    path: Path,
    choices: FileChoices | None = None,
    most_rows: int = MOST_ROWS,
    learnt: Sequence[Column] = (),
) -> Sheet:
    """`learnt` are the input columns of a run, if these are new rows for it."""
    choices, notes = choices or FileChoices(), list[str]()
    every, separator = read_rows(path, notes, choices.encoding, choices.sheet)
    rows: Iterator[Row] = ((line, cells) for line, cells in every if any(map(str.strip, cells)))
    head = [(line, list(map(str.strip, cells))) for line, cells in islice(rows, HEAD_ROWS)]
    require_shape(0, max((_extent(cells) for _, cells in head), default=0))
    if separator == "\t":
        head, rows = _without_doubled_tabs(head, rows)
    header, data = split_head(head, partial(_is_example, learnt), notes)
    first_line, first = header or data[0]
    if any(map(is_number, first)) or not header:
        role = "the header" if header else "data, with no header"
        notes.append(f"Took line {first_line} as {role}.")

    # Separators after the last cell are padding, and make no columns.
    width = max(_extent(first), *(_extent(cells[: len(first)]) for _, cells in data))
    given = first[:width] if header else [""] * width
    names = [tidy(unquoted(name)) or f"column {at}" for at, name in enumerate(given, 1)]
    examples = _examples(chain(data, rows), width, first_line, header and header[1], notes)
    columns, lines = _gathered(examples, width, most_rows)
    sheet = Sheet(names, header is not None, columns, lines, notes, marks=[])
    _settle_marks(sheet, separator, MARKS[choices.decimal], learnt)
    _drop_summary(sheet)
    return sheet


def _is_example(learnt: Sequence[Column], cells: list[str]) -> bool:
    """Whether a row has a word that the run knows, and none of its columns' names."""
    given, words = {*map(key, cells)}, {key(word) for column in learnt for word in column.words}
    return bool(given & words) and given.isdisjoint(key(column.name) for column in learnt)


def _extent(cells: list[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell), default=0)


def _without_doubled_tabs(head: list[Row], rest: Iterator[Row]) -> tuple[list[Row], Iterator[Row]]:
    """An empty cell is a second tab, not a missing value, if the row is full without it."""
    full = max((filled(cells) for _, cells in head), default=0)

    def mended(row: Row) -> Row:
        line, cells = row
        return (line, [*filter(None, cells)]) if len(cells) > full == filled(cells) else row

    if any(len(cells) == filled(cells) == full for _, cells in head):
        return list(map(mended, head)), map(mended, rest)
    return head, rest


def _examples(
    rows: Iterable[Row], width: int, model_line: int, header: list[str] | None, notes: list[str]
) -> Iterator[Row]:
    remarks = []
    for line, cells in rows:
        if cells == header or (len(cells) == 1 < width and not number(cells[0].strip())):
            remarks.append(line)
        elif len(cells) == width or (len(cells) > width and not "".join(cells[width:]).strip()):
            yield line, cells
        else:
            raise InputError(
                f"line {line}: the count of cells is {len(cells)} here but {width} on line "
                f"{model_line}: correct or delete the row, or quote a cell that holds a separator."
            )
    if remarks:
        notes.append(f"Skipped a remark or a repeated header: {counted(remarks, 'line')}.")


def _gathered(rows: Iterator[Row], width: int, most_rows: int) -> tuple[list[Cells], Array]:
    lines, gatherers = array("q"), [Gatherer() for _ in range(width)]
    while batch := list(islice(rows, 200)):
        batch_lines, batch_cells = zip(*batch, strict=True)
        lines.extend(batch_lines)
        require_shape(len(lines), width, most_rows)
        for gatherer, texts in zip(gatherers, zip(*batch_cells, strict=False), strict=False):
            gatherer.add(texts)
    if not lines:
        raise InputError("it has no rows of examples: add some.")
    return [gatherers.pop(0).finish() for _ in range(width)], np.array(lines)


def _settle_marks(sheet: Sheet, separator: str, named: Mark, learnt: Sequence[Column]) -> None:
    """Decide what 1.234 means in each column, and write thousands plainly from here on.

    The column's other numbers show it, or else the file's, or else those of the training file.
    """
    proofs = (cells.decimal_marks for cells in sheet.columns if cells.parsed.is_word.sum() <= 3)
    proved = _only(set().union(*proofs))
    before = {key(column.name): column.decimal for column in learnt}
    usual = _only({*before.values()} - {""})
    for at, (name, cells) in enumerate(zip(sheet.names, sheet.columns, strict=True)):
        shown = proved or before.get(key(name)) or usual
        mark = named or _only(cells.decimal_marks) or _likely_mark(sheet, at, shown, separator)
        sheet.marks.append(mark)
        if mark:
            sheet.columns[at] = cells.without_thousands(OTHER_MARK[mark])


def _only(marks: Set[str]) -> Mark:
    return "." if marks == {"."} else "," if marks == {","} else ""


def _likely_mark(sheet: Sheet, at: int, shown: Mark, separator: str) -> Mark:
    """The decimal mark of a column that does not prove its own, or "" if it stays in doubt."""
    cells = sheet.columns[at]
    texts = cells.texts[doubtful := cells.doubtful()].tolist()
    if not texts:
        return shown
    if not (mark := _only({mark for mark in OTHER_MARK if any(mark in text for text in texts)})):
        return ""
    among_whole = (~cells.marked & (np.abs(cells.parsed.values) > 0)).any()
    # Nobody who writes 850 would write 1.2 as 1.200, nor give a price three decimals.
    is_padded = among_whole and any(text.endswith("0") for text in texts)
    is_price = bool(set(cells.parsed.unit) & set(CURRENCIES))
    if shown:
        meant = "" if shown == mark and is_padded else shown
    elif is_padded or is_price or mark == separator:
        meant = OTHER_MARK[mark]
    else:
        meant = "." if mark == "." and not (among_whole and separator == ";") else ""
    if meant and (meant != mark or among_whole or (separator == ";" and not shown)):
        value = cells.parsed.values[doubtful][0] * (1 if meant == mark else 1000)
        sheet.notes.append(f"Read {texts[0]} in {sheet.names[at]} as {value:g}.")
    return meant


def _drop_summary(sheet: Sheet) -> None:
    """The last few rows may be totals, means or a footnote."""
    count = len(sheet.lines)
    dropped = np.zeros(count, bool)
    for row in range(max(3, count - 8), count):
        dropped[row] = _is_summary(sheet, row, follows_one=dropped[row - 1])
    if dropped.any():
        sheet.note_rows(dropped, "Left out a total or a footnote")
        sheet.columns = [cells.take(~dropped) for cells in sheet.columns]
        sheet.lines = sheet.lines[~dropped]


def _is_summary(sheet: Sheet, row: int, follows_one: bool) -> bool:
    texts = [str(cells.texts[cells.codes[row]]) for cells in sheet.columns]
    first = next((at for at, text in enumerate(texts) if text), 0)
    if follows_one and _MORE_SUMMARY.fullmatch(texts[first]):  # on its own, Max may be a name
        return True
    for at, (cells, text) in enumerate(zip(sheet.columns, texts, strict=True)):
        is_footnote = at == 0 and filled(texts) == 1 and (len(texts) > 2 or " " in text)
        is_named = _SUMMARY.fullmatch(text) and (at == first or text.lower() == "total")
        if (is_footnote or is_named) and not number(text) and cells.counts[cells.codes[row]] == 1:
            return True
    sums = 0  # a total that has no name is known by its numbers
    for cells in compress(sheet.columns, map(is_number, texts)):
        values = cells.values
        if not np.isclose(np.nansum(values[:row]), values[row], rtol=0.002, atol=0):
            return False
        sums += int(np.count_nonzero(values[:row] > 0) >= 5)
    return sums >= 2
