"""MNIST's own format: one file of images, and another of their labels."""

import re
from math import prod
from pathlib import Path

import numpy as np

from nn_core.data import Array
from nn_core.errors import InputError
from nnsketch.files.glyphs.blocks import Glyph, require_size
from nnsketch.files.reading import opened, read_bytes

BYTES = b"\0\0\x08"  # how an IDX file of bytes begins. Next is its number of axes, then each length


def is_idx(path: Path) -> bool:
    return bool(re.search(r"(?i)(idx\d?([-_.]ubyte)?|ubyte)(\.gz)?$", path.name)) and path.is_file()


def holds_labels(path: Path) -> bool:
    return is_idx(path) and bool(re.search("(?i)labels|idx1", path.name))


def read_idx(path: Path, labelled: bool) -> list[Glyph]:
    images = _array(path, axes=3)
    require_size(*images.shape)
    labels = [""] * len(images)
    if labelled:
        stem = path.name.lower().partition("images")[0]
        found = [file for file in path.parent.iterdir() if file.name.lower().startswith(stem)]
        if not (partner := min(filter(holds_labels, found), default=None)):
            raise InputError(f"it has no labels: put {stem}labels-idx1-ubyte beside it.")
        with opened(partner):
            labels = list(map(str, _array(partner, axes=1).tolist()))
        if len(labels) != len(images):
            raise InputError(
                f"it has {len(images):,} images but {partner.name} has {len(labels):,} labels: "
                "use a matching pair."
            )
    pixels = images / np.float32(255)
    return [Glyph(f"image {row + 1}", label, pixels[row]) for row, label in enumerate(labels)]


def _array(path: Path, axes: int) -> Array:
    content, start = read_bytes(path), 4 + 4 * axes
    if content[:4] != BYTES + bytes([axes]):
        kind = "images" if axes == 3 else "labels"
        raise InputError(f"it is not an IDX file of {kind}: name the one with images in its name.")
    shape = [int.from_bytes(content[at : at + 4]) for at in range(4, start, 4)]
    if len(content) != start + prod(shape) or not all(shape):
        raise InputError("it is cut short or damaged: download it again.")
    return np.frombuffer(content, np.uint8, offset=start).reshape(shape)
