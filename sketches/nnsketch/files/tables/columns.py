"""Deciding, once, each column's role and kind."""

import shlex
from collections.abc import Sequence

import numpy as np

from nn_core.data.table import Column, Kind, Role
from nn_core.errors import InputError
from nn_core.experiments.reading import TableChoices
from nnsketch.files.tables.cells import Cells
from nnsketch.files.tables.headers import is_answer_name
from nnsketch.files.tables.kinds import is_classes, kind_of
from nnsketch.files.tables.sheets import Sheet, key

USEFUL = ("number", "category")
SMALL = 20  # rows: in a smaller table, each may have a class of its own


class LabelNeededError(InputError):
    """Several columns could be the answer, and a person must pick."""

    def __init__(self, sheet: Sheet, places: Sequence[int]) -> None:
        self.places, self.names = places, (names := [sheet.names[at] for at in places])
        flags = " or ".join(f"--label {_typed(name)}" for name in names)
        super().__init__(f"the answer could be {' or '.join(names)}: choose with {flags}.")


def _typed(name: str) -> str:
    name = name.removeprefix("column ")
    return f'"{name}"' if shlex.quote(name) != name else name


def decide(sheet: Sheet, choices: TableChoices) -> list[Column]:
    """What the person chose, and for the rest what the cells suggest."""
    answers, features, ignored, categories, quantities = (
        list(dict.fromkeys(map(sheet.find, getattr(choices, name))))
        for name in ("label", "features", "ignore", "categories", "quantities")
    )
    kinds = [kind_of(sheet, at) for at in range(len(sheet.names))]
    if both := [at for at in answers if at in features]:
        name = sheet.names[both[0]]
        raise InputError(f"{name} is both the label and an input: change --label or --features.")
    free = [at for at in range(len(kinds)) if at not in features + ignored]
    answers = answers or _answers(sheet, kinds, free)

    columns = []
    for at, (name, kind) in enumerate(zip(sheet.names, kinds, strict=True)):
        wanted = at in features if features else kind in USEFUL or at in categories + quantities
        role: Role = "input" if wanted and at not in ignored else "unused"
        role = "answer" if at in answers else role
        if at in categories + quantities:
            kind = "category" if at in categories else "number"
        else:
            kind = kind_as(role, kind, sheet.columns[at])
        columns.append(Column(name, role, kind))
    return columns


def kind_as(role: Role, kind: Kind, cells: Cells) -> Kind:
    """What a column of this kind is taken for, once it has this role."""
    if role != "unused" and kind not in USEFUL:
        kind = "category" if cells.has_words else "number"
    return "category" if role == "answer" and not cells.has_words and is_classes(cells) else kind


def _answers(sheet: Sheet, kinds: list[Kind], free: list[int]) -> list[int]:
    """The one column that is named like an answer, or else the last that could be one."""
    named = [at for at in free if is_answer_name(sheet.names[at])]
    free = [at for at in free if kinds[at] != "empty"]
    useful = [at for at in free if kinds[at] in USEFUL]
    if not free:
        raise InputError("no column is left to be the answer: name it with --label.")
    while len(useful) > 2 and useful[-1] not in named and _is_sparse(sheet.columns[useful[-1]]):
        useful.pop()
    last, cells = free[-1], sheet.columns[free[-1]]
    each_its_own = kinds[last] == "text" and len(sheet.lines) < SMALL and "" not in cells.texts
    if useful and not (each_its_own and kinds[useful[-1]] == "number"):
        is_one_class = kinds[last] == "constant" and len(useful) < 3 and not _is_sparse(cells)
        last = last if is_one_class else useful[-1]

    if len(named) > 1 and last not in named:
        raise LabelNeededError(sheet, named)
    if named:
        return [last if last in named else named[0]]
    if group := _one_hot(sheet, useful):
        return group
    if last in useful[1:] and _first_is_likely(sheet, kinds, useful[0], last):
        raise LabelNeededError(sheet, [useful[0], last])
    return [last]


def _is_sparse(cells: Cells) -> bool:
    """Mostly blank, as a column of remarks is."""
    blanks = cells.counts[cells.texts == ""].sum()
    return "" not in cells.spellings and blanks > 0.7 * len(cells.codes)


def _first_is_likely(sheet: Sheet, kinds: list[Kind], first: int, last: int) -> bool:
    """The first column looks like classes, and the last like a quantity or the lesser answer."""
    left, right, is_words = sheet.columns[first], sheet.columns[last], kinds[first] == "category"
    if not (1 < len(left.spellings) <= len(sheet.lines) / 2 and (is_words or is_classes(left))):
        return False
    is_amount = not is_classes(right) or (is_words and len(right.spellings) > 10)
    is_named = key(sheet.names[first]) in ("type", "category")
    return is_named or (kinds[last] == "number" and is_amount)


def _one_hot(sheet: Sheet, useful: list[int]) -> list[int]:
    """The last columns, if each row has a 1 in exactly one of them and 0 in the others."""
    total = np.zeros(len(sheet.lines))
    for count, at in enumerate(useful[:0:-1], 1):
        values = sheet.columns[at].values
        total += values
        if not np.isin(values, (0, 1)).all() or total.max() > 1:
            break
        if total.min() == 1:  # in a few rows, two columns may be opposites by chance
            return useful[-count:] if count > 2 or (count == 2 and len(total) >= SMALL) else []
    return []
