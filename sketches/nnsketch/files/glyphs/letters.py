"""Letter files in, and letter files out. docs/letter-files.md gives the rules."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nn_core.data import Array, Glyphs, handwriting
from nn_core.data.fitting import SIDE, SQUARE, Frame, fit, frame_of
from nn_core.errors import InputError
from nnsketch.files.glyphs.blocks import SPACE, Glyph, Line, parse_blocks, require_size
from nnsketch.files.glyphs.idx import holds_labels, is_idx, read_idx
from nnsketch.files.glyphs.images import edges
from nnsketch.files.glyphs.pictures import IMAGES, listed, read_pictures
from nnsketch.files.glyphs.pixels import read_pixels
from nnsketch.files.reading import counted, data_name, how_many, opened, read_text
from nnsketch.files.tables.rows import csv_text
from nnsketch.files.tables.workbooks import WORKBOOKS

FONTS = (".bdf", ".pcf", ".pcf.gz", ".ttf", ".otf", ".ttc")
TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", *WORKBOOKS)
# The words that mark the parts of a split. Validation examples stand in for a missing test set.
TRAINING, TEST, VALIDATION = "train(ing)?", "test(ing)?|t10k", "val|valid|validation"


@cache
def font() -> Glyphs:
    """The built-in 5x7 font: the 95 printable ASCII characters."""
    glyphs = parse_blocks(_asset("font.txt"), [])
    return Glyphs("font", _labels(glyphs), _stacked(glyphs), is_font=True)


@cache
def strokes() -> Glyphs:
    """The built-in handwriting. The top of strokes.txt says how it is written down."""
    lines = [line for line in _asset("strokes.txt").splitlines() if line[:1].isalnum()]
    labels, forms = zip(*(line.split(maxsplit=1) for line in lines), strict=True)
    return handwriting.handwriting("handwriting", labels, forms)


BUILT_IN = {"font": font, "handwriting": strokes}


def _asset(name: str) -> str:
    return (resources.files("nnsketch_assets") / "letters" / name).read_text("utf-8")


class Wanted(NamedTuple):
    """How a file is to be read."""

    label: str = ""
    grid: Sequence[int] = ()
    font_size: int = 12
    like: Glyphs | None = None  # what has been learnt, which these must match
    labelled: bool = True

    def frame(self, shapes: set[tuple[int, ...]]) -> Frame | None:
        """How to fit pictures of these shapes, or None if they are grids to take as they are."""
        if self.like:
            same = shapes == {self.like.pixels.shape[1:]} and not self.like.fitted
            return None if same else frame_of(self.like)
        small = len(shapes) == 1 and max(*min(shapes)) <= SIDE
        return None if small or self.grid else SQUARE


def read_glyphs(
    path: str | Path, label: str = "", grid: Sequence[int] = (), font_size: int = 12
) -> tuple[Glyphs, list[str]]:
    """Letters to train on, and notes on what was read. `grid` is their width and height."""
    notes: list[str] = []
    wanted = Wanted(label, grid, font_size)
    with opened(path) as file:
        if grid and (len(grid) != 2 or min(grid) < 1):
            raise InputError("a grid is a width and a height: give them as in --grid 5 7.")
        glyphs = _read_split(file, wanted, notes) or _read(file, wanted, notes)
        if len(known := dict.fromkeys(glyphs.labels)) < 2:
            raise InputError(f"it holds only one letter, {min(known)!r}: add another to learn.")
    letters = counted(list(map(_written, known)), "letter")
    return glyphs, [f"{_summary(glyphs)}: {letters}.", *dict.fromkeys(notes)]


def read_grids(path: str | Path, like: Glyphs, font_size: int = 12) -> tuple[Array, list[str]]:
    """Pictures to predict from, in the file's order. One that cannot be answered holds NaN."""
    notes: list[str] = []
    with opened(path) as file:
        glyphs = _read(file, Wanted(font_size=font_size, like=like, labelled=False), notes)
    if glyphs.fitted and (blank := ~glyphs.pixels.any(axis=(1, 2))).any():
        notes.append(f"No answer for {how_many(blank.sum(), 'picture')} with no ink.")
        glyphs.pixels[blank] = np.nan
    return glyphs.pixels, [f"{_summary(glyphs)}.", *dict.fromkeys(notes)]


