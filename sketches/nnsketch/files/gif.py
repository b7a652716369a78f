"""Writing a GIF a frame at a time, so that a long one needs no more memory than a short one."""

from collections.abc import Iterable
from typing import IO, Any

import numpy as np
from PIL import GifImagePlugin, Image

FRAME_MS, LAST_FRAME_MS = 80, 2500
CLEAR = 255  # the palette entry of pixels that have not changed, which pack far smaller
OPTIONS: Any = {"transparency": CLEAR, "disposal": 1, "include_color_table": True}


def write_gif(file: IO[bytes], pictures: Iterable[Image.Image]) -> None:
    before = None
    for picture in pictures:
        pixels = np.asarray(picture)
        frame = picture.quantize(CLEAR, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
        frame.putpalette([*(frame.getpalette() or []), *[0] * 768][:768])
        if before is None:
            file.writelines(GifImagePlugin.getheader(frame.copy(), info={"loop": 0})[0])
        else:
            frame.paste(CLEAR, mask=Image.fromarray((pixels == before).all(axis=2)))
        file.writelines(GifImagePlugin.getdata(frame, duration=FRAME_MS, **OPTIONS))
        before = pixels
    pause = frame.crop((0, 0, 1, 1))
    pause.putpixel((0, 0), CLEAR)
    file.writelines([*GifImagePlugin.getdata(pause, duration=LAST_FRAME_MS, **OPTIONS), b";"])
