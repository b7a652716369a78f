"""Pictures of the screen, made with no display: PNG, SVG and GIF."""

import base64
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

import numpy as np
from PIL import GifImagePlugin, Image

from nnsketch.controls import Controls
from nnsketch.draw.pen import Pen
from nnsketch.files.writing import Writer
from nnsketch.screen import draw_screen, zoom_for
from nnsketch.stage import java
from nnsketch.studio import Studio

GIF_FRAME_MS, GIF_LAST_FRAME_MS = 80, 2500


class Camera:
    """Draws the studio at one size, off screen. The slow part of saving is left to a `Writer`."""

    def __init__(self, studio: Studio, size: tuple[int, int]) -> None:
        java.start(window=False)
        from nnsketch.stage import canvas

        self.studio, self.size, self._canvases = studio, size, canvas
        self.pen = Pen(canvas.Canvas(), studio.theme)
        self._graphics = canvas.new_graphics(*size)

    def _draw(self, pen: Any, graphics: Any, controls: Controls | None = None) -> None:
        zoom = zoom_for(*self.size, self.studio.theme)
        graphics.begin_draw()
        pen.canvas.begin(graphics, zoom)
        draw_screen(pen, self.size[0] / zoom, self.size[1] / zoom, self.studio, controls)

    def picture(self, controls: Controls | None = None) -> Image.Image:
        self._draw(self.pen, self._graphics, controls)
        self._graphics.end_draw()
        pixels = self._canvases.pixels_of(self._graphics).getRaster().getDataBuffer().getData()
        return Image.frombytes("RGB", self.size, np.asarray(pixels, "<i4").tobytes(), "raw", "BGRX")

    def png(self) -> Writer:
        picture = self.picture()
        return lambda file: picture.save(file, "PNG")

    def svg(self) -> Writer:
        from jpype import JClass

        graphics = self._canvases.new_graphics(*self.size, "processing.svg.PGraphicsSVG")
        graphics._instance.setOutput(JClass("java.io.ByteArrayOutputStream")())
        self._draw(Pen(self._canvases.VectorCanvas(), self.studio.theme), graphics)

        def write(file: IO[bytes]) -> None:
            text = JClass("java.io.StringWriter")()
            graphics._instance.g2.stream(text, True)
            font = base64.b64encode(self._canvases.font_file()).decode()
            face = f"@font-face{{font-family:nnsketch;src:url(data:font/ttf;base64,{font})}}"
            svg = re.sub(r"<!DOCTYPE.*?>", "", str(text.toString()), count=1, flags=re.DOTALL)
            svg = re.sub(r"font-family:'Processing[^']*'", "font-family:nnsketch,sans-serif", svg)
            svg = svg.replace("<svg ", '<svg viewBox="0 0 {} {}" '.format(*self.size), 1)
            file.write(svg.replace("</svg", f"<style>{face}</style></svg").encode())

        return write

    def gif(self, moments: Iterable[object]) -> Writer:
        """A frame each time `moments` yields. Only the last frame is held in memory."""

        def changes() -> Iterator[Image.Image]:
            before = None
            for _ in moments:
                picture = self.picture()
                pixels = np.asarray(picture)
                # Pixels that have not changed are left clear, which packs far smaller.
                same = (
                    np.zeros(pixels.shape[:2], bool)
                    if before is None
                    else (pixels == before).all(2)
                )
                frame = picture.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
                frame.paste(255, mask=Image.fromarray(same))
                before = pixels
                yield frame

        def write(file: IO[bytes]) -> None:
            options: Any = {"transparency": 255, "disposal": 1, "include_color_table": True}
            for number, frame in enumerate(changes()):
                frame.putpalette([*(frame.getpalette() or []), *[0] * 768][:768])
                if number == 0:
                    file.writelines(GifImagePlugin.getheader(frame.copy(), info={"loop": 0})[0])
                file.writelines(GifImagePlugin.getdata(frame, duration=GIF_FRAME_MS, **options))
            still = frame.crop((0, 0, 1, 1))
            still.paste(255, (0, 0, 1, 1))
            file.writelines(GifImagePlugin.getdata(still, duration=GIF_LAST_FRAME_MS, **options))
            file.write(b";")

        return write
