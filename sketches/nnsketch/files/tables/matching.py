"""Finding a run's input columns in a file of new rows."""

import re
from collections.abc import Iterator

import numpy as np

from nn_core.data import Array
from nn_core.data.table import Column, Table
from nn_core.errors import InputError
from nnsketch.files.reading import counted
from nnsketch.files.tables.cells import Cells
from nnsketch.files.tables.kinds import kind_of
from nnsketch.files.tables.sheets import Sheet, key

_UNIT = re.compile(r"[(\[].*")


def match(sheet: Sheet, like: Table) -> dict[int, Column]:
    """Where each of the table's `sources` is in the sheet, in their order."""
    places = _by_name(sheet, like) or _by_position(sheet, like)
    sources = dict(zip(places, like.sources, strict=True))
    for at, column in sources.items():
        _check(sheet, at, column, like)
    return sources


def _by_name(sheet: Sheet, like: Table) -> list[int]:
    """Names match as they are, or else without the units in their brackets."""
    names = [column.name for column in like.sources]
    if not sheet.has_header:
        return []
    if {*map(key, sheet.names)} & {*map(key, names)}:
        return [sheet.find(name) for name in names]
    given, wanted = ([key(_UNIT.sub("", name)) for name in each] for each in (sheet.names, names))
    matched = len(set(wanted)) == len(wanted) and all(given.count(name) == 1 for name in wanted)
    return [given.index(name) for name in wanted] if matched else []


def _by_position(sheet: Sheet, like: Table) -> list[int]:
    """Of the ways in which the columns could line up, the one whose values look most familiar."""
    ways, sources = list(_ways(sheet, like)), like.sources
    if not ways:
        names = counted([column.name for column in sources], "input")
        raise InputError(
            f"the run takes {names}, which this file's columns do not match: give just those "
            "inputs, or a header that names them."
        )

    def strangers(places: list[int]) -> int:
        pairs = zip(places, sources, like.spans, strict=True)
        return sum(
            _is_strange(sheet.columns[at], each, like.inputs[:, span]) for at, each, span in pairs
        )

    places = min(ways, key=strangers)
    if sheet.has_header:
        taken = [
            f"{sheet.names[at]} as {each.name}" for at, each in zip(places, sources, strict=True)
        ]
        sheet.notes.append(f"The names differ from the run's, so took {counted(taken, 'column')}.")
    return places


def _ways(sheet: Sheet, like: Table) -> Iterator[list[int]]:
    """The training file's columns may come with or without its answers and its unused ones."""
    every = list(range(len(sheet.names)))
    kinds = [kind_of(sheet, at) for at in every]
    has_words = any(column.words for column in like.sources)
    wanted = ("number", "empty", *["category", "constant", "text"] * has_words)
    margin = next((at for at in every if any(sheet.columns[at].texts)), 0)
    without_ids = [at for at in every if kinds[at] != "id"]
    useful = [at for at in every if kinds[at] in wanted]
    layout = _layout(like, len(every))
    for places in dict.fromkeys(map(tuple, (every, without_ids, every[margin:], useful))):
        for dropped in ((), ("answer",), ("unused",), ("answer", "unused")):
            columns = [column for column in layout if column.role not in dropped]
            pairs = list(zip(places, columns, strict=False))
            if len(columns) == len(places) and all(_suits(sheet, *pair, like) for pair in pairs):
                found = {column: at for at, column in pairs}
                yield [found[column] for column in like.sources]


def _is_strange(cells: Cells, column: Column, learnt: Array) -> bool:
    """Whether most cells are new words, or lie well outside the range that was learnt."""
    if column.words:
        return bool(np.isnan(cells.places(column.words)).mean() > 0.5)
    reach = np.ptp(learnt) / 4
    return bool(
        ((cells.values < learnt.min() - reach) | (cells.values > learnt.max() + reach)).mean() > 0.5
    )


def _layout(like: Table, width: int) -> list[Column]:
    """The training file's columns. A table that was not read from a file implies them."""
    if like.columns:
        return list(like.columns)
    answer = Column(like.label, "answer")
    named = {column.name: column for column in (*like.sources, answer)}
    numbered = [f"column {at + 1}" for at in range(width)]
    if set(like.features) <= set(numbered) and width > len(like.features):
        return [named.get(name, Column(name, "unused")) for name in numbered]
    return [*like.sources, answer] if like.label_is_last else [answer, *like.sources]


def _suits(sheet: Sheet, at: int, column: Column, like: Table) -> bool:
    """Any words or whole numbers will do as classes, since the labels given need not be right."""
    cells = sheet.columns[at]
    if column.role == "answer" and like.classes:
        return (
            not (cells.parsed.values % 1 > 0).any()
            or not np.isnan(cells.places(like.classes)).any()
        )
    if column.role == "input" and key(sheet.names[at]) == key(like.label) and sheet.has_header:
        return False
    if column.role == "input" and not column.words:
        return not (cells.has_words and np.isnan(cells.parsed.values).all())
    return True


def _check(sheet: Sheet, at: int, column: Column, like: Table) -> None:
    """Point out words that the run never met, and refuse numbers in another unit."""
    cells = sheet.columns[at]
    if column.words:
        unknown = cells.take(np.isnan(cells.places(column.words))).spellings
        if unknown:
            sheet.notes.append(
                f"Took {counted(list(unknown), 'new word')} in {column.name} as missing."
            )
    elif like.columns and (units := {cells.parsed.unit, column.unit}) != {column.unit}:
        learnt = like.inputs[:, like.spans[like.sources.index(column)]]
        bare = learnt if cells.parsed.unit else cells.values
        if "" not in units or ("%" in units and np.nanmax(np.abs(bare), initial=0) <= 1):
            written = f"with {column.unit}" if column.unit else "as plain numbers"
            cause = f"is in another unit than the training file, which wrote it {written}"
            sheet.refuse(at, np.abs(cells.parsed.values) > 0, cause)
