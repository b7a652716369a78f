"""Pictures of the screen, made with no display."""

from typing import Any

import numpy as np
from PIL import Image

from nnsketch.app.controls import Controls
from nnsketch.app.screen import draw_screen, zoom_for
from nnsketch.app.state import App
from nnsketch.backend import java
from nnsketch.draw.pen import Pen
from nnsketch.files.writing import Writer


class Camera:
    """Draws the app at one size, off screen. The slow part of saving is left to a `Writer`."""

    def __init__(self, app: App, size: tuple[int, int], scaling: float = 1) -> None:
        java.start(window=False)
        from nnsketch.backend.canvas import Canvas, new_graphics

        self.app, self.size, self._scaling = app, size, scaling
        self.pen, self._graphics = Pen(Canvas(), app.theme), new_graphics(*size)

    def picture(self, controls: Controls | None = None) -> Image.Image:
        from nnsketch.backend.canvas import pixels_of

        self._draw(self.pen, self._graphics, controls)
        self._graphics.end_draw()
        pixels = pixels_of(self._graphics).getRaster().getDataBuffer().getData()
        return Image.frombytes("RGB", self.size, np.asarray(pixels, "<i4").tobytes(), "raw", "BGRX")

    def png(self) -> Writer:
        picture = self.picture()
        return lambda file: picture.save(file, "PNG")

    def svg(self) -> Writer:
        from nnsketch.backend.vectors import VectorCanvas

        canvas = VectorCanvas(*self.size)
        self._draw(Pen(canvas, self.app.theme), canvas.g)
        return lambda file: file.write(canvas.document().encode())

    def _draw(self, pen: Any, graphics: Any, controls: Controls | None = None) -> None:
        zoom = zoom_for(*self.size, self.app, self._scaling)
        graphics.begin_draw()
        pen.canvas.begin(graphics, zoom)
        draw_screen(pen, self.size[0] / zoom, self.size[1] / zoom, self.app, controls)
