"""A sheet and the decisions about its columns, made into a table."""

import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nn_core.data import Array
from nn_core.data.table import Column, Table
from nn_core.errors import InputError, require_memory
from nnsketch.files.reading import counted, first_few, how_many
from nnsketch.files.tables.columns import USEFUL
from nnsketch.files.tables.rows import MOST_COLUMNS
from nnsketch.files.tables.sheets import Sheet

MOST_CLASSES = 100
LEFT_OUT = {"id": "ID", "date": "date", "text": "text", "constant": "unvarying", "empty": "empty"}


def build(name: str, sheet: Sheet, decided: Sequence[Column]) -> tuple[Table, list[str]]:
    """The table, and notes on what was read."""
    if len(sheet.lines) < 2:
        raise InputError("it has only one row: give each example a row of its own.")
    sheet = replace(sheet, notes=list(sheet.notes))
    columns = [_completed(sheet, at, column) for at, column in enumerate(decided)]
    answers, sources = (
        [at for at, column in enumerate(columns) if column.role == role]
        for role in ("answer", "input")
    )
    for kind, adjective in LEFT_OUT.items():
        if names := [each.name for each in columns if (each.role, each.kind) == ("unused", kind)]:
            sheet.notes.append(f"Left out {counted(names, f'{adjective} column')}.")
    label, targets, classes = _answer(sheet, columns, answers)
    if not sources:
        others = [f"{each.name}: {each.kind}" for each in columns if each.role == "unused"]
        raise InputError(
            f"it has no column of numbers or of a few different words besides the label, {label}"
            + f", only {counted(others, 'other')}" * bool(others)
            + ". Add one, or pick another label with --label."
        )
    if len({columns[at].name for at in answers + sources}) < len(answers + sources):
        raise InputError("two of its columns in use have the same name: rename or drop one.")

    features = tuple(feature for at in sources for feature in columns[at].features)
    kept = ~np.isnan(targets)
    sheet.note_rows(~kept, "Left out for a missing answer")
    inputs = read_inputs(sheet, {at: columns[at] for at in sources}, kept)
    gaps = np.isnan(inputs)
    inputs[gaps] = 0
    targets = targets[kept].astype(int if classes else float)
    table = Table(
        name, features, inputs, label, targets, classes, answers[0] > sources[-1],
        columns=tuple(columns), gaps=gaps if gaps.any() else None,
    )  # fmt: skip
    used = counted([columns[at].name for at in sources], "input")
    kind = f"with {counted(classes, 'class')}" if classes else "a quantity"
    rows = how_many(len(targets), "row")
    summary = f"Read {rows} of {name}: {used}; the answer is {label}, {kind}."
    return table.filled_from(slice(None)), [summary, *sheet.notes]


def read_inputs(
    sheet: Sheet, sources: dict[int, Column], rows: Array | slice, fills: bool = True
) -> Array:
    """The columns at these places as (rows, features), with NaN for what is missing."""
    width, count = sum(len(each.features) for each in sources.values()), len(sheet.lines[rows])
    if width > MOST_COLUMNS:
        raise InputError(f"its words make over {MOST_COLUMNS:,} inputs, the limit: use --features.")
    require_memory(8 * count * width, "use fewer rows, or fewer columns of words")
    inputs, first, gaps = np.empty((count, width)), 0, []
    for at, column in sources.items():
        values = _values(sheet, at, column)[rows]
        inputs[:, first : first + len(column.features)] = column.encode(values)
        first += len(column.features)
        if missing := np.isnan(values).sum():
            gaps.append(f"{missing:,} in {column.name}")
    if gaps:
        fate = "get the training rows' mean" if fills else "leave their rows with no answer"
        sheet.notes.append(f"Missing inputs, which {fate}: {first_few(gaps)}.")
    return inputs


def _values(sheet: Sheet, at: int, column: Column) -> Array:
    if column.kind == "category":
        return sheet.columns[at].places(column.words)
    return sheet.numbers(at)


def _completed(sheet: Sheet, at: int, column: Column) -> Column:
    """With the words, or the unit and the decimal mark, that its cells have."""
    cells, column = sheet.columns[at], Column(column.name, column.role, column.kind)
    if column.role == "unused" or column.kind not in USEFUL:
        return column
    column = replace(column, decimal=sheet.marks[at])
    if column.kind == "number":
        return replace(column, unit=cells.parsed.unit)
    if len(cells.spellings) > MOST_CLASSES:
        flag = "--label" if column.role == "answer" else "--features"
        raise InputError(
            f"{column.name} holds over {MOST_CLASSES} different words, so it looks like names or "
            f"IDs: choose again with {flag}."
        )
    for word, texts in cells.spellings.items():
        if len(texts) > 1:
            sheet.notes.append(
                f"Took {counted(texts, 'spelling')} in {column.name} as one, {word}."
            )
    return replace(column, words=tuple(cells.spellings))


def _answer(
    sheet: Sheet, columns: list[Column], places: list[int]
) -> tuple[str, Array, tuple[str, ...]]:
    """The label's name, each row's target or NaN, and the classes."""
    answers = [columns[at] for at in places]
    label = " & ".join(column.name for column in answers)
    values = np.column_stack([_values(sheet, at, columns[at]) for at in places])
    known = ~np.isnan(values).any(axis=1)
    if not known.any():
        raise InputError(f"every row lacks {label}: fill it in, or choose again with --label.")
    if (values[known] == values[known][0]).all():
        only = sheet.columns[places[0]].spelt()[known.argmax()][:40]
        raise InputError(
            f"{label} holds only one class, {only}: add rows of another, or pick the column of "
            "answers with --label."
        )
    if len(answers) == 1:
        return label, values[:, 0], answers[0].words
    if amounts := [column.name for column in answers if not column.words]:
        raise InputError(
            f"{amounts[0]} is a quantity, which is learnt and scored alone, in its own unit: "
            "make it the only answer, and leave out the others (--ignore)."
        )

    # Each combination of several columns' words is a class.
    combinations, found = np.unique(values[known].astype(int), axis=0, return_inverse=True)
    if len(combinations) > MOST_CLASSES:
        raise InputError(f"{label} makes over {MOST_CLASSES} classes together: give fewer labels.")
    spelt = [
        [each.words[at] for each, at in zip(answers, row, strict=True)] for row in combinations
    ]
    targets = np.full(len(values), np.nan)
    if all(sorted(row) == ["0"] * (len(row) - 1) + ["1"] for row in spelt):  # one-hot
        names = [answers[row.index("1")].name for row in reversed(spelt)]
        prefix = os.path.commonprefix(names).rpartition("_")[0]  # noqa: RUF071
        targets[known] = len(names) - 1 - found
        sheet.notes.append(f"Took {counted(names, 'column')} of 0 and 1 as one label.")
        return prefix or "class", targets, tuple(name.removeprefix(f"{prefix}_") for name in names)
    targets[known] = found
    return label, targets, tuple(" & ".join(row) for row in spelt)
