"""A file's cells as named columns, which turn into numbers on request."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np

from nn_core.data import Array
from nn_core.errors import InputError
from nnsketch.files.reading import counted
from nnsketch.files.tables import numbers
from nnsketch.files.tables.headers import split_head
from nnsketch.files.tables.rows import (
    HEAD_ROWS,
    MOST_ROWS,
    Row,
    read_rows,
    require_shape,
    unguarded,
)

LARGEST = 1e100  # scaling squares the values, which must not overflow
_INDEX_NAME = re.compile(r"(?i)(.*[ _])?id|index|idx|row|no\.?|nr\.?|#|unnamed: 0|column 1")


@dataclass
class Sheet:
    names: list[str]  # "column 3" where the file gives none
    has_header: bool
    columns: list[Array]  # text, each (rows,)
    lines: Array  # (rows,) each row's line in the file
    notes: list[str]
    _parsed: dict[int, tuple[Array, Array]] = field(default_factory=dict)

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

    def parsed(self, at: int) -> tuple[Array, Array]:
        if at not in self._parsed:
            self._parsed[at] = numbers.parse(self.columns[at])
        return self._parsed[at]

    def is_text(self, at: int) -> bool:
        """A column of names may hold a few numbers. Numbers with a unit are not names."""
        values, is_word = self.parsed(at)
        mostly_words = bool(is_word.sum() > 10 * np.isfinite(values).sum())
        return mostly_words and not all(map(numbers.WITH_UNIT.fullmatch, self.columns[at][is_word]))

    def is_empty(self, at: int) -> bool:
        values, is_word = self.parsed(at)
        return not is_word.any() and bool(np.isnan(values).all())

    def counts_rows(self, at: int) -> bool:
        values = self.parsed(at)[0]
        return len(values) >= 5 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())

    def is_index(self, at: int) -> bool:
        if not self.has_header:
            return at == 0 and self.counts_rows(at)
        values = self.parsed(at)[0]
        return bool(_INDEX_NAME.fullmatch(self.names[at]) and (values == values.round()).all())

    def numbers(self, at: int) -> Array:
        """The column's values, with NaN for a missing one."""
        values, is_word = self.parsed(at)
        self.refuse(at, is_word, "is not a plain number: correct it, or drop its row or column")
        self.refuse(at, np.abs(values) > LARGEST, "is infinite or over 1e100: correct it")
        if np.nanmax(np.abs(values), initial=0) < 1 / LARGEST:
            self.refuse(at, np.abs(values) > 0, "is too small to scale: use a smaller unit")
        return np.where(self._thousands(at), (values * 1000).round(), values)

    def refuse(self, at: int, wrong: Array, cause: str) -> None:
        if wrong.any():
            row = wrong.argmax()
            cell = self.columns[at][row][:40]
            raise InputError(f"line {self.lines[row]}: {cell!r} in {self.names[at]} {cause}.")

    def note_rows(self, rows: Array, what: str) -> None:
        if rows.any():
            self.notes.append(f"{what}: {counted(self.lines[rows].tolist(), 'line')}.")

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return set().union(*map(numbers.decimal_marks, self.columns))

    @cached_property
    def _only_decimal_points(self) -> bool:
        """Whether no number has a comma or a second point, which is the usual case."""
        return not any(
            numbers.is_number(text)
            for cells in self.columns
            for text in cells[
                (np.strings.find(cells, ",") >= 0) | (np.strings.count(cells, ".") > 1)
            ]
        )

    def _thousands(self, at: int) -> Array:
        """Which cells like 1,234 mean thousands. The column's other numbers tell, or the file's."""
        cells = self.columns[at]
        unsure = np.zeros(len(cells), bool)
        if not self._only_decimal_points:
            unsure = np.array([bool(numbers.TWO_WAYS.fullmatch(cell)) for cell in cells.tolist()])
        if not unsure.any():
            return unsure
        marks = numbers.decimal_marks(cells) or self._decimal_marks
        if len(marks) != 1:
            self.refuse(at, unsure, "could be a decimal or thousands: write it as 1.2340 or 1234")
        thousands = unsure & (np.strings.find(cells, min(marks)) < 0)
        self.note_rows(thousands, f"Took the mark in {self.names[at]} to part thousands")
        return thousands


def key(name: str) -> str:
    """A name without its letter case and spaces."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(unguarded(text).split()))


def read_sheet(path: Path, most_rows: int = MOST_ROWS) -> Sheet:
    notes: list[str] = []
    rows = read_rows(path, notes)
    head = list(islice(rows, HEAD_ROWS))
    require_shape(0, max((_extent(cells) for _, cells in head), default=0))
    title, header, data = split_head(head)
    if title:
        notes.append(f"Skipped the title: {counted([line for line, _ in title], 'line')}.")
    first_line, first = header or data[0]
    if any(map(numbers.is_number, first)):
        role = "the header" if header else "data, with no header"
        notes.append(f"Took line {first_line} as {role}.")
    # Separators after the last cell are padding, and make no columns.
    width = max(_extent(first), *(_extent(cells[: len(first)]) for _, cells in data))
    given = first[:width] if header else [""] * width
    names = [tidy(name) or f"column {at}" for at, name in enumerate(given, 1)]
    columns, lines = _gathered(_checked(chain(data, rows), width, first_line), width, most_rows)
    return Sheet(names, header is not None, columns, lines, notes)


def _gathered(rows: Iterator[Row], width: int, most_rows: int) -> tuple[list[Array], Array]:
    """Rows become columns a batch at a time, because lists of text are bulky."""
    lines = array("l")
    parts: list[list[Array]] = [[] for _ in range(width)]
    while batch := list(islice(rows, 500)):
        batch_lines, batch_cells = zip(*batch, strict=True)
        lines.extend(batch_lines)
        require_shape(len(lines), width, most_rows)
        for part, cells in zip(parts, zip(*batch_cells, strict=False), strict=False):
            part.append(np.array(cells, np.dtypes.StringDType()))
    return [np.concatenate(parts.pop(0)) for _ in range(width)], np.array(lines)


def _extent(cells: list[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell), default=0)


def _checked(rows: Iterable[Row], width: int, model_line: int) -> Iterator[Row]:
    for line, cells in rows:
        if len(cells) != width and (len(cells) < width or any(cells[width:])):
            raise InputError(
                f"line {line}: the count of cells is {len(cells)} here but {width} on line "
                f"{model_line}: correct or delete the row, or quote a cell that holds a separator."
            )
        yield line, cells
