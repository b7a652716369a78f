"""Letters as small images, and as folders of images or grids."""

import io
import re
from pathlib import Path

import numpy as np

from nn_core.data import Array
from nnsketch.files.glyphs.blocks import Glyph, parse_blocks, require_size
from nnsketch.files.reading import counted, decoding, natural, opened, read_bytes, read_text

IMAGES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".pbm", ".pgm", ".ppm", ".tif", ".tiff", ".webp")
_COPY_NUMBER = re.compile(r"(?<=.)[ _-]+\(?\d+\)?$|(?<=\D)\d+$")


def read_pictures(path: Path, notes: list[str]) -> list[Glyph]:
    """One image, or a folder's files in the order of their names."""
    if not path.is_dir():
        return _on_paper([Glyph(path.name, path.stem, _image(path))], notes)
    files = [file for entry in _listed(path) for file in (_listed(entry) or [entry])]
    require_size(len(files), 0, 0)
    images, grids, skipped = [], [], []
    for file in files:
        place, suffix = file.relative_to(path).as_posix(), file.suffix.lower()
        label = _COPY_NUMBER.sub("", file.stem) if file.parent == path else file.parent.name
        with opened(file):
            if suffix in IMAGES:
                images.append(Glyph(place, label, _image(file)))
            elif suffix in (".txt", ".csv") and file.stem.lower() not in ("readme", "license"):
                found = parse_blocks(read_text(file, notes), notes)
                grids += [Glyph(place, glyph.label or label, glyph.pixels) for glyph in found]
            else:
                skipped.append(place)
    if skipped:
        notes.append(f"Skipped {counted(skipped, 'other file')}.")
    return sorted(grids + _on_paper(images, notes), key=lambda glyph: natural(glyph.place))


def _listed(folder: Path) -> list[Path]:
    entries = folder.iterdir() if folder.is_dir() else ()
    return sorted(entry for entry in entries if not entry.name.startswith("."))


def _image(path: Path) -> Array:
    """Dark is ink, and transparent is paper."""
    from PIL import Image, ImageOps

    content = read_bytes(path)
    with decoding("an image"), Image.open(io.BytesIO(content)) as image:
        require_size(1, image.height, image.width)
        if image.mode.startswith("I"):  # 16-bit greys, which converting would clip
            return 1 - np.asarray(image, np.float32).clip(0, 65535) / 65535
        upright = ImageOps.exif_transpose(image).convert("RGBA")
        page = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
        return (255 - np.asarray(page.convert("L"), np.float32)) / 255


def _on_paper(glyphs: list[Glyph], notes: list[str]) -> list[Glyph]:
    """Images whose edges are dark are light on dark. A tiny letter may fill its own edges."""
    roomy = [glyph.pixels for glyph in glyphs if min(glyph.pixels.shape) >= 8]
    edges = [edge for grid in roomy for edge in (grid[0], grid[-1], grid[:, 0], grid[:, -1])]
    if not edges or np.concatenate(edges).mean() < 0.75:
        return glyphs
    notes.append("Took light as ink, because the images' edges are dark.")
    return [glyph._replace(pixels=1 - glyph.pixels) for glyph in glyphs]
