"""Letters as images, and as folders of images or grids."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from nn_core.data import Array
from nn_core.data.fitting import Frame, crop, fit
from nnsketch.files.glyphs.blocks import Glyph, parse_blocks, require_size
from nnsketch.files.glyphs.images import darkness, edges, ink_of, shape_of
from nnsketch.files.reading import counted, natural, opened, read_text

IMAGES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".pbm", ".pgm", ".ppm", ".tif", ".tiff", ".webp")
_COPY_NUMBER = re.compile(r"(?<=.)[ _-]+\(?\d+\)?$|(?<=\D)\d+$")
Framing = Callable[[set[tuple[int, ...]]], Frame | None]  # how to fit images of these shapes


def read_pictures(path: Path, framing: Framing, notes: list[str]) -> tuple[list[Glyph], bool]:
    """One image, or a folder's files in the order of their names, and whether they were fitted."""
    if not path.is_dir():
        frame = framing({shape_of(path)})
        glyphs = [Glyph(path.name, path.stem, _pixels(path, frame))]
        return (glyphs, True) if frame else (_on_paper(glyphs, notes), False)
    files = [file for entry in listed(path) for file in (listed(entry) or [entry])]
    require_size(len(files), 0, 0)
    shapes = set()
    for file in files:
        if file.suffix.lower() in IMAGES:
            with opened(file):
                shapes.add(shape_of(file))
    frame = framing(shapes) if shapes else None

    images, grids, skipped = [], [], []
    for file in files:
        place, suffix = file.relative_to(path).as_posix(), file.suffix.lower()
        label = _COPY_NUMBER.sub("", file.stem) if file.parent == path else file.parent.name
        with opened(file):
            if suffix in IMAGES:
                images.append(Glyph(place, label, _pixels(file, frame)))
            elif suffix in (".txt", ".csv") and file.stem.lower() not in ("readme", "license"):
                for glyph in parse_blocks(read_text(file, notes), notes):
                    pixels = fit(glyph.pixels[None], frame)[0] if frame else glyph.pixels
                    grids.append(Glyph(place, glyph.label or label, pixels))
            else:
                skipped.append(place)
    if skipped:
        notes.append(f"Skipped {counted(skipped, 'other file')}.")
    glyphs = grids + (images if frame else _on_paper(images, notes))
    return sorted(glyphs, key=lambda glyph: natural(glyph.place)), bool(frame)


def listed(folder: Path) -> list[Path]:
    entries = folder.iterdir() if folder.is_dir() else ()
    return sorted(entry for entry in entries if not entry.name.startswith((".", "__MACOSX")))


def _pixels(path: Path, frame: Frame | None) -> Array:
    dark = darkness(path)
    if frame:
        return fit(crop(ink_of(dark))[None], frame)[0]
    require_size(1, *dark.shape)
    return dark


def _on_paper(glyphs: list[Glyph], notes: list[str]) -> list[Glyph]:
    """Images whose edges are dark are light on dark. A tiny letter may fill its own edges."""
    roomy = [edges(glyph.pixels) for glyph in glyphs if min(glyph.pixels.shape) >= 8]
    if not roomy or np.concatenate(roomy).mean() < 0.75:
        return glyphs
    notes.append("Took light as ink, because the images' edges are dark.")
    return [glyph._replace(pixels=1 - glyph.pixels) for glyph in glyphs]
