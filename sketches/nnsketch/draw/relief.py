"""A square of heights, painted as a lit block of land with contours."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from nn_core.data import Array
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Align, Pen
from nnsketch.draw.ramps import LEVELS, channels, packed, ramp

LAND = ramp(0x2A2A8F, 0x1E62C0, 0x1A98CC, 0x27BFB8, 0x7FDB9E, 0xEDEB98, 0xFFC275, 0xFF8F66)
TALL, BASE = 0.8, 0.07  # the highest peak and the plinth, where the ground is 2 across
CONTOURS = 16
FINE = 256  # the heights are smoothed to this many a side
LIGHTS, FULL_LIGHT = 184, 128
FROM_ABOVE = np.pi / 2


class Eye(NamedTuple):
    """Looks at ground that runs from -1 to 1 both ways, with heights from 0 to 1."""

    turn: float
    tilt: float

    def depth(self, ground: Array) -> Array:
        """How far back each (x, y) lies."""
        return ground @ (np.sin(self.turn), np.cos(self.turn))

    def ground(self, across: Any, depth: Any) -> tuple[Any, Any]:
        """The x and y that lie this far to the right, and this far back."""
        sin, cos = math.sin(self.turn), math.cos(self.turn)
        return across * cos + depth * sin, depth * cos - across * sin

    def rise(self, depth: Array | float, height: Array | float) -> Array:
        return np.multiply(depth, math.sin(self.tilt)) + height * (TALL * math.cos(self.tilt))

    @property
    def extent(self) -> Box:
        """All that it may see, with y upwards."""
        half = abs(np.sin(self.turn)) + abs(np.cos(self.turn))
        low, high = self.rise(-half, -BASE), self.rise(half, 1)
        return Box(-half, float(low), 2 * half, float(high - low))

    def frame(self, room: Box) -> Box:
        """The largest picture that fits."""
        return Box(*map(round, room.fit(self.extent.w / self.extent.h)))

    def place(self, frame: Box, ground: Array, height: Array | float) -> Array:
        """(..., 2) pixels."""
        seen, across = self.extent, ground @ (np.cos(self.turn), -np.sin(self.turn))
        x = frame.x + (across - seen.x) * frame.w / seen.w
        y = frame.bottom - (self.rise(self.depth(ground), height) - seen.y) * frame.h / seen.h
        return np.stack([x, y], -1)


def name_edge(pen: Pen, eye: Eye, frame: Box, room: Box, axis: int, lines: list[str]) -> None:
    """An arrow along the near edge that runs this way, and what changes along it."""
    edge = np.roll([[-0.3, 1.07], [0.3, 1.07], [0, 1.14]], axis, axis=1)
    edge[:, 1 - axis] *= 1 if eye.depth(edge[2]) + 1e-6 < 0 else -1
    start, end, (x, y) = eye.place(frame, edge, -BASE)
    pen.arrow(start, end, pen.theme.muted, 1.3)
    side: Align = "left" if x > frame.cx else "right"
    if abs(end[1] - start[1]) < 0.2 * abs(end[0] - start[0]):  # seen square on
        x, y, side = min(start[0], end[0]) - 8, min(start[1], room.bottom) - 5, "right"
        lines = [", ".join(lines)]
    space = room.right - x if side == "left" else x - room.x
    if len(lines) > 1:
        lines = pen.wrap("\n".join(lines), space)[:3]
    elif pen.width(lines[0]) > space and side == "right":  # there is more room under the arrow
        x, y, side, space = room.x, max(y, start[1], end[1]) + 6, "left", 0.45 * room.w
    for row, line in enumerate(lines):
        pen.text(line, x, y + 5 + 17 * row, pen.theme.muted, side, room=space)


def smoothed(heights: Array) -> Array:
    """FINE x FINE heights through these, whose corners stay at the corners."""
    last = len(heights) - 1
    half = last / (FINE - 1) / 2
    padded = np.pad(heights, 2, "reflect", reflect_type="odd").astype(np.float32)
    box = (2.5 - half, 2.5 - half, 2.5 + last + half, 2.5 + last + half)
    return np.asarray(Image.fromarray(padded).resize((FINE, FINE), Image.Resampling.BICUBIC, box))


def sample(field: Array, x: Array, y: Array) -> Array:
    """A square field's values at places from -1 to 1, each blended from the four around it."""
    side = len(field)
    x, y = (((part + 1) * ((side - 1) / 2)).clip(0, side - 1.001) for part in (x, y))
    column, row = np.floor(x), np.floor(y)
    corner, flat, x, y = (row * side + column).astype(np.intp), field.ravel(), x - column, y - row
    near, far = (
        flat.take(corner + up) * (1 - x) + flat.take(corner + up + 1) * x for up in (0, side)
    )
    return near + (far - near) * y


