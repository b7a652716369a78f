"""The two kinds of example that can be learnt: rows of numbers and grids of pixels."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nn_core.arrays import Array as Array
from nn_core.errors import InputError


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


@dataclass(frozen=True, eq=False)
class Glyphs:
    """Pictures of letters, all of one size. A label may have several."""

    name: str
    labels: tuple[str, ...]
    pixels: Array  # (glyphs, height, width) float32, from 0 (paper) to 1 (ink)
    ink: float = 1.0  # the value that stood for full ink in a table of grey levels
    is_font: bool = False  # letters to pick a few from, where a person's own are all learnt
    fitted: bool = False  # each was cropped, scaled and centred on the grid, as new ones must be
    tested: int = 0  # how many, at the end, their files set aside as a test set
    strokes: tuple[str, ...] = ()  # how a pen forms each, in the notation of handwriting.py


Data = Table | Glyphs | None
