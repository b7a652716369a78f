"""An image file as darkness, and the ink of a letter told apart from its paper."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nn_core.data import Array
from nn_core.errors import InputError
from nnsketch.files.reading import decoding, read_bytes

if TYPE_CHECKING:  # Pillow is slow to load, and most runs read no image
    from PIL.Image import Image as Picture

ORIENTATION = 274  # the EXIF tag
MOST_PIXELS = 64_000_000
FAINTEST = 0.1  # ink differs from its paper by at least this share of black to white


@contextmanager
def _image(path: Path) -> Iterator["Picture"]:
    from PIL import Image

    too_large = InputError("it is over the limit of 64 million pixels: make it smaller.")
    with decoding("an image"):
        try:
            image = Image.open(io.BytesIO(read_bytes(path)))
        except Image.DecompressionBombError:
            raise too_large from None
        if image.width * image.height > MOST_PIXELS:
            raise too_large
        yield image


def _upright(image: "Picture") -> "Picture":
    from PIL import ImageOps

    return ImageOps.exif_transpose(image)


def shape_of(path: Path) -> tuple[int, ...]:
    """The height and width of an image, once it is turned upright."""
    with _image(path) as image:
        if image.getexif().get(ORIENTATION, 1) < 5:  # not on its side
            return image.size[::-1]
        return _upright(image).size[::-1]


def darkness(path: Path) -> Array:
    """From 0 (white) to 1 (black). Transparent is white, unless all that shows is white."""
    with _image(path) as image:
        upright = _upright(image)
        if upright.mode[0] in "IF":  # 16 or 32 bits, which have no agreed white
            levels = np.nan_to_num(np.asarray(upright, np.float32)).clip(0)
            return 1 - levels / (levels.max() or 1)
        if not upright.has_transparency_data:
            return 1 - np.asarray(upright.convert("L"), np.float32) / 255
        light, cover = np.asarray(upright.convert("RGBA").convert("LA"), np.float32).T / 255
    dark = (1 - light) * cover
    return (dark if dark.max() > FAINTEST or cover.all() else cover).T


def edges(pictures: Array) -> Array:
    """The pixels round the outside of (..., height, width) pictures."""
    sides = (pictures[..., [0, -1], :], pictures[..., [0, -1]])
    return np.concatenate([side.ravel() for side in sides])


def ink_of(dark: Array) -> Array:
    """0 for paper and 1 for ink, whichever is the darker, and however unevenly the page is lit."""
    paper = np.median(edges(dark))
    if paper - dark.min() > dark.max() - paper:
        dark = 1 - dark
    contrast = dark - _paper(dark)
    if (strongest := contrast.max()) < FAINTEST:
        return np.zeros_like(dark)
    return np.clip((contrast / strongest - 0.25) / 0.55, 0, 1)


def _paper(dark: Array) -> Array:
    """The page without its letter: a gently curved sheet through the pixels that are not ink."""
    down, across = (np.vander(np.linspace(-1, 1, side, dtype=np.float32), 3) for side in dark.shape)
    rows, columns = (slice(None, None, 1 + side // 24) for side in dark.shape)
    terms, sample = np.kron(down[rows], across[columns]), dark[rows, columns].ravel()
    bare = sample <= np.median(sample)
    if np.ptp(sample[bare]) == 0:  # as in a drawing that never was on paper
        return sample.min()
    for _ in range(3):
        sheet = np.linalg.lstsq(terms[bare], sample[bare], rcond=0.01)[0]
        bare = sample - terms @ sheet < FAINTEST
    return down @ sheet.reshape(3, 3) @ across.T