def paint(
    heights: Array, floor: float, eye: Eye, size: tuple[int, int], background: int, zoom: float
) -> Array:
    """(rows, columns) colours. Heights are square roots, and LAND follows what they are roots of:
    from `floor` squared at height 0, to 1. Lines are about `zoom` pixels wide.
    """
    height, light, cover = _seen(heights, eye, *size)
    down, across = np.gradient(height * CONTOURS)
    steep = np.hypot(down, across) + 1e-6  # contours a pixel
    away = np.abs((height * CONTOURS + 0.5) % 1 - 0.5) / steep  # pixels to the nearest
    line = (0.45 * zoom + 0.5 - away).clip(0, 1) * (1.25 - 5 * zoom * steep).clip(0, 1)
    share = (floor + (1 - floor) * height).clip(0, 1) ** 2
    ink = np.where(share < 0.16, np.float32(0.22), np.float32(-0.28))  # pale on the darkest ground
    light *= 1 + ink * line * (height > 0.01) * (height < 0.99)
    level = (share * (LEVELS - 1)).astype(np.intp) * LIGHTS
    colours = _lit().take(level + (light * FULL_LIGHT).clip(0, LIGHTS - 1).astype(np.intp))
    rim, behind = np.nonzero((cover > 0) & (cover < 1)), channels(background)
    colours[rim] = packed(behind + (channels(colours[rim]) - behind) * cover[rim][:, None])
    return np.where(cover > 0, colours, np.uint32(background))


def _seen(heights: Array, eye: Eye, columns: int, rows: int) -> tuple[Array, Array, Array]:
    """The height and the light at each pixel, and how much of it land covers.

    Each column of pixels looks along one line of ground, from the near edge to the far one.
    Ground shows where it rises above all that is in front of it.
    """
    seen, sin, cos = eye.extent, math.sin(eye.turn), math.cos(eye.turn)
    across = seen.x + (np.arange(columns)[:, None] + 0.5) * seen.w / columns
    edges = np.array([-1, 1])
    at_x = np.sort((edges - across * cos) / (sin or 1e-9))  # the depths at which x is -1 and 1
    at_y = np.sort((edges + across * sin) / (cos or 1e-9))
    near, far = np.maximum(at_x, at_y)[:, :1], np.minimum(at_x, at_y)[:, 1:]
    depth = (near + (far - near) * np.linspace(0, 1, min(rows // 3, 300))).astype(np.float32)
    across = across.astype(np.float32)
    # One complex number carries a height and its light through each blend.
    field = (heights + 1j * _light(heights, eye)).astype(np.complex64)
    ground = sample(field, *eye.ground(across, depth))

    wall = np.where(
        at_x[:, :1] > at_y[:, :1],
        0.62 + 0.14 * cos * np.sign(sin),
        0.62 - 0.14 * sin * np.sign(cos),
    )
    ground = np.hstack([-BASE + 1j * wall, ground.real[:, :1] + 1j * wall, ground])
    depth = np.hstack([depth[:, :1], depth[:, :1], depth])
    skyline = np.maximum.accumulate(eye.rise(depth, ground.real), axis=1)
    ups = seen.bottom - (np.arange(rows) + 0.5) * seen.h / rows
    found = np.empty((columns, rows), np.complex64)
    for column in range(columns):
        found[column] = np.interp(ups, skyline[column], ground[column])
    ups = ups[:, None].astype(np.float32)
    cover = 0.5 + np.minimum(ups - skyline[:, 0], skyline[:, -1] - ups) * float(rows / seen.h)
    return np.ascontiguousarray(found.real.T), np.ascontiguousarray(found.imag.T), cover


def _light(heights: Array, eye: Eye) -> Array:
    """1 on level ground. The lamp stands over the viewer's left shoulder, and gives a sheen."""
    dy, dx = np.gradient(heights * (1.5 * TALL), 2 / (len(heights) - 1))
    length = np.sqrt(1 + dx * dx + dy * dy)

    def facing(across: float, depth: float, up: float) -> Array:
        x, y = eye.ground(across, depth)
        return ((up - x * dx - y * dy) / length).clip(0)

    return 0.56 + 0.58 * facing(-0.62, -0.2, 0.76) + 0.13 * facing(-0.35, -0.5, 0.79) ** 14


@lru_cache(maxsize=1)
def _lit() -> Array:
    """Each level's colour in each light. Shadows and highlights both lean towards blue."""
    light, colours = (np.arange(LIGHTS) / FULL_LIGHT)[:, None], channels(LAND)[:, None]
    shaded = colours * np.minimum(light, 1) ** np.array([0.95, 1.15, 0.62])
    return packed(
        shaded + (0.6 * (255 - shaded) + 0.5 * shaded + (0, 30, 70)) * np.maximum(light - 1, 0)
    ).ravel()
