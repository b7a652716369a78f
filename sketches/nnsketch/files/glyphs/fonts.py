"""Fonts as glyphs of one size, each in its place on a shared baseline."""

import io
import re
from pathlib import Path

import numpy as np
from PIL import BdfFontFile, Image, ImageDraw, ImageFont, PcfFontFile

from nn_core.errors import InputError
from nnsketch.files.glyphs.blocks import LONGEST_SIDE, Glyph, require_size
from nnsketch.files.reading import counted, decoding, read_bytes, read_text

ASCII = [chr(code) for code in range(32, 127)]
Box = tuple[int, int, int, int]  # left, top, right and bottom, from the pen on the baseline
Shapes = dict[str, tuple[Box, Image.Image]]


def read_font(path: Path, size: int, notes: list[str]) -> list[Glyph]:
    """The printable ASCII characters, or all of a bitmap font that has no more than that."""
    content, suffix = read_bytes(path), path.suffix.lower()
    boxes: list[Box] = []
    with decoding("a font"):
        if suffix == ".bdf":
            shapes, boxes = _bdf(read_text(path, notes))
        elif suffix in (".pcf", ".gz"):
            shapes = _pcf(content)
        else:
            shapes = _outlines(content, size, notes)
    shapes = {label: shapes[label] for label in sorted(shapes) if label.isprintable()}
    if len(shapes) > len(ASCII):
        others = [label for label in shapes if label not in ASCII]
        notes.append(f"Left out {counted(others, 'glyph')} beyond ASCII.")
        shapes = {label: shapes[label] for label in ASCII if label in shapes}
    boxes += [box for box, image in shapes.values() if image.width and image.height]
    if not shapes or not boxes:
        raise InputError("it has no ASCII letters: use another font.")
    left, top = np.min(boxes, axis=0)[:2].tolist()
    right, bottom = np.max(boxes, axis=0)[2:].tolist()
    side = max(bottom - top, right - left)
    if suffix not in (".bdf", ".pcf", ".gz") and side > LONGEST_SIDE:
        raise InputError(
            f"at size {size} its letters need {side} pixels, over the limit of {LONGEST_SIDE}: "
            f"try --font-size {size * LONGEST_SIDE // side - 1}."
        )
    require_size(len(shapes), bottom - top, right - left)
    glyphs = []
    for label, (box, image) in shapes.items():
        cell = Image.new("L", (right - left, bottom - top))
        cell.paste(image, (box[0] - left, box[1] - top))
        glyphs.append(Glyph(label, label, np.asarray(cell, np.float32) / 255))
    return glyphs


def _bdf(text: str) -> tuple[Shapes, list[Box]]:
    """The glyphs, and the box that the font declares for them all."""
    text = "".join(" ".join(line.split()) + "\n" for line in text.splitlines() if line.strip())
    width, height, x, y = map(int, re.findall(r"(?m)^FONTBOUNDINGBOX (.*)", text)[0].split())
    file = io.BytesIO(text.encode("ascii", "replace"))
    shapes: Shapes = {}
    while character := BdfFontFile.bdf_char(file):
        _, code, (_, box, _), image = character
        if code >= 0:
            shapes[chr(code)] = box, image
    if "ENDFONT" not in text:
        raise EOFError
    return shapes, [(x, -y - height, x + width, -y)]


class _Pcf(PcfFontFile.PcfFontFile):
    def _load_encoding(self) -> list[int | None]:
        """Pillow's own table of codes mislabels every glyph of a font that starts above 0."""
        file, _, short, _ = self._getformat(PcfFontFile.PCF_BDF_ENCODINGS)
        first_low, last_low, first_high, last_high, _ = (short(file.read(2)) for _ in range(5))
        self.glyph = [None] * 65536
        places: list[int | None] = [None] * 65536
        for high in range(first_high, last_high + 1):
            for low in range(first_low, last_low + 1):
                place = short(file.read(2))
                places[256 * high + low] = None if place == 0xFFFF else place
        return places


def _pcf(content: bytes) -> Shapes:
    glyphs = _Pcf(io.BytesIO(content)).glyph
    return {chr(code): (glyph[1], glyph[3]) for code, glyph in enumerate(glyphs) if glyph}


def _outlines(content: bytes, size: int, notes: list[str]) -> Shapes:
    if not 4 <= size <= LONGEST_SIDE:
        raise InputError(f"a font size of {size} is out of range: give --font-size from 4 to 64.")
    font = ImageFont.truetype(io.BytesIO(content), size, layout_engine=ImageFont.Layout.BASIC)
    absent = _drawn(font, "\uffff")  # what the font shows for a character that it lacks
    shapes = {label: _drawn(font, label) for label in ASCII}
    lacking = [label for label in ASCII[1:] if shapes[label] == absent]
    if lacking:
        notes.append(f"The font lacks {counted(lacking, 'character')}.")
    return {label: shape for label, shape in shapes.items() if label not in lacking}


def _drawn(font: ImageFont.FreeTypeFont, label: str) -> tuple[Box, Image.Image]:
    left, top, right, bottom = map(int, font.getbbox(label, anchor="ls"))
    image = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(image).text((-left, -top), label, 255, font, anchor="ls")
    return (left, top, right, bottom), image
