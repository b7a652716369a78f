"""Drawing to an SVG. Import it only after `java.start`."""

import base64
import re
from collections.abc import Callable, Hashable
from math import ceil

import numpy as np
from jpype import JClass

from nn_core.data import Array
from nnsketch.draw.layout import Box
from nnsketch.stage.canvas import Canvas, Hints, java_colour, new_graphics
from nnsketch.stage.lettering import font_file

Rectangle = JClass("java.awt.geom.Rectangle2D$Float")
CELLS = 96  # across an image, unless it is shown large


class VectorCanvas(Canvas):
    """Draws shapes alone, so that the SVG holds no pixels."""

    exact_text = True

    def __init__(self, width: int, height: int) -> None:
        super().__init__()
        self.g = new_graphics(width, height, "processing.svg.PGraphicsSVG")
        self.g._instance.setOutput(JClass("java.io.ByteArrayOutputStream")())

    def image(self, colours: Array, box: Box) -> None:
        down = ceil(colours.shape[0] / max(CELLS, box.h / 3))
        across = ceil(colours.shape[1] / max(CELLS, box.w / 3))
        colours, java = colours[::down, ::across], self._java
        w, h = box.w / colours.shape[1], box.h / colours.shape[0]
        java.setRenderingHint(Hints.KEY_ANTIALIASING, Hints.VALUE_ANTIALIAS_OFF)  # or seams show
        for row, line in enumerate(colours):
            starts = np.flatnonzero(np.r_[True, line[1:] != line[:-1]])
            for first, last in zip(starts, [*starts[1:], len(line)], strict=True):
                if line[first] >> 24:
                    java.setColor(java_colour(int(line[first])))
                    java.fill(Rectangle(box.x + first * w, box.y + row * h, (last - first) * w, h))
        java.setRenderingHint(Hints.KEY_ANTIALIASING, Hints.VALUE_ANTIALIAS_ON)

    def facets(self, corners: Array, colours: Array) -> None:
        self.g.stroke_weight(0.6)
        for outline, colour in zip(corners, colours.tolist(), strict=True):
            self.g.fill(colour)
            self.g.stroke(colour)
            self.g.quad(*outline.ravel().tolist())

    def layer(self, name: Hashable, box: Box, draw: Callable[[], None], stale: bool) -> None:
        draw()

    def document(self) -> str:
        """What has been drawn, with the font inside so that it looks the same anywhere."""
        text = JClass("java.io.StringWriter")()
        self._java.stream(text, True)
        svg = re.sub(r"<!DOCTYPE.*?>", "", str(text.toString()), count=1, flags=re.DOTALL)
        svg = re.sub(r"font-family:'Processing[^']*'", "font-family:nnsketch,sans-serif", svg)
        svg = svg.replace("<svg ", f'<svg viewBox="0 0 {self.g.width} {self.g.height}" ', 1)
        font = base64.b64encode(font_file()).decode()
        face = f"@font-face{{font-family:nnsketch;src:url(data:font/ttf;base64,{font})}}"
        return svg.replace("</svg", f"<style>{face}</style></svg")
