"""A table's label column as classes or as a quantity."""

from collections import Counter, defaultdict

import numpy as np

from nn_core.data import Array
from nn_core.errors import InputError
from nnsketch.files.reading import counted
from nnsketch.files.tables.numbers import MISSING, number
from nnsketch.files.tables.sheets import Sheet, tidy

MOST_CLASSES, MOST_NUMBERED_CLASSES = 100, 20


def is_quantity(sheet: Sheet, at: int) -> bool:
    """Numbers are classes only if they are whole, few, and used more than once."""
    values, is_word = sheet.parsed(at)
    values = values[~np.isnan(values)]
    if len(values) <= is_word.sum():
        return False
    distinct = np.unique(values)
    few = len(distinct) <= min(MOST_NUMBERED_CLASSES, max(3, len(values) // 2))
    return not (few and all(value.is_integer() and abs(value) < 1e15 for value in distinct))


def is_missing(cells: Array) -> Array:
    return np.array([cell in MISSING for cell in cells.tolist()])


def classify(sheet: Sheet, at: int, kept: Array) -> tuple[Array, tuple[str, ...]]:
    """Each kept row's class, and the classes' names: numbers in order, then words."""
    cells = sheet.columns[at][kept].tolist()
    counts = Counter(cells)
    spellings = defaultdict(list)
    for cell in counts:
        spellings[_identity(cell)].append(cell)
        if len(spellings) > MOST_CLASSES:
            raise InputError(
                f"{sheet.names[at]} holds over {MOST_CLASSES} different labels, so it looks like "
                "names or ids: pick the column of answers with --label."
            )
    index: dict[str, int] = {}
    classes = []
    for place, (_, alike) in enumerate(sorted(spellings.items())):
        alike.sort(key=lambda cell: (-counts[cell], cell))
        index |= dict.fromkeys(alike, place)
        classes.append(plain(alike[0]))
        if len(alike) > 1:
            sheet.notes.append(f"Took {counted(alike, 'spelling')} as one class, {classes[-1]}.")
    return np.array([index[cell] for cell in cells]), tuple(classes)


def plain(cell: str) -> str:
    """A label as it is shown: 1.0 becomes 1."""
    value = number(cell)
    is_padded = value is not None and value.is_integer() and not cell.lstrip("+-").isdecimal()
    return f"{value:.0f}" if is_padded else tidy(cell)


def _identity(cell: str) -> tuple[float, str]:
    value = number(cell)
    return (value, "") if value is not None and np.isfinite(value) else (np.inf, tidy(cell).lower())
