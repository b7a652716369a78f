"""Telling a table's title, header and row of units from its data."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from nn_core.errors import InputError
from nnsketch.files.reading import counted
from nnsketch.files.tables.numbers import SHORT_UNITS, is_number, number
from nnsketch.files.tables.rows import Row

_ANSWER_NAME = re.compile(
    r"(?i)(class|label|target)(e?s|[ _]?(id|name|label|value|variable))?|species|variety|kind"
    r"|diagnosis|outcome|survived|answer|churn|cultivar"
)
_UNIT = re.compile(
    rf"[(\[].*[)\]]|.+(/| per ).+|{SHORT_UNITS}|[kMh]?(Pa|J|N|cal)|USD|EUR|GBP"
    r"|(?i:deg.*|sec|ppm|mol|"
    r"(kilo|centi|milli)?(unit|year|day|hour|minute|second|gram|met(er|re)|lit(er|re))s?)"
)


def is_answer_name(name: str) -> bool:
    return bool(_ANSWER_NAME.fullmatch(name))


def split_head(
    rows: list[Row], is_example: Callable[[list[str]], bool], notes: list[str]
) -> tuple[Row | None, list[Row]]:
    """The header and the data among a file's first rows, none of which is empty."""
    if not rows:
        raise InputError("it has no rows: give each example a row.")
    body = [cells for _, cells in rows if any(map(is_number, cells))]
    if 2 * len(body) <= len(rows) - 8 or not body:  # a table of words
        body = [cells for _, cells in rows]
    width = Counter(map(len, reversed(body[1:] or body))).most_common(1)[0][0]
    columns = zip(*(cells for cells in body if len(cells) == width), strict=True)
    numeric = [at for at, cells in enumerate(columns) if _is_numeric(cells)]
    at = _above_numbers(rows, width, numeric) if numeric else _above_words(rows, width)
    if at is None and numeric == [0]:  # words, beside an index that has no name
        at = _above_words(rows, width)
        at = None if at is None or rows[at][1][0] else at
    if at is None or is_example(rows[at][1]):
        at = next((at for at, (_, cells) in enumerate(rows) if not _is_title(cells, width)), 0)
        header, units, data = None, [], rows[at:]
    else:
        units = [row for row in rows[at + 1 : at + 2] if _is_units(row[1], numeric)]
        if not (data := rows[at + 1 + len(units) :]):
            raise InputError(f"line {rows[at][0]}: no rows follow this header: add some.")
        header = _aligned(rows[at], data)
    for what, skipped in ("the title", rows[:at]), ("the units", units):
        if skipped:
            notes.append(f"Skipped {what}: {counted([line for line, _ in skipped], 'line')}.")
    return header, data


def filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_numeric(cells: tuple[str, ...]) -> bool:
    found = list(map(number, cells))
    return sum(map(is_number, cells)) > found.count(None)


def _above_numbers(rows: list[Row], width: int, numeric: list[int]) -> int | None:
    """The header is the last full row that has words where the rows below have numbers."""
    candidates: list[int] = []
    for at, (_, cells) in enumerate(rows):
        above = [cells[column] for column in numeric if column < len(cells)]
        if _is_numbered_header(cells, [below for _, below in rows[at + 1 :]]):
            candidates.append(at)
        elif len(cells) >= width and None not in map(number, above) and any(map(is_number, above)):
            break
        elif (
            2 * sum(map(is_number, above)) < len(above) - (at > 0 and any(map(is_number, cells)))
            and None in map(number, above)
            and filled(cells) >= min(2, width)
            and 2 * len(cells) >= width
            and not (at - 1 in candidates and _is_units(cells, numeric))
        ):
            candidates.append(at)
    data = {cell for _, cells in rows if any(map(is_number, cells)) for cell in cells if cell}

    def fit(at: int) -> tuple[int, bool, bool]:
        cells = rows[at][1]  # a row that shares a word with the data may be data with faults
        return -abs(filled(cells) - width), len(cells) == width, data.isdisjoint(cells)

    return max(reversed(candidates), key=fit, default=None)


def _above_words(rows: list[Row], width: int) -> int | None:
    """The first full row is a header, unless its words come again further down."""
    fullest = max(filled(cells[:width]) for _, cells in rows)
    at = next(at for at, (_, cells) in enumerate(rows) if filled(cells) > fullest / 2)
    first, below = rows[at][1], [cells for _, cells in rows[at + 1 :] if cells != rows[at][1]]
    again = [any(cells[place : place + 1] == [name] for cells in below) for place, name in
             enumerate(first) if name]  # fmt: skip
    return at if below and 2 * sum(again) < len(again) else None


def _is_units(cells: list[str], numeric: list[int]) -> bool:
    given = [cells[at] for at in numeric if at < len(cells) and not number(cells[at])]
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in given)
    are_dashes = {*cells} - {""} <= {"-", "–", "--", "---"} and len(cells) > 1
    return (are_dashes or 0 < len(given) <= 2 * units) and not any(map(is_number, cells))


def _is_title(cells: list[str], width: int) -> bool:
    """A short row that starts with words, or words in one cell that is not a label's."""
    if len(cells) < width and number(cells[0]) is None:
        return True
    only_label = not cells[0] and cells[-1]
    return filled(cells) == 1 and not only_label and number("".join(cells)) is None


def _is_numbered_header(cells: list[str], below: list[list[str]]) -> bool:
    """Such as 1,2,label or 2023,2024,kind, or the 0,1,2 that pandas gives unnamed columns."""
    names = [cell.lower() for cell in cells if cell]
    if len(names) < 2 or not below or not any(map(is_number, names)):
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
    return stands_out or any(map(is_answer_name, words))


def _aligned(header: Row, data: list[Row]) -> Row:
    """NumPy writes "# " before its header, and R gives no name to its column of row numbers."""
    line, (first, *others) = header
    extra = 1 + len(others) - len(data[0][1])
    if first == "#" and extra == 1:
        return line, others
    if extra == -1 and [cells[0] for _, cells in data[:2]] == ["1", "2"]:
        return line, ["", first, *others]
    return line, [first.removeprefix("# "), *others]
