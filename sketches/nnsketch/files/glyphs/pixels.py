"""Letters as a table: a row of pixels and a label on each line."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nn_core.data import Array, Glyphs
from nn_core.data.table import MISSING
from nn_core.errors import InputError
from nnsketch.files.glyphs.blocks import MOST_GLYPHS, Glyph, require_size
from nnsketch.files.reading import counted, natural
from nnsketch.files.tables.cells import plain
from nnsketch.files.tables.headers import is_answer_name
from nnsketch.files.tables.kinds import kind_of
from nnsketch.files.tables.sheets import Sheet, read_sheet


def read_pixels(
    path: Path,
    label: str,
    grid: Sequence[int],
    like: Glyphs | None,
    labelled: bool,
    notes: list[str],
) -> tuple[list[Glyph], float]:
    """The glyphs, and the value that stands for full ink. `like` gives the grid and the ink."""
    sheet = read_sheet(path, most_rows=MOST_GLYPHS)
    columns = list(range(len(sheet.names)))
    if like and like.fitted:  # its grids may have been of any size
        like, grid = None, _grid(sheet, columns)
    size = like.pixels[0].size if like else math.prod(grid)
    is_index = kind_of(sheet, 0) == "id"
    if is_index and len(columns) > size and (sheet.has_header or len(columns) == size + 2):
        sheet.notes.append(f"Left out the index, {sheet.names[columns.pop(0)]}.")
    labels = [""] * len(sheet.lines)
    if labelled or len(columns) > size:
        answer = sheet.find(label) if label else _label_column(sheet, columns)
        columns = [at for at in columns if at != answer]
        labels = [plain(cell) for cell in sheet.columns[answer].spelt()]
        sheet.notes.append(f"Took {sheet.names[answer]} as the label.")
    others = [at for at in columns if np.isnan(sheet.columns[at].parsed.values).all()]
    if others:
        columns = [at for at in columns if at not in others]
        listed = counted([sheet.names[at] for at in others], "column")
        sheet.notes.append(f"Left out {listed} with no numbers.")
    if len({re.sub(r"\d+", "", sheet.names[at]) for at in columns}) == 1:  # numbered alike
        columns.sort(key=lambda at: natural(sheet.names[at]))
    width, height = like.pixels.shape[:0:-1] if like else grid or _grid(sheet, columns)
    if width * height != len(columns) or not columns:
        cause = f", as {sheet.names[others[0]]} holds no numbers" if others else ""
        cure = "give grids of the run's size" if like else "mend the columns, or use --grid W H"
        raise InputError(
            f"its rows of {len(columns)} pixels do not make a grid of {width}x{height}{cause}: "
            f"{cure}."
        )
    require_size(1, height, width)

    values = np.column_stack([_levels(sheet, at) for at in columns])
    kept = ~np.isnan(values).any(axis=1)
    if not labelled:
        sheet.note_rows(~kept, "No answer where a pixel is missing")
        kept[:] = True
    else:
        kept &= [label == "?" or label.lower() not in MISSING for label in labels]
        sheet.note_rows(~kept, "Left out for a missing value")
    ink = _ink(values[kept], like, sheet.notes)
    values /= ink
    pixels = values.reshape(-1, height, width)
    notes += sheet.notes
    rows = np.flatnonzero(kept)
    return [Glyph(f"line {sheet.lines[row]}", labels[row], pixels[row]) for row in rows], ink


def _label_column(sheet: Sheet, columns: list[int]) -> int:
    """The last column, unless another is called the label or the first looks more like one."""
    first, last = columns[0], columns[-1]
    named = [at for at in columns if is_answer_name(sheet.names[at])]
    if named or sheet.columns[last].has_words:
        return [*named, last][0]
    varies = [len(sheet.columns[at].texts) > 1 for at in (first, last)]
    is_words = sheet.columns[first].parsed.is_word.mean() > 0.5
    return first if is_words or varies == [True, False] else last


def _grid(sheet: Sheet, columns: list[int]) -> tuple[int, int]:
    """Square, unless the last pixel's name gives its row and column, as pixel_6_4 does."""
    named = (re.fullmatch(r"pixel_(\d+)_(\d+)", sheet.names[at]) for at in reversed(columns))
    corner = next(filter(None, named), None)
    side = math.isqrt(len(columns))
    return (int(corner[2]) + 1, int(corner[1]) + 1) if corner else (side, side)


def _levels(sheet: Sheet, at: int) -> Array:
    values, levels = sheet.numbers(at), sheet.columns[at].parsed.values
    sheet.refuse(at, (levels < 0) | (levels > 65535), "is no grey level: use 0 to 65,535")
    return values.astype(np.float32)


def _ink(values: Array, like: Glyphs | None, notes: list[str]) -> float:
    """New rows keep the training file's scale, unless they plainly have another."""
    darkest = float(np.nanmax(values, initial=1))
    if not like or (darkest == 1 and np.any(values % 1 > 0)):
        return darkest
    if darkest > like.ink:
        notes.append(f"Took {darkest:g} as full ink, where the training file had {like.ink:g}.")
    return max(darkest, like.ink)
