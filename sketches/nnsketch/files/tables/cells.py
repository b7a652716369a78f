"""One column's cells. Each different text is kept, and read, only once."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from nn_core.data import Array
from nn_core.data.table import MISSING, word_key
from nnsketch.files.tables import numbers
from nnsketch.files.tables.rows import unquoted

MANY = 1000  # different texts: past this a column is no category, and repeats are not looked for
TICKS = ("x", "y", "yes", "true", "✓", "✔")
TEXT = np.dtypes.StringDType()


@dataclass(frozen=True, eq=False)
class Cells:
    texts: Array
    codes: Array  # (rows,) each row's place in `texts`

    def spelt(self) -> list[str]:
        return self.texts[self.codes].tolist()

    def take(self, rows: Array) -> "Cells":
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Cells(self.texts[used], codes)

    @cached_property
    def counts(self) -> Array:
        """How many rows hold each text."""
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def parsed(self) -> numbers.Parsed:
        return numbers.parse(self.texts)

    @property
    def values(self) -> Array:
        """Each row's number, or NaN. `Sheet.numbers` checks them too."""
        return self.parsed.values[self.codes]

    @property
    def has_words(self) -> bool:
        return bool(self.parsed.is_word.any())

    @cached_property
    def marked(self) -> Array:
        """Which texts are numbers with a point or a comma."""
        has_mark = (np.strings.find(self.texts, ".") >= 0) | (np.strings.find(self.texts, ",") >= 0)
        return has_mark & ~np.isnan(self.parsed.values)

    @cached_property
    def decimal_marks(self) -> set[str]:
        """Which of the point and the comma these cells prove to be a decimal mark."""
        found = map(numbers.number, self.texts[self.marked][:MANY].tolist())
        return {each.decimal for each in found if each} - {""}

    def doubtful(self, marks: str = ".,") -> Array:
        """Which texts are like 1.234, with one of these marks."""
        found = self.marked & np.any([np.strings.find(self.texts, mark) >= 0 for mark in marks], 0)
        found[found] = [bool(numbers.TWO_WAYS.search(text)) for text in self.texts[found].tolist()]
        return found

    def without_thousands(self, mark: str) -> "Cells":
        """With 1200 for each 1,200, if this is the mark that parts thousands."""
        if not (grouped := self.doubtful(mark)).any():
            return self
        texts = self.texts.copy()
        texts[grouped] = [numbers.TWO_WAYS.sub(r"\1\2", text) for text in texts[grouped].tolist()]
        return Cells(texts, self.codes)

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """Each word, by its commonest spelling: numbers in order, and then the alphabet."""
        rows = Counter[str]()
        for text, times in zip(self.texts[:MANY].tolist(), self.counts.tolist(), strict=False):
            rows[text] += times
        missing = MISSING
        others = [text for text in rows if text.lower() not in missing]
        code = "[A-Z]{2}" if "NA" in rows else "[a-z]{2}"
        if others and all(re.fullmatch(code, text) for text in others):
            missing = missing - {"na"}  # beside EU and AS, it is North America
        if len(words := {text.lower() for text in others}) == 1 and words <= {*TICKS}:
            missing = missing - {""}  # a box that is not ticked
        alike = defaultdict(list)
        for text in sorted(rows, key=lambda text: (-rows[text], text)):
            if text.lower() not in missing:
                alike[identity(text)].append(text)
        return {plain(texts[0]): texts for _, texts in sorted(alike.items())}

    def places(self, words: Sequence[str]) -> Array:
        """Each row's place among the words, or NaN."""
        index = {identity(word): at for at, word in enumerate(words)}
        found = [index.get(identity(text), np.nan) for text in self.texts.tolist()]
        return np.array(found, float)[self.codes]


class Gatherer:
    """Makes `Cells` from a batch of rows at a time, because lists of text are bulky."""

    def __init__(self) -> None:
        self.known = defaultdict[str, int](count().__next__)
        self.codes: list[Array] = []
        self.rest: list[Array] = []

    def add(self, texts: Sequence[str]) -> None:
        if len(self.known) > MANY:
            self.rest.append(np.array(texts, TEXT))
        else:
            self.codes.append(np.fromiter(map(self.known.__getitem__, texts), np.int16, len(texts)))

    def finish(self) -> Cells:
        texts = np.strings.strip(np.concatenate([np.array(list(self.known), TEXT), *self.rest]))
        quoted = np.strings.find(texts, "'") >= 0
        texts[quoted] = [unquoted(text) for text in texts[quoted].tolist()]
        if self.rest:
            self.codes.append(np.arange(len(self.known), len(texts)))
        return Cells(texts, np.concatenate(self.codes))


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def plain(text: str) -> str:
    """A word as it is shown: 1.0 and 1.000e+00 become 1."""
    text = tidy(text)
    if re.fullmatch(r"\d+|-?\d(\.\d+)?[eE][-+]\d+", text) and not re.fullmatch("[0-9]+", text):
        return f"{float(text):.15g}"
    return re.sub(r"^([-+]?\d+)[.,]00?$", r"\1", text)


def identity(text: str) -> tuple[float, str]:
    """Like `word_key`, but numbers go by their value, and sort before words."""
    found = numbers.number(text)
    if found and np.isfinite(found.value):
        return found.value, found.unit
    return np.inf, word_key(text)
