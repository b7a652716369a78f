"""Numbers as people write them: 1.5, 1,5, 1 234,5, $8.10, 79%, or a mark that there is none."""

import math
import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.data.table import NO_NUMBER

CURRENCIES = "$€£¥₹₩₽"
SHORT_UNITS = rf"[%{CURRENCIES}]|°[CF]?|[kcmµμn]?[gmsl][²³23]?|k?Hz|k?[WV]|lbs?|oz|ft|in|min|h|yrs?"
# Is 1.234 about one, or about a thousand? The groups are what stands on either side of the mark.
TWO_WAYS = re.compile(r"^((?:Rs\.|[^\d.,])*[1-9]\d{0,2})[.,](\d{3})(?![\d.,]|[eE][-+\d])")
_LOSS = re.compile(r"^\(([^a-z]+)\)$|^(.*\d)-$")  # as accountants write -5: (5) or 5-
_GROUPED = re.compile(r"([-+]?\d{1,3}([\s,.'\u2019])\d{2,3}(?:\2\d{2,3})*(?<=\d{3}))([.,]\d+)?")
_DIGITS = r"[-+]?[.,]?\d(?:[\d.,'\u2019\s]*\d)?"
_UNIT_BEFORE = re.compile(
    rf"([-+]?)([A-Z]{{0,2}}[{CURRENCIES}]|USD|EUR|GBP|CHF|Rs\.?)\s*({_DIGITS})"
)
_UNIT_AFTER = re.compile(rf"({_DIGITS})(\s*(?:{SHORT_UNITS})|\s[^\W\d_][^\s\d]{{0,5}})")


class Number(NamedTuple):
    value: float  # NaN if the cell says that there is none
    unit: str = ""
    decimal: str = ""  # the mark that this cell proves to be the decimal one


def number(text: str) -> Number | None:
    """A cell's number, or None if it is words. A doubtful 1,234 is read as a decimal.

    >>> number("-$1,200.50"), number("1,234"), number("1_2")
    (Number(value=-1200.5, unit='$', decimal='.'), Number(value=1.234, unit='', decimal=''), None)
    """
    if text.lower() in NO_NUMBER:
        return Number(math.nan)
    text, unit = text.replace("−", "-").replace("\uff0e", "."), ""
    if text.endswith((")", "-")):
        text = _LOSS.sub(r"-\1\2", text)
    if found := _UNIT_BEFORE.fullmatch(text):
        text, unit = found[1] + found[3], found[2]
    elif found := _UNIT_AFTER.fullmatch(text):
        text, unit = found[1], found[2].strip()
    if "_" in text or text.endswith(","):  # float() would take 1_2 for 12
        return None
    with suppress(ValueError):
        mark = "" if TWO_WAYS.search(text) else "," if "," in text else "." * ("." in text)
        return Number(float(text.replace(",", ".")), unit, mark)
    if (found := _GROUPED.fullmatch(text)) and not (found[3] or "").startswith(found[2]):
        fraction = found[3] or {",": ".0", ".": ",0"}.get(found[2], "")
        return Number(float(f"{found[1].replace(found[2], '')}.{fraction[1:]}"), unit, fraction[:1])
    return None


def is_number(text: str) -> bool:
    found = number(text)
    return found is not None and not math.isnan(found.value)


class Parsed(NamedTuple):
    """Many cells' numbers."""

    values: Array  # NaN where there is none
    is_word: Array
    has_other_unit: Array  # such as 300 g among kilograms, which counts as a word too
    unit: str


def parse(texts: Array) -> Parsed:
    """`number` for a column. Plain numbers, which are most, are left to NumPy."""
    values, units = np.full(len(texts), np.nan), np.zeros(len(texts), object)
    plain = (np.strings.rstrip(texts, "0123456789") != texts) & (np.strings.find(texts, "_") < 0)
    try:
        values[plain] = np.strings.replace(texts[plain], ",", ".").astype(float)
    except ValueError:
        plain[:] = False
    is_word, units[:] = np.zeros(len(texts), bool), ""
    for at, text in zip(np.flatnonzero(~plain).tolist(), texts[~plain].tolist(), strict=True):
        if found := number(text):
            values[at], units[at] = found.value, found.unit
        else:
            is_word[at] = True

    counts = Counter(units[np.abs(values) > 0].tolist())  # 0 is the same in any unit
    if any(set(unit) & set(CURRENCIES) for unit in counts):
        counts.pop("", None)  # people write the sign on some rows only
    unit = max(counts, key=counts.__getitem__, default="")
    other = (np.abs(values) > 0) & (units != unit) & ((units != "") | ("" in counts))
    return Parsed(np.where(other, np.nan, values), is_word | other, other, unit)
