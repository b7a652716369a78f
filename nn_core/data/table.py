"""Rows of numbers with known answers, and the columns of the file that they came from."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal, Self

import numpy as np

from nn_core.arrays import Array
from nn_core.errors import InputError

Role = Literal["input", "answer", "unused"]
Kind = Literal["number", "category", "id", "date", "text", "constant", "empty"]
Mark = Literal["", ".", ","]
# What people and spreadsheets write, in lower case, where a word or a number is missing.
MISSING = {"", "?", "na", "n/a", "nan", "null", "<na>", "#n/a", "#div/0!", "#value!", "#ref!"}
NO_NUMBER = MISSING | {"none", "unknown", "missing", "-", "--", "–", "—", "."}


def word_key(cell: object) -> str:
    """The same for every spelling of a word, such as Oak and oak, or 1 and 1.0."""
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    is_genotype = re.fullmatch(r"(?i)(([a-z])\2)+", text)  # AA, Aa and aa are three
    return text if is_genotype else text.casefold().removesuffix(".0").removesuffix(".")


@dataclass(frozen=True)
class Column:
    """What was decided about one column of a file. New rows are read by the same decisions.

    >>> Column("size", "input", "category", ("large", "medium", "small")).encode(np.array([2, 0]))
    array([[0., 0., 1.],
           [1., 0., 0.]])
    """

    name: str
    role: Role = "input"
    kind: Kind = "number"
    words: tuple[str, ...] = ()  # of a category
    unit: str = ""  # the sign or word that stood beside its numbers, such as $ or kg
    decimal: Mark = ""  # its decimal mark, if the file showed one

    @property
    def marked(self) -> range:
        """The words that get an input of 0 or 1. Of two words, the second is enough."""
        return range(len(self.words) == 2, len(self.words))

    @property
    def features(self) -> list[str]:
        return [f"{self.name} = {self.words[at]}" for at in self.marked] or [self.name]

    def encode(self, values: Array) -> Array:
        """Numbers, or places in `words`, as (rows, features). NaN stays NaN."""
        if not self.words:
            return values[:, None]
        return np.where(np.isnan(values)[:, None], np.nan, values[:, None] == self.marked)

    def decode(self, inputs: Array) -> Array:
        """The numbers, or the places of the likeliest words, that these inputs stand for."""
        if len(self.words) > 2:
            return inputs.argmax(axis=1)
        return (inputs[:, 0] > 0.5).astype(int) if self.words else inputs[:, 0]


@dataclass(frozen=True, eq=False)
class Table:
    """Points with known answers, in their owner's units and words."""

    name: str
    features: tuple[str, ...]
    inputs: Array  # (rows, features) float64
    label: str  # the name of the answer's column
    targets: Array  # (rows,) an index into `classes`, or a float64 where there are none
    classes: tuple[str, ...]
    label_is_last: bool = True  # of its file's columns
    # Measurements are scaled before a net sees them. Points in the square from -1 to 1 need no
    # scaling, and nor does a logic gate, which lists every case and so has none to test on.
    form: Literal["measurements", "square", "gate"] = "measurements"
    columns: tuple[Column, ...] = ()  # all of its file's, in the file's order
    gaps: Array | None = None  # (rows, features) True where a missing input was filled in

    def __post_init__(self) -> None:
        if self.inputs.shape != (len(self.targets), len(self.features)) or not self.inputs.size:
            raise InputError("A table needs a row of inputs for each target, and a name a column.")
        if not (np.isfinite(self.inputs).all() and np.isfinite(self.targets).all()):
            raise InputError("A table's numbers must all be finite: leave out the other rows.")
        if not all(isinstance(name, str) for name in (*self.features, *self.classes, self.label)):
            raise InputError("A table's features, label and classes are names: give them as text.")
        if self.classes and not (
            self.targets.dtype.kind in "iu"
            and 0 <= self.targets.min() <= self.targets.max() < len(self.classes)
        ):
            raise InputError("With classes, each target is an index into them: give whole numbers.")
        if sum(len(column.features) for column in self.sources) != len(self.features) or (
            self.gaps is not None
            and (self.gaps.shape != self.inputs.shape or self.gaps.dtype != bool)
        ):
            raise InputError("A table's columns and gaps must match its inputs: leave them out.")

    @cached_property
    def sources(self) -> list[Column]:
        """The columns that the inputs come from. A category is one column but several inputs."""
        given = [column for column in self.columns if column.role == "input"]
        return given or [Column(name) for name in self.features]

    @cached_property
    def spans(self) -> list[slice]:
        """Where the inputs of each of the `sources` lie in a row."""
        ends = accumulate((len(column.features) for column in self.sources), initial=0)
        return [slice(*pair) for pair in pairwise(ends)]

    def encode(self, rows: Iterable[Sequence[Any]]) -> Array:
        """Rows of the `sources`' own numbers and words, as inputs. None and new words give NaN."""
        parts = []
        for column, cells in zip(self.sources, zip(*rows, strict=True), strict=True):
            places = {word_key(word): at for at, word in enumerate(column.words)}
            values = [places.get(word_key(cell)) for cell in cells] if places else cells
            parts.append(column.encode(np.array(values, float)))
        return np.hstack(parts)

    def take(self, rows: Array) -> Self:
        """A table of just these rows."""
        gaps = None if self.gaps is None else self.gaps[rows]
        return replace(self, inputs=self.inputs[rows], targets=self.targets[rows], gaps=gaps)

    def filled_from(self, rows: slice) -> Self:
        """Fill each gap with the mean of these rows. For a word, that is its share of them."""
        if self.gaps is None:
            return self
        known = ~self.gaps[rows]
        means = self.inputs[rows].sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
        return replace(self, inputs=np.where(self.gaps, means, self.inputs))
