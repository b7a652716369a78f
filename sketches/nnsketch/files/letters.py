"""Letter files in, and letter files out."""

from functools import cache
from importlib import resources

import numpy as np

from nn_core.data import Glyphs
from nnsketch.files.blocks import SPACE, parse_blocks


@cache
def font() -> Glyphs:
    """The built-in 5x7 font: the 95 printable ASCII characters."""
    text = resources.files("nnsketch_assets").joinpath("letters/font.txt").read_text("utf-8")
    glyphs = parse_blocks(text, [])
    labels = tuple(" " if glyph.label == SPACE else glyph.label for glyph in glyphs)
    return Glyphs("font", labels, np.stack([glyph.pixels for glyph in glyphs]))
