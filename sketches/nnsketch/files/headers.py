"""Telling a table's title and header from its data."""

from collections import Counter

from nn_core.errors import InputError
from nnsketch.files.numbers import is_number, number
from nnsketch.files.rows import Row

LABEL_NAMES = ("label", "class", "target")


def split_head(head: list[Row]) -> tuple[list[Row], Row | None, list[Row]]:
    """Part a file's first rows into its title, its header if it has one, and data."""
    with_numbers = [row.cells for row in head if any(map(is_number, row.cells))]
    if not with_numbers:
        raise InputError("it has no rows of numbers: give each example a row, in plain numbers.")
    width = Counter(map(len, reversed(with_numbers[1:] or with_numbers))).most_common(1)[0][0]
    columns = zip(*(cells for cells in with_numbers if len(cells) == width), strict=True)
    numeric = [
        at for at, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(cells)
    ]

    # The header is the fullest row of names above the first complete row of numbers.
    candidates = []
    for at, (_, cells) in enumerate(head):
        inputs = [cells[column] for column in numeric if column < len(cells)]
        if _is_numbered_header(cells, head[at + 1 :]):
            candidates.append(at)
        elif not any(map(is_number, cells)):
            has_words = any(number(cell) is None for cell in inputs or cells)
            if has_words and _filled(cells) >= min(2, width):
                candidates.append(at)
        elif len(cells) >= width and all(map(is_number, inputs)):
            break
    if candidates:
        at = max(candidates, key=lambda at: _header_fit(head[at].cells, width))
        return head[:at], _aligned(head[at], head[at + 1 :]), head[at + 1 :]
    at = next(at for at, row in enumerate(head) if not _is_title(row.cells))
    return head[:at], None, head[at:]


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _header_fit(cells: list[str], width: int) -> tuple[int, bool]:
    return -abs(_filled(cells) - width), len(cells) == width


def _is_title(cells: list[str]) -> bool:
    return _filled(cells) == 1 and number(next(filter(None, cells))) is None


def _is_numbered_header(cells: list[str], below: list[Row]) -> bool:
    """Such as 2023,2024,label, or the 0,1,2 that pandas writes for unnamed columns."""
    names = [cell.lower() for cell in cells if cell]
    if len(names) > 1 and (word := {names[0], names[-1]} & {*LABEL_NAMES}):
        return not any(cell.lower() in word for row in below for cell in row.cells)
    if len(names) < 3 or names != [str(count) for count in range(len(names))]:
        return False
    return len(names) > 5 or (bool(below) and all("." in "".join(row.cells) for row in below))


def _aligned(header: Row, data: list[Row]) -> Row:
    """NumPy writes "# " before its header, and R gives no name to its column of row numbers."""
    if not data:
        raise InputError(f"line {header.line}: no rows follow this header: add some.")
    first, *others = header.cells
    extra = len(header.cells) - len(data[0].cells)
    if first == "#" and extra == 1:
        return Row(header.line, others)
    if extra == -1 and [row.cells[0] for row in data[:2]] == ["1", "2"]:
        return Row(header.line, ["", first, *others])
    return Row(header.line, [first.removeprefix("# "), *others])
