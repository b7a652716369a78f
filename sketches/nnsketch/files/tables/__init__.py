"""Tables of points in, and tables out. docs/data.md gives the rules."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nn_core.data import Array, Table
from nn_core.errors import InputError
from nnsketch.files.reading import counted, data_name, opened
from nnsketch.files.tables import labels
from nnsketch.files.tables.rows import csv_text
from nnsketch.files.tables.sheets import Sheet, key, read_sheet

_UNIT = re.compile(r"[(\[].*")


def read_table(
    path: str | Path, label: str = "", features: Sequence[str] = ()
) -> tuple[Table, list[str]]:
    """Points to train on, and notes on what was read. Columns go by name or number."""
    with opened(path) as file:
        sheet = read_sheet(file)
        answer = sheet.find(label) if label else len(sheet.names) - 1
        picked = [sheet.find(name) for name in features] or _input_columns(sheet, answer)
        if answer in picked:
            raise InputError(
                f"{sheet.names[answer]} is both the label and an input: "
                "change --label or --features."
            )
        names = tuple(sheet.names[at] for at in picked)
        if len({*names, sheet.names[answer]}) <= len(names):
            raise InputError("two of its columns in use have the same name: rename or drop one.")
        inputs = np.column_stack([sheet.numbers(at) for at in picked])
        kept, targets, classes = _answers(sheet, answer, ~np.isnan(inputs).any(axis=1))
    table = Table(
        data_name(file),
        names,
        inputs[kept],
        sheet.names[answer],
        targets,
        classes,
        answer > max(picked),
    )
    kind = counted(classes, "class") if classes else "a quantity"
    summary = f"Read {len(targets):,} rows of {table.name}: {counted(names, 'input')}"
    return table, [f"{summary}; {table.label} is {kind}.", *sheet.notes]


def _input_columns(sheet: Sheet, answer: int) -> list[int]:
    columns = [at for at in range(len(sheet.names)) if at != answer]
    for kind, test in ("text", sheet.is_text), ("empty", sheet.is_empty), ("index", sheet.is_index):
        unfit = [at for at in columns if test(at)]
        if unfit and (kind != "index" or len(unfit) < len(columns)):
            names = [sheet.names[at] for at in unfit]
            hint = ": if the answers are there, use --label" if kind == "text" else ""
            sheet.notes.append(f"Left out {counted(names, f'{kind} column')}{hint}.")
            columns = [at for at in columns if at not in unfit]
    if not columns:
        raise InputError(
            f"it has no column of plain numbers besides the label, {sheet.names[answer]}: "
            "add one, or pick another label with --label."
        )
    if len(columns) > 1 and sheet.counts_rows(columns[0]):
        name = sheet.names[columns[0]]
        sheet.notes.append(f"{name} counts the rows: if it is no input, use --features.")
    return columns


def _answers(sheet: Sheet, at: int, complete: Array) -> tuple[Array, Array, tuple[str, ...]]:
    """Which rows are kept, their targets, and the classes."""
    quantities = sheet.numbers(at) if labels.is_quantity(sheet, at) else None
    unknown = labels.is_missing(sheet.columns[at]) if quantities is None else np.isnan(quantities)
    kept = complete & ~unknown
    if not kept.any():
        column, flag = (sheet.names[at], "label") if unknown.all() else ("an input", "features")
        raise InputError(f"every row lacks {column}: fill it in, or choose again with --{flag}.")
    sheet.note_rows(~kept, "Left out for a missing value")
    if quantities is None:
        targets, classes = labels.classify(sheet, at, kept)
    else:
        targets, classes = quantities[kept], ()
    if targets.min() == targets.max():
        raise InputError(
            f"{sheet.names[at]} holds only one class, {sheet.columns[at][kept.argmax()][:40]}: "
            "add rows of another, or pick the column of answers with --label."
        )
    return kept, targets, classes


def read_points(path: str | Path, like: Table) -> tuple[Array, list[str]]:
    """Inputs to predict from, in the file's order, with NaN where one is missing."""
    with opened(path) as file:
        sheet = read_sheet(file)
        picked = _by_name(sheet, like) or _by_position(sheet, like)
        inputs = np.column_stack([sheet.numbers(at) for at in picked])
    sheet.note_rows(np.isnan(inputs).any(axis=1), "No answer where an input is missing")
    names = counted([sheet.names[at] for at in picked], "input")
    return inputs, [f"Read {len(inputs):,} rows of {file.name}: {names}.", *sheet.notes]


def _by_name(sheet: Sheet, like: Table) -> list[int]:
    """Names match as they are, or else without the units in their brackets."""
    if not sheet.has_header:
        return []
    if {*map(key, sheet.names)} & {*map(key, like.features)}:
        return [sheet.find(name) for name in like.features]
    given, wanted = (
        [key(_UNIT.sub("", n)) for n in names] for names in (sheet.names, like.features)
    )
    matched = len(set(wanted)) == len(wanted) and all(given.count(name) == 1 for name in wanted)
    return [given.index(name) for name in wanted] if matched else []


def _by_position(sheet: Sheet, like: Table) -> list[int]:
    places = {f"column {at + 1}": at for at in range(len(sheet.names))}
    if all(name in places for name in like.features):  # the training file had no header either
        picked = [places[name] for name in like.features]
        shifted = len(places) > len(picked) and 0 in picked and sheet.is_index(0)
        answer = places.get(like.label)
        if not shifted and (answer is None or _could_be_label(sheet, answer, like)):
            return picked
    columns = [at for at in places.values() if not sheet.is_text(at)]
    if sheet.has_header:
        columns = [at for at in columns if key(sheet.names[at]) != key(like.label)]
    if len(columns) > len(like.features):
        columns = [at for at in columns if not sheet.is_index(at)]
    if len(columns) == len(like.features) + 1:
        end = columns[-1 if like.label_is_last else 0]
        if _could_be_label(sheet, end, like):
            columns.remove(end)
            sheet.notes.append(f"Took {sheet.names[end]} as labels, and ignored it.")
    if len(columns) != len(like.features):
        raise InputError(
            f"the run takes {counted(like.features, 'input')} and this file's columns of numbers "
            f"come to {len(columns)}: give just those inputs, or a header that names them."
        )
    if sheet.has_header:
        pairs = [
            f"{sheet.names[at]} as {name}" for at, name in zip(columns, like.features, strict=True)
        ]
        sheet.notes.append(f"The names differ from the run's, so took {counted(pairs, 'column')}.")
    return columns


def _could_be_label(sheet: Sheet, at: int, like: Table) -> bool:
    """Any words or whole numbers will do, since the labels given need not be right."""
    if sheet.is_text(at) or not like.classes:
        return True
    values = sheet.parsed(at)[0]
    return not np.any(values % 1 > 0) or {*map(labels.plain, sheet.columns[at])} <= {*like.classes}


def table_text(table: Table) -> str:
    """CSV that `read_table` reads back."""
    targets = table.targets.tolist()
    answers = [table.classes[target] for target in targets] if table.classes else targets
    rows = ([*row, answer] for row, answer in zip(table.inputs.tolist(), answers, strict=True))
    return csv_text([[*table.features, table.label], *rows])
