"""Letter files in, and letter files out. docs/data.md gives the rules."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np

from nn_core.data import Array, Glyphs
from nn_core.errors import InputError
from nnsketch.files.glyphs.blocks import SPACE, Glyph, Line, parse_blocks, require_size
from nnsketch.files.glyphs.pictures import IMAGES, read_pictures
from nnsketch.files.glyphs.pixels import read_pixels
from nnsketch.files.reading import counted, data_name, opened, read_text
from nnsketch.files.tables.rows import WORKBOOKS, csv_text

FONTS = (".bdf", ".pcf", ".pcf.gz", ".ttf", ".otf", ".ttc")


@cache
def font() -> Glyphs:
    """The built-in 5x7 font: the 95 printable ASCII characters."""
    text = resources.files("nnsketch_assets").joinpath("letters/font.txt").read_text("utf-8")
    glyphs = parse_blocks(text, [])
    return Glyphs("font", _labels(glyphs), _stacked(glyphs), is_font=True)


def read_glyphs(
    path: str | Path, label: str = "", grid: Sequence[int] = (), font_size: int = 12
) -> tuple[Glyphs, list[str]]:
    """Letters to train on, and notes on what was read. `grid` is a table's width and height."""
    notes: list[str] = []
    with opened(path) as file:
        if grid and (len(grid) != 2 or min(grid) < 1):
            raise InputError("a grid is a width and a height: give them as in --grid 5 7.")
        glyphs, ink = _read(file, label, grid, font_size, None, notes)
        pixels, labels = _stacked(glyphs), _labels(glyphs)
        if len(set(labels)) < 2:
            raise InputError(f"it holds only one letter, {labels[0]!r}: add another to learn.")
    letters = counted([_written(label) for label in dict.fromkeys(labels)], "letter")
    summary = f"{_summary(file, pixels)}: {letters}."
    return Glyphs(data_name(file), labels, pixels, ink), [summary, *dict.fromkeys(notes)]


def read_grids(path: str | Path, like: Glyphs, font_size: int = 12) -> tuple[Array, list[str]]:
    """Pictures to predict from, in the file's order, with NaN where a table lacks a pixel."""
    notes: list[str] = []
    with opened(path) as file:
        pixels = _stacked(_read(file, "", (), font_size, like, notes)[0])
        if pixels.shape[1:] != like.pixels.shape[1:]:
            raise InputError(
                f"its letters are {_size(pixels)} pixels but the run learnt {_size(like.pixels)}: "
                "make them that size."
            )
    return pixels, [f"{_summary(file, pixels)}.", *dict.fromkeys(notes)]


def _read(
    path: Path,
    label: str,
    grid: Sequence[int],
    font_size: int,
    like: Glyphs | None,
    notes: list[str],
) -> tuple[list[Glyph], float]:
    name = path.name.lower()
    if path.is_dir() or name.endswith(IMAGES):
        return read_pictures(path, notes), 1.0
    if name.endswith(FONTS):
        from nnsketch.files.glyphs.fonts import read_font

        return read_font(path, font_size, notes), 1.0
    if name.endswith((".csv", ".tsv", *WORKBOOKS)) or _is_table(text := read_text(path, notes)):
        return read_pixels(path, label, grid, like, notes)
    return parse_blocks(text, notes), 1.0


def _is_table(text: str) -> bool:
    """Most lines of a table have several cells, and could not be a row of a block."""
    lines = [Line(0, line.strip()) for line in text[:200_000].splitlines() if line.strip()][:50]
    wide = [line for line in lines if len(re.findall(r"\d[\s,;]", line.text)) >= 3]
    return 2 * sum(bool(line.stray) or len(line.cells) > 64 for line in wide) >= len(lines) > 0


def _stacked(glyphs: list[Glyph]) -> Array:
    if not glyphs:
        raise InputError("it holds no letters with a label and all their pixels: add some.")
    require_size(len(glyphs), 0, 0)
    shape = Counter(glyph.pixels.shape for glyph in glyphs).most_common(1)[0][0]
    for glyph in glyphs:
        if glyph.pixels.shape != shape:
            raise InputError(
                f"{glyph.place}: this grid is {_size(glyph.pixels)} but others are "
                f"{shape[1]}x{shape[0]}: make them one size, with a blank line between letters."
            )
    return np.stack([glyph.pixels for glyph in glyphs])


def _labels(glyphs: list[Glyph]) -> tuple[str, ...]:
    for glyph in glyphs:
        if not glyph.label:
            raise InputError(f"{glyph.place}: this grid has no label: put one on the line above.")
    labels = (unicodedata.normalize("NFC", glyph.label) for glyph in glyphs)
    return tuple(" " if label.lower() == SPACE else label for label in labels)


def _written(label: str) -> str:
    return SPACE if label == " " else label


def _size(pixels: Array) -> str:
    return f"{pixels.shape[-1]}x{pixels.shape[-2]}"


def _summary(path: Path, pixels: Array) -> str:
    return f"Read {len(pixels):,} glyphs of {_size(pixels)} pixels from {data_name(path)}"


def glyphs_text(glyphs: Glyphs) -> tuple[str, str]:
    """A file's text and suffix: blocks, or a table for what blocks cannot hold."""
    labels = [_written(label) for label in glyphs.labels]
    _, height, width = glyphs.pixels.shape
    like_rows = all(not Line(0, label).stray and len(label) == width for label in labels)
    if np.isin(glyphs.pixels, (0, 1)).all() and not like_rows:
        grids = ["\n".join(map("".join, grid)) for grid in np.where(glyphs.pixels, "#", ".")]
        blocks = (f"{label}\n{grid}\n" for label, grid in zip(labels, grids, strict=True))
        return "\n".join(blocks), ".txt"
    header = [f"pixel_{row}_{column}" for row in range(height) for column in range(width)]
    levels = ([f"{level:.9g}" for level in grid.ravel().tolist()] for grid in glyphs.pixels)
    rows = ([*row, label] for row, label in zip(levels, labels, strict=True))
    return csv_text([[*header, "label"], *rows]), ".csv"
