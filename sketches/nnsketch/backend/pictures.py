"""Pictures of the screen, made with no display."""

from math import ceil, floor
from typing import Any

import numpy as np
from PIL import Image

from nnsketch.app.controls import Controls
from nnsketch.app.screen import draw_figure, draw_screen, figure_zoom, zoom_for
from nnsketch.app.state import App
from nnsketch.backend import java
from nnsketch.draw.cards import WHOLE_VIEW
from nnsketch.draw.pen import Pen
from nnsketch.files.page import Place
from nnsketch.files.writing import Writer


class Camera:
    """Draws the app at one size, off screen. The slow part of saving is left to a `Writer`.

    With a `card`, it draws a figure of that alone.
    """

    def __init__(self, app: App, size: tuple[int, int], scaling: float = 1, card: str = "") -> None:
        java.start(window=False)
        from nnsketch.backend.canvas import Canvas, new_graphics

        self.app, self.size, self.card = app, size, card
        self._scaling = scaling
        self.pen, self._graphics = Pen(Canvas(), app.theme), new_graphics(*size)

    def picture(self, controls: Controls | None = None) -> Image.Image:
        from nnsketch.backend.canvas import pixels_of

        self._draw(self.pen, self._graphics, controls)
        self._graphics.end_draw()
        pixels = pixels_of(self._graphics).getRaster().getDataBuffer().getData()
        return Image.frombytes("RGB", self.size, np.asarray(pixels, "<i4").tobytes(), "raw", "BGRX")

    def cards(self) -> tuple[Image.Image, dict[str, Place]]:
        """The picture and its cards' places; or one place, if something is drawn outside them."""
        picture, zoom = self.picture(), self._zoom
        largest_first = sorted(
            self.pen.cards.boxes.items(), key=lambda card: -card[1].w * card[1].h
        )
        places = {
            name: (floor(x * zoom), floor(y * zoom), ceil((x + w) * zoom), ceil((y + h) * zoom))
            for name, (x, y, w, h) in largest_first
            if self.card == WHOLE_VIEW and min(w, h) > 0
        }
        outside = picture.copy()
        for place in places.values():
            outside.paste(f"#{self.app.theme.page & 0xFFFFFF:06x}", place)
        is_covered = places and outside.getcolors(1)
        return picture, places if is_covered else {self.card: (0, 0, *self.size)}

    def png(self) -> Writer:
        picture = self.picture()
        return lambda file: picture.save(file, "PNG")

    def svg(self) -> Writer:
        from nnsketch.backend.vectors import SvgCanvas

        return self._vectors(SvgCanvas(*self.size))

    def pdf(self) -> Writer:
        from nnsketch.backend.vectors import PdfCanvas

        return self._vectors(PdfCanvas(*self.size))

    @property
    def _zoom(self) -> float:
        if self.card:
            return figure_zoom(*self.size, self.card)
        return zoom_for(*self.size, self.app, self._scaling)

    def _vectors(self, canvas: Any) -> Writer:
        self._draw(Pen(canvas, self.app.theme), canvas.g)
        return lambda file: file.write(canvas.document())

    def _draw(self, pen: Any, graphics: Any, controls: Controls | None = None) -> None:
        width, height = (side / self._zoom for side in self.size)
        graphics.begin_draw()
        pen.canvas.begin(graphics, self._zoom)
        if self.card:
            draw_figure(pen, width, height, self.app.player.view, self.card)
        else:
            draw_screen(pen, width, height, self.app, controls)