def _read_split(folder: Path, wanted: Wanted, notes: list[str]) -> Glyphs | None:
    """A folder that holds a training set and a test set, as subfolders, tables or IDX files."""
    parts = [
        entry
        for entry in listed(folder)
        if entry.is_dir() or entry.name.lower().endswith(TABLES) or is_idx(entry)
        if not holds_labels(entry)
    ]

    training, test = _named(parts, TRAINING), _named(parts, TEST) or _named(parts, VALIDATION)
    if not training or not test or training == test:
        return None
    with opened(training):
        learnt = _read(training, wanted, notes)
    with opened(test):
        tested = _read(test, wanted._replace(like=learnt), notes)
    known = np.isin(tested.labels, learnt.labels)
    if strangers := sorted({*tested.labels} - {*learnt.labels}):
        notes.append(
            f"Left out of the test set, as not trained on: {counted(strangers, 'letter')}."
        )
    if others := [part.name for part in parts if part not in (training, test)]:
        notes.append(f"Skipped {counted(others, 'other part')}.")
    notes.append(f"Took {training.name} to train on and {test.name} to test on.")
    return replace(
        learnt,
        name=data_name(folder),
        labels=learnt.labels + tuple(np.array(tested.labels)[known].tolist()),
        pixels=np.concatenate([learnt.pixels, tested.pixels[known]]),
        tested=int(known.sum()),
    )


def _named(parts: list[Path], word: str) -> Path | None:
    alone = re.compile(f"(?i)(?<![a-z])({word})(?![a-z])")
    return next((part for part in parts if alone.search(part.name)), None)


def _read(path: Path, wanted: Wanted, notes: list[str]) -> Glyphs:
    name, like = path.name.lower(), wanted.like
    ink, fitted, typed = 1.0, False, True
    if path.is_dir() or name.endswith(IMAGES):
        glyphs, fitted = read_pictures(path, wanted.frame, notes)
    elif name.endswith(FONTS):
        from nnsketch.files.glyphs.fonts import read_font

        glyphs = read_font(path, wanted.font_size, notes)
    elif is_idx(path):
        glyphs, typed = read_idx(path, wanted.labelled), False
    elif name.endswith(TABLES) or _is_table(text := read_text(path, notes)):
        glyphs, ink = read_pixels(path, wanted.label, wanted.grid, like, wanted.labelled, notes)
        typed = False
    else:
        glyphs = parse_blocks(text, notes)
    pixels, labels = _stacked(glyphs), _labels(glyphs, wanted.labelled)
    del glyphs  # a large table should not be held twice

    # Grids that were typed or set in a font are meant pixel for pixel.
    may_fit = not fitted and (not typed or (like and like.fitted))
    if may_fit and (frame := wanted.frame({pixels.shape[1:]})):
        if not typed and np.nanmean(edges(pixels[:1000])) > 0.75:
            notes.append("Took low values as ink, because the edges have high ones.")
            pixels = 1 - pixels
        parts = np.array_split(pixels, 1 + len(pixels) // 500)
        pixels, fitted = np.concatenate([fit(part, frame) for part in parts]), True
    if like and pixels.shape[1:] != like.pixels.shape[1:]:
        raise InputError(
            f"its letters are {_size(pixels)} pixels but the run learnt {_size(like.pixels)}: "
            "make them that size."
        )
    if fitted:
        pixels, ink = np.round(255 * pixels) / 255, 1.0  # 256 greys take less room in a saved run
    return Glyphs(data_name(path), labels, pixels, ink, fitted=fitted)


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


def _labels(glyphs: list[Glyph], needed: bool = True) -> tuple[str, ...]:
    for glyph in glyphs:
        if needed and not glyph.label:
            raise InputError(f"{glyph.place}: this grid has no label: put one on the line above.")
    labels = (unicodedata.normalize("NFC", glyph.label) for glyph in glyphs)
    return tuple(" " if label.lower() == SPACE else label for label in labels)


def _written(label: str) -> str:
    return SPACE if label == " " else label


def _size(pixels: Array) -> str:
    return f"{pixels.shape[-1]}x{pixels.shape[-2]}"


def _summary(glyphs: Glyphs) -> str:
    count, size = how_many(len(glyphs.pixels), "glyph"), _size(glyphs.pixels)
    if glyphs.fitted:
        return f"Read {count} from {glyphs.name}, each cropped, scaled and centred on {size} pixels"
    return f"Read {count} of {size} pixels from {glyphs.name}"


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
