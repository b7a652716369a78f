"""Telling a table's title and header from its data."""

from collections import Counter
from itertools import pairwise

from nn_core.errors import InputError
from nnsketch.files.tables.numbers import is_number, number
from nnsketch.files.tables.rows import Row

LABEL_NAMES = ("label", "class", "target")


def split_head(head: list[Row]) -> tuple[list[Row], Row | None, list[Row]]:
    """Part a file's first rows into its title, its header if it has one, and data."""
    with_numbers = [cells for _, cells in head if any(map(is_number, cells))]
    if not with_numbers:
        raise InputError("it has no rows of numbers: give each example a row, in plain numbers.")
    width = Counter(map(len, reversed(with_numbers[1:] or with_numbers))).most_common(1)[0][0]
    columns = zip(*(cells for cells in with_numbers if len(cells) == width), strict=True)
    numeric = [
        at for at, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(cells)
    ]

    # The header is the last full row of names above the first complete row of numbers.
    candidates = []
    for at, (_, cells) in enumerate(head):
        inputs = [cells[column] for column in numeric if column < len(cells)]
        if _is_numbered_header(cells, [below for _, below in head[at + 1 :]]):
            candidates.append(at)
        elif not any(map(is_number, cells)):
            has_words = any(number(cell) is None for cell in inputs or cells)
            if has_words and _filled(cells) >= min(2, width):
                candidates.append(at)
        elif len(cells) >= width and all(map(is_number, inputs)):
            break
    if candidates:
        data = {cell for cells in with_numbers for cell in cells if cell}
        at = max(reversed(candidates), key=lambda at: _header_fit(head[at][1], width, data))
        return head[:at], _aligned(head[at], head[at + 1 :]), head[at + 1 :]
    at = next(at for at, (_, cells) in enumerate(head) if not _is_title(cells))
    return head[:at], None, head[at:]


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _header_fit(cells: list[str], width: int, data: set[str]) -> tuple[int, bool, bool]:
    """A row that shares a word with the data may be data with faults."""
    return -abs(_filled(cells) - width), len(cells) == width, data.isdisjoint(cells)


def _is_title(cells: list[str]) -> bool:
    """Words in one cell, unless it is where a label would be."""
    only_label = not cells[0] and cells[-1]
    return _filled(cells) == 1 and not only_label and number("".join(cells)) is None


def _is_numbered_header(cells: list[str], below: list[list[str]]) -> bool:
    """Such as 1,2,label or 2023,2024,kind, or the 0,1,2 that pandas gives unnamed columns."""
    names = [cell.lower() for cell in cells if cell]
    if len(names) < 2 or not below:
        return False
    if names == [str(count) for count in range(len(names))]:
        has_index = not cells[0] and below[0][0] == "0"
        only_whole_row = len(below) >= 5 and all("." in "".join(row) for row in below)
        return has_index or len(names) > 16 or (only_whole_row and len(names) > 2)
    words = {name for name in names if not is_number(name)}
    words_below = {cell.lower() for row in below for cell in row if not is_number(cell)}
    if not words or words & words_below:
        return False
    years = [int(name) for name in names if len(name) in (3, 4) and name.isdecimal()]
    is_series = len(years) > 1 and len({later - year for year, later in pairwise(years)}) == 1
    stands_out = is_series and years[0] < years[1] and len(below) >= max(5, 2 * len(words_below))
    return stands_out or bool(words & {*LABEL_NAMES})


def _aligned(header: Row, data: list[Row]) -> Row:
    """NumPy writes "# " before its header, and R gives no name to its column of row numbers."""
    line, (first, *others) = header
    if not data:
        raise InputError(f"line {line}: no rows follow this header: add some.")
    extra = 1 + len(others) - len(data[0][1])
    if first == "#" and extra == 1:
        return line, others
    if extra == -1 and [cells[0] for _, cells in data[:2]] == ["1", "2"]:
        return line, ["", first, *others]
    return line, [first.removeprefix("# "), *others]
