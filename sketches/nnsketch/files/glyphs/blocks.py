"""Letters typed as text: blocks parted by blank lines, each a label and then rows of cells."""

import re
from collections import Counter
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.errors import InputError

INK, PAPER = "#*@Xx1█", ".0-_·"
SPACE = "space"  # how a file labels the space character
MOST_GLYPHS, LONGEST_SIDE = 100_000, 64
_LEVELS = str.maketrans(dict.fromkeys(INK, 1) | dict.fromkeys(PAPER, 0))


class Glyph(NamedTuple):
    place: str  # where to look in the file: "line 9"
    label: str  # empty if it has none
    pixels: Array  # (height, width)


class Line(NamedTuple):
    number: int
    text: str

    @property
    def cells(self) -> str:
        return re.sub(r"[\s,;]", "", self.text)

    @property
    def stray(self) -> str:
        """Empty for a row of ink and paper; otherwise it starts with what is neither."""
        return self.cells.lstrip(INK + PAPER) if self.cells else self.text


def require_size(count: int, height: int, width: int) -> None:
    if count > MOST_GLYPHS:
        raise InputError(f"it holds over {MOST_GLYPHS:,} glyphs, the limit: use fewer.")
    if max(height, width) > LONGEST_SIDE:
        raise InputError("a letter is over the limit of 64x64 pixels: make it smaller.")


def parse_blocks(text: str, notes: list[str]) -> list[Glyph]:
    """A first line that could be either a label or a row is judged by the other blocks' height."""
    lines = (Line(number, line.strip()) for number, line in enumerate(text.splitlines(), 1))
    blocks: list[list[Line]] = []
    for filled, group in groupby(lines, lambda line: bool(line.text)):
        if filled:
            blocks.append(list(islice(group, LONGEST_SIDE + 2)))
            require_size(len(blocks) - 1, 0, 0)  # one may be a title
    while len(blocks) > 1 and len(blocks[0]) <= 2 and all(_is_prose(line) for line in blocks[0]):
        notes.append(f"Skipped the title on line {blocks.pop(0)[0].number}.")
    heights = Counter(len(block) - 1 for block in blocks if _has_plain_label(block))
    height = max(heights, key=heights.__getitem__, default=0)
    return [_glyph(block, height) for block in blocks]


def _is_prose(line: Line) -> bool:
    return bool(line.stray) and len(line.text) > 1


def _has_plain_label(block: list[Line]) -> bool:
    return bool(block[0].stray) or len(block[0].cells) != len(block[-1].cells)


def _glyph(block: list[Line], height: int) -> Glyph:
    first = block[0]
    labelled = _has_plain_label(block) or len(block) == height + 1 > 1
    rows = block[labelled:]
    if not rows:
        raise InputError(f"line {first.number}: {first.text[:40]!r} has no grid: add its rows.")
    grid = [row.cells for row in rows]
    width = Counter(map(len, grid)).most_common(1)[0][0]
    for row, cells in zip(rows, grid, strict=True):
        if row.stray:
            raise InputError(
                f"line {row.number}: {row.stray[0]!r} is neither ink (# * @ X 1) nor paper "
                "(. - 0): correct it, or put a blank line above it if it is a label."
            )
        if len(cells) != width:
            raise InputError(
                f"line {row.number}: this row has {len(cells)} cells and its grid has {width}: "
                "make them equal, with . for paper."
            )
    require_size(1, len(rows), width)
    pixels = np.frombuffer("".join(grid).translate(_LEVELS).encode(), np.uint8).reshape(-1, width)
    return Glyph(f"line {first.number}", first.text if labelled else "", pixels.astype(np.float32))
