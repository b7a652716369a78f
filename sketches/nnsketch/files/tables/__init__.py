"""Tables in, and tables out. docs/data.md gives the rules.

A file becomes `rows`, and those a `sheet` of `cells`. `columns` decides what each column is for,
and `building` makes the table. New rows are read by the same decisions, after `matching`.
"""

from collections.abc import Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from nn_core.data import Array, Table
from nn_core.data.table import Column
from nn_core.experiments.reading import FileChoices, TableChoices
from nnsketch.files.reading import counted, data_name, how_many, opened
from nnsketch.files.tables.building import build, read_inputs
from nnsketch.files.tables.columns import decide
from nnsketch.files.tables.matching import match
from nnsketch.files.tables.rows import csv_text
from nnsketch.files.tables.sheets import Sheet, read_sheet

origins = WeakKeyDictionary[Table, tuple[Path, TableChoices]]()  # to look at its file again


def read_table(path: str | Path, choices: TableChoices | None = None) -> tuple[Table, list[str]]:
    """Examples to train on, and notes on what was read."""
    choices = choices or TableChoices()
    with opened(path) as file:
        sheet = read_sheet(file, choices)
        columns = decide(sheet, choices)
    return table_of(file, choices, sheet, columns)


def table_of(
    path: Path, choices: TableChoices, sheet: Sheet, columns: Sequence[Column]
) -> tuple[Table, list[str]]:
    with opened(path):
        table, notes = build(data_name(path), sheet, columns)
    origins[table] = path.resolve(), choices
    return table, notes


def read_points(
    path: str | Path, like: Table, choices: FileChoices | None = None
) -> tuple[Array, list[str]]:
    """Inputs to predict from, in the file's order, with NaN where one is missing."""
    with opened(path) as file:
        sheet = read_sheet(file, choices, learnt=like.sources)
        sources = match(sheet, like)
        inputs = read_inputs(sheet, sources, slice(None), fills=bool(like.columns))
    names = counted([sheet.names[at] for at in sources], "input")
    return inputs, [f"Read {how_many(len(inputs), 'row')} of {file.name}: {names}.", *sheet.notes]


def table_text(table: Table) -> str:
    """CSV that `read_table` reads back. What was missing stays missing."""
    columns = []
    for column, span in zip(table.sources, table.spans, strict=True):
        cells = _written(column.decode(table.inputs[:, span]), column.words)
        if table.gaps is not None:
            cells[table.gaps[:, span.start]] = ""
        columns.append([column.name, *cells])
    columns.append([table.label, *_written(table.targets, table.classes)])
    return csv_text(zip(*columns, strict=True))


def _written(values: Array, words: tuple[str, ...]) -> Array:
    return np.array(words, object)[values] if words else values.astype(object)
