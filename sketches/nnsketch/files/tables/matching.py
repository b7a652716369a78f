"""Finding a run's input columns in a file of new rows."""

import re

import numpy as np

from nn_core.data.table import Column, Table
from nn_core.errors import InputError
from nnsketch.files.reading import counted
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


def is_example(like: Table, cells: list[str]) -> bool:
    """Whether a row has a word that the run knows, and none of its columns' names."""
    given = {*map(key, cells)}
    words = {key(word) for column in like.sources for word in column.words}
    return bool(given & words) and given.isdisjoint(key(column.name) for column in like.sources)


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
    """The columns must be the training file's, with or without its answers and unused ones."""
    every = list(range(len(sheet.names)))
    wants_words = any(column.words for column in like.sources)
    kinds = ("number", "empty", *["category", "constant", "text"] * wants_words)
    with_text = [at for at in every if kind_of(sheet, at) != "id"]
    useful = [at for at in every if kind_of(sheet, at) in kinds]
    layout, sources = _layout(like, len(every)), like.sources
    has_id = any(column.kind == "id" for column in layout)
    for places in (every if has_id else with_text, with_text, every, useful):
        for dropped in ((), ("answer",), ("unused",), ("answer", "unused")):
            columns = [column for column in layout if column.role not in dropped]
            pairs = list(zip(places, columns, strict=False))
            if len(columns) == len(places) and all(_suits(sheet, *pair, like) for pair in pairs):
                found = {column: at for at, column in pairs}
                if sheet.has_header:
                    taken = [f"{sheet.names[found[each]]} as {each.name}" for each in sources]
                    sheet.note(
                        f"The names differ from the run's, so took {counted(taken, 'column')}."
                    )
                return [found[column] for column in sources]
    names = counted([column.name for column in sources], "input")
    raise InputError(
        f"the run takes {names}, which this file's columns do not match: give just those inputs, "
        "or a header that names them."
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
    has_numbers = not np.isnan(cells.parsed.values).all()
    if column.role == "answer" and like.classes:
        return (
            not (cells.parsed.values % 1 > 0).any()
            or not np.isnan(cells.places(like.classes)).any()
        )
    if column.role == "input" and key(sheet.names[at]) == key(like.label) and sheet.has_header:
        return False
    if column.role == "input" and not column.words:
        return has_numbers or not cells.parsed.is_word.any()
    return True


def _check(sheet: Sheet, at: int, column: Column, like: Table) -> None:
    """Point out words that the run never met, and refuse numbers in another unit."""
    cells = sheet.columns[at]
    if column.words:
        unknown = cells.take(np.isnan(cells.places(column.words))).spellings
        if unknown:
            sheet.note(f"Took {counted(list(unknown), 'new word')} in {column.name} as missing.")
    elif like.columns and (units := {cells.parsed.unit, column.unit}) != {column.unit}:
        learnt = like.inputs[:, like.spans[like.sources.index(column)]]
        bare = learnt if cells.parsed.unit else cells.values
        if "" not in units or ("%" in units and np.nanmax(np.abs(bare), initial=0) <= 1):
            written = f"with {column.unit}" if column.unit else "as plain numbers"
            cause = f"is in another unit than the training file, which wrote it {written}"
            sheet.refuse(at, np.abs(cells.values) > 0, cause)
