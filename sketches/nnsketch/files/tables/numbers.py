"""Numbers as people write them: 1.5, 1,5, 1 234,5, or a mark that says there is none."""

import math
import re
from contextlib import suppress

import numpy as np

from nn_core.data import Array

MISSING = {"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}
_NO_NUMBER = {mark.lower() for mark in MISSING} | {"none", "-", "--", "–", "—", "."}
_GROUPED = re.compile(r"([-+]?\d{1,3}([\s,.'\u2019])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
TWO_WAYS = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")  # 1,234: about one, or over a thousand?
WITH_UNIT = re.compile(r"-?[$€£¥]\s?[\d.,]+|-?[\d.,]+(\s\D{1,4}|[%€]|°.?|[kmc]?[mg])")


def number(text: str) -> float | None:
    """The value of a cell: NaN if it is missing, and None if it is words."""
    if text.lower() in _NO_NUMBER:
        return math.nan
    if "_" in text or text.endswith(","):  # float() would take 1_2 for 12
        return None
    text = text.replace("−", "-")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        match = _GROUPED.fullmatch(text)
        return float(f"{match[1].replace(match[2], '')}.{match[3] or 0}") if match else None


def is_number(text: str) -> bool:
    value = number(text)
    return value is not None and not math.isnan(value)


def parse(cells: Array) -> tuple[Array, Array]:
    """A column's values, NaN where there is none, and which of its cells are words."""
    if not np.any(np.strings.find(cells, "_") >= 0):
        with suppress(ValueError):
            return cells.astype(float), np.zeros(len(cells), bool)
    texts = cells.tolist()
    known = {text: number(text) for text in set(texts)}
    values = [known[text] for text in texts]
    return np.array(values, float), np.array([value is None for value in values], bool)


def decimal_marks(cells: Array) -> set[str]:
    """Which of the point and the comma these cells prove to be a decimal mark."""
    marks: set[str] = set()
    for text in set(cells.tolist()):
        found = re.findall("[.,]", text)
        if found and is_number(text) and not TWO_WAYS.fullmatch(text):
            repeats = found.count(found[-1]) > 1  # 1.234.567 parts thousands
            marks |= {".", ","} - {found[-1]} if repeats else {found[-1]}
    return marks
