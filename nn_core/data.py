"""The two kinds of example that can be learnt: rows of numbers and grids of pixels."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Table:
    """Points with known answers, in their owner's units and words."""

    name: str
    features: tuple[str, ...]
    inputs: Array  # (rows, features) float64
    label: str  # the name of the answer's column
    targets: Array  # (rows,) an index into `classes`, or a float64 where there are none
    classes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Glyphs:
    """Pictures of letters, all of one size. A label may have several."""

    name: str
    labels: tuple[str, ...]
    pixels: Array  # (glyphs, height, width) float32, from 0 (paper) to 1 (ink)
    ink: float = 1.0  # the value that stood for full ink in a table of grey levels


Data = Table | Glyphs | None
