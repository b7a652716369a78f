"""Grids of pixels, and what a net reads in them."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from nn_core.data import Array
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import mosaic
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import blend

MOST_SHOWN = 96  # letters


def spelt(label: str) -> str:
    return "space" if label == " " else label


def ink(pen: Pen, pixels: Array) -> Array:
    return _greys(pen.theme.well, pen.theme.ink).take(
        (63.9 * np.clip(pixels, 0, 1)).astype(np.uint8)
    )


@cache
def _greys(paper: int, ink: int) -> Array:
    return blend(paper, ink, np.linspace(0, 1, 64))


def cells_box(box: Box, shape: tuple[int, ...]) -> Box:
    """The largest grid of whole, square cells that fits the box."""
    rows, columns = shape
    fitted = box.fit(columns / rows)
    if (cell := int(fitted.h / rows)) < 2:
        return fitted
    return Box(*map(round, Box.around(box.cx, box.cy, cell * columns, cell * rows)))


def draw_cells(pen: Pen, colours: Array, box: Box) -> Box:
    """Returns the grid's place."""
    fitted = cells_box(box, colours.shape)
    cell = int(fitted.h / len(colours))
    if cell >= 8:  # large cells are parted by lines
        colours = colours.repeat(cell, 0).repeat(cell, 1)
        for line in range(1 + (cell >= 14)):
            colours[cell - 1 - line :: cell] = colours[:, cell - 1 - line :: cell] = pen.theme.card
    pen.image(colours, fitted)
    return fitted


def draw_wall(pen: Pen, box: Box, colours: Array) -> list[Box]:
    """(count, height, width) pictures side by side, as large as they fit. Returns their places."""
    columns, gap, wall, tiles = _wall(box, *colours.shape)
    pen.image(mosaic(colours, columns, gap, pen.theme.card)[:-gap, :-gap], wall)
    return tiles


@lru_cache(maxsize=8)
def _wall(box: Box, count: int, height: int, width: int) -> tuple[int, int, Box, list[Box]]:
    gap = max(1, width // 5 if width < 10 else width // 16)
    columns = round(box.w / box.tiles(count, (width + gap) / (height + gap))[0].w)
    rows = -(-count // columns)
    columns = -(-count // rows)
    across, down = columns * (width + gap) - gap, rows * (height + gap) - gap
    wall = box.fit(across / down)
    return columns, gap, wall, wall.grid(columns, rows, gap * wall.w / across)[:count]


def tiles_spot(
    pen: Pen,
    box: Box,
    tiles: list[Box],
    tip: Callable[[int, float, float], str],
    click: Callable[[int], None] | None = None,
) -> None:
    """The pointer is answered for the nearest of the tiles, by its index."""
    middles = [(tile.cx, tile.cy) for tile in tiles]

    def nearest(x: float, y: float) -> int:
        return int(np.abs(np.subtract(middles, (x, y))).sum(axis=1).argmin())

    pen.spot(
        box,
        click=(lambda x, y: click(nearest(x, y))) if click else None,
        tip=lambda x, y: tip(nearest(x, y), x, y),
        stops=lambda: middles,
    )


def spells(sums: Array) -> str:
    """The character that seven outputs spell, or its code if it cannot be printed."""
    code = int("".join("1" if total >= 0 else "0" for total in sums), 2)
    return f"“{chr(code)}”" if 32 <= code < 127 else f"code {code}"
