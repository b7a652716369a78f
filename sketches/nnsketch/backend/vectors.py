"""Drawing to an SVG or a PDF. Import it only after `java.start`."""

import re
from collections.abc import Callable, Hashable
from math import ceil
from typing import Any

import numpy as np
from jpype import JClass

from nn_core.data import Array
from nnsketch.backend.canvas import Canvas, Hints, Rectangle, Transform, java_colour, new_graphics
from nnsketch.backend.lettering import context, lettering
from nnsketch.draw.layout import Box
from nnsketch.text import printable

TextLayout = JClass("java.awt.font.TextLayout")
CELLS = 96  # across an image, unless it is shown large


class VectorCanvas(Canvas):
    """Draws shapes alone, so that the file holds no pixels."""

    exact_text = True
    renderer: str

    def __init__(self, width: int, height: int) -> None:
        super().__init__()
        self.g = new_graphics(width, height, self.renderer)
        self._output = JClass("java.io.ByteArrayOutputStream")()
        self.g._instance.setOutput(self._output)

    def begin(self, graphics: Any, zoom: float, density: int = 1) -> None:
        super().begin(graphics, zoom, density)
        self._java.setRenderingHint(Hints.KEY_ANTIALIASING, Hints.VALUE_ANTIALIAS_ON)

    def text(self, words: str, x: float, y: float, size: int, colour: int) -> None:
        """Outlines look the same without the font."""
        if words.strip():
            string, font, _ = lettering(words, size, self.scale, self.exact_text)
            layout = TextLayout(string, font, context(self.scale, self.exact_text))
            self._java.setColor(java_colour(int(colour)))
            self._java.fill(layout.getOutline(Transform.getTranslateInstance(float(x), float(y))))

    def image(self, colours: Array, box: Box) -> None:
        skip = ceil(min(colours.shape) / max(CELLS, min(box.w, box.h) / 3))
        colours, java = colours[::skip, ::skip], self._java
        w, h = box.w / colours.shape[1], box.h / colours.shape[0]
        java.setRenderingHint(Hints.KEY_ANTIALIASING, Hints.VALUE_ANTIALIAS_OFF)  # or seams show
        # PDF readers smooth every edge regardless, so opaque cells also reach under later ones.
        lap = float(colours.min() >= 0xFF000000)
        for row, line in enumerate(colours):
            high = h * (1 + lap * (row + 1 < len(colours)))
            starts = np.flatnonzero(np.r_[True, line[1:] != line[:-1]])
            for first, last in zip(starts, [*starts[1:], len(line)], strict=True):
                if line[first] >> 24:
                    java.setColor(java_colour(int(line[first])))
                    wide = w * (last - first + lap * (last < len(line)))
                    java.fill(Rectangle(box.x + first * w, box.y + row * h, wide, high))
        java.setRenderingHint(Hints.KEY_ANTIALIASING, Hints.VALUE_ANTIALIAS_ON)

    def facets(self, corners: Array, colours: Array) -> None:
        self.g.stroke_weight(0.6)
        for outline, colour in zip(corners, colours.tolist(), strict=True):
            self.g.fill(colour)
            self.g.stroke(colour)
            self.g.quad(*outline.ravel().tolist())

    def layer(self, name: Hashable, box: Box, draw: Callable[[], None], stale: bool) -> None:
        draw()


class PdfCanvas(VectorCanvas):
    renderer = "processing.pdf.PGraphicsPDF"

    def document(self) -> bytes:
        self.g._instance.dispose()
        # The second line is a comment of any four high bytes. Ours tell `--out` whose file it is.
        return bytes(self._output.toByteArray()).replace(b"\xe2\xe3\xcf\xd3", "ñš".encode(), 1)


class SvgCanvas(VectorCanvas):
    renderer = "processing.svg.PGraphicsSVG"

    def text(self, words: str, x: float, y: float, size: int, colour: int) -> None:
        """Clear text over the outlines can still be searched."""
        super().text(words, x, y, size, colour)
        if words.strip():
            Canvas.text(self, words, x, y, size, 0)

    def document(self) -> bytes:
        text = JClass("java.io.StringWriter")()
        self._java.stream(text, True)
        svg = re.sub(r"<!DOCTYPE.*?>", "", str(text.toString()), count=1, flags=re.DOTALL)
        svg = printable(svg, keep="\r\n\t")  # a sketch may have drawn text with py5 itself
        box = f'viewBox="0 0 {self.g.width} {self.g.height}"'
        return svg.replace("<svg ", f"<svg {box} ", 1).encode()
