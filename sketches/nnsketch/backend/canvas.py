"""The surface under a pen. Import it only after `java.start`.

Text, rounded boxes and images go straight to the Java2D object inside the py5 graphics:
Processing's own are several times slower, and its round corners are not circles.
"""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from math import ceil, floor
from typing import Any

import numpy as np
import py5
from jpype import JClass
from PIL import Image as Picture
from PIL import ImageDraw

from nn_core.data import Array
from nnsketch.backend.lettering import lettering
from nnsketch.draw.layout import Box

Hints = JClass("java.awt.RenderingHints")
Image = JClass("java.awt.image.BufferedImage")
Rectangle = JClass("java.awt.geom.Rectangle2D$Float")
Rounded = JClass("java.awt.geom.RoundRectangle2D$Float")
Transform = JClass("java.awt.geom.AffineTransform")
HINTS = JClass("java.util.HashMap")(
    {
        Hints.KEY_INTERPOLATION: Hints.VALUE_INTERPOLATION_NEAREST_NEIGHBOR,
        Hints.KEY_STROKE_CONTROL: Hints.VALUE_STROKE_PURE,
        Hints.KEY_TEXT_ANTIALIASING: Hints.VALUE_TEXT_ANTIALIAS_ON,
        Hints.KEY_FRACTIONALMETRICS: Hints.VALUE_FRACTIONALMETRICS_OFF,
    }
)
_IMAGE_FIELD = JClass("processing.core.PGraphics").class_.getField("image")


def new_graphics(width: int, height: int, kind: str = "processing.awt.PGraphicsJava2D") -> Any:
    """A py5 graphics object that needs no display, which py5's own renderers all do."""
    graphics = JClass(kind)()
    graphics.setParent(_parent()._instance)
    graphics.setPrimary(False)
    graphics.setSize(width, height)
    return py5.Py5Graphics(graphics)


def pixels_of(graphics: Any) -> Any:
    """The Java image behind a py5 graphics object. A method of the same name hides its field."""
    return _IMAGE_FIELD.get(graphics._instance)


@cache
def _parent() -> Any:
    return py5.Sketch()


@lru_cache(maxsize=1024)
def java_colour(argb: int) -> Any:
    return JClass("java.awt.Color")(argb - (argb >> 31 << 32), True)


@lru_cache(maxsize=24)
def _buffer(rows: int, columns: int, opaque: bool) -> tuple[Any, Any]:
    image = Image(columns, rows, Image.TYPE_INT_RGB if opaque else Image.TYPE_INT_ARGB)
    return image, image.getRaster().getDataBuffer().getData()


class Canvas:
    """Draws on pixels: a window's, or an off-screen picture's."""

    exact_text = False  # letters snap to whole pixels, which keeps their spacing even

    def __init__(self) -> None:
        self.g: Any = None
        self.scale = 0.0
        self._layers: dict[Hashable, Any] = {}
        self._shape = Rounded()

    def begin(self, graphics: Any, zoom: float, density: int = 1) -> None:
        """Start a frame on `graphics`, magnified by `zoom`."""
        if zoom * density != self.scale:
            self._layers.clear()
        self.scale = zoom * density
        self._use(graphics, zoom)

    def _use(self, graphics: Any, zoom: float) -> None:
        self.g, self._java = graphics, graphics._instance.g2
        self._java.addRenderingHints(HINTS)
        graphics.scale(zoom)
        graphics.stroke_join(py5.BEVEL)
        graphics.stroke_cap(py5.SQUARE)

    def rect(self, box: Box, colour: int, radius: float, outline: float) -> None:
        java, shape = self._java, self._shape
        java.setColor(java_colour(int(colour)))
        shape.setRoundRect(*map(float, box), 2.0 * radius, 2.0 * radius)
        if outline:
            self.g.stroke_weight(float(outline))
            java.draw(shape)
        else:
            java.fill(shape)

    def text(self, words: str, x: float, y: float, size: int, colour: int) -> None:
        string, font, _ = lettering(words, size, self.scale, self.exact_text)
        self._java.setFont(font)
        self._java.setColor(java_colour(int(colour)))
        self._java.drawString(string, float(x), float(y))

    def text_width(self, words: str, size: int) -> float:
        return lettering(words, size, self.scale, self.exact_text).width

    def image(self, colours: Array, box: Box) -> None:
        rows, columns = colours.shape
        image, pixels = _buffer(rows, columns, bool(colours.min() >= 0xFF000000))
        pixels[:] = np.ascontiguousarray(colours, np.uint32).view(np.int32).ravel()
        x, y = round(box.x), round(box.y)
        self._java.drawImage(image, x, y, round(box.right) - x, round(box.bottom) - y, None)

    def facets(self, corners: Array, colours: Array) -> None:
        """Pillow fills small polygons several times faster than calls into Java can."""
        scale, low = min(self.scale, 1.5), corners.min(axis=(0, 1)).round()
        # Sizes come in steps, so that Java's image for one can be used again.
        extent = (corners.max(axis=(0, 1)) - low) * scale
        width, height = (64 * int(length // 64 + 1) for length in extent)
        picture = Picture.new("I", (width, height))
        fill = ImageDraw.Draw(picture).polygon
        outlines = ((corners - low) * scale).reshape(len(corners), -1).tolist()
        for outline, colour in zip(outlines, colours.view(np.int32).tolist(), strict=True):
            fill(outline, colour)
        box = Box(low[0], low[1], width / scale, height / scale)
        self.image(np.asarray(picture).view(np.uint32), box)

    def clip(self, box: Box | None) -> None:
        self._java.setClip(None if box is None else Rectangle(*map(float, box)))

    def layer(self, name: Hashable, box: Box, draw: Callable[[], None], stale: bool) -> None:
        """Keep what `draw` draws in a picture of its own, and show that until it is stale."""
        left, top = floor(box.x * self.scale), floor(box.y * self.scale)
        size = (max(1, ceil(box.w * self.scale) + 1), max(1, ceil(box.h * self.scale) + 1))
        layer = self._layers.get(name)
        if layer is None or (layer.width, layer.height) != size:
            layer, stale = new_graphics(*size), True
            self._layers[name] = layer
        if stale:
            outer = self.g, self._java
            layer.begin_draw()
            layer.clear()
            layer.translate(-left, -top)
            self._use(layer, self.scale)
            draw()
            layer.end_draw()
            self.g, self._java = outer
        shrink = 1 / self.scale
        place = Transform(shrink, 0.0, 0.0, shrink, left * shrink, top * shrink)
        self._java.drawImage(pixels_of(layer), place, None)
