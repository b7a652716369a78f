"""Colours for amounts that have no sign, and the bar that explains them."""

from collections.abc import Callable, Sequence

import numpy as np

from nn_core.data import Array
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen

LEVELS = 256


def channels(colours: Array | Sequence[int] | int) -> Array:
    """0xAARRGGBB colours as (..., 3) numbers from 0 to 255."""
    return (np.asarray(colours, np.uint32)[..., None] >> (16, 8, 0) & 255).astype(np.float32)


def packed(channels: Array) -> Array:
    red, green, blue = np.moveaxis((channels + 0.5).clip(0, 255).astype(np.uint32), -1, 0)
    return 0xFF000000 | red << 16 | green << 8 | blue


def ramp(*colours: int) -> Array:
    """LEVELS colours that pass evenly through these."""
    places, knots = np.linspace(0, len(colours) - 1, LEVELS), np.arange(len(colours))
    return packed(np.stack([np.interp(places, knots, c) for c in channels(colours).T], -1))


def along(colours: Array, shares: Array | float) -> Array:
    """The colours that lie these shares of the way along a ramp."""
    return colours[(np.nan_to_num(shares).clip(0, 1) * (len(colours) - 1) + 0.5).astype(int)]


def resized(colours: Array, size: tuple[int, int]) -> Array:
    """A picture at another width and height, with no jagged edges."""
    from PIL import Image  # here, so that commands that draw nothing start without it

    picture = Image.frombytes("RGBX", colours.shape[::-1], colours.tobytes())
    picture = picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=1)
    return np.frombuffer(picture.tobytes(), np.uint32).reshape(size[::-1]) | 0xFF000000


def is_light(colour: int) -> bool:
    return bool(channels(colour) @ (0.3, 0.59, 0.11) > 135)


def colour_bar(pen: Pen, box: Box, colours: Array, say: Callable[[float], str]) -> None:
    """A bar above its labels. `say` words the value at a share of the way along it."""
    pen.image(colours[None], box._replace(h=10))
    y, muted = box.y + 21, pen.theme.muted
    used = pen.text(say(0), box.x, y, muted), pen.text(say(1), box.right, y, muted, "right")
    if pen.width(say(0.5)) + 2 * max(used) + 20 < box.w:
        pen.text(say(0.5), box.cx, y, muted, "centre")
