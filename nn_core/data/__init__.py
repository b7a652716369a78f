"""The two kinds of example that can be learnt: rows of numbers and grids of pixels."""

from dataclasses import dataclass

from nn_core.arrays import Array as Array
from nn_core.data.table import Table as Table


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
