"""The pad: a page to draw on, and the grid that it becomes."""

from functools import partial

import numpy as np

from nn_core.data import Array
from nn_core.data.fitting import crop, fit, frame_of
from nn_core.experiments.letters import Letters
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import enlarged
from nnsketch.draw.pen import Pen
from nnsketch.sketch import Playback
from nnsketch.views.letters.grids import ink

PAGE = 224  # pixels each way
BRUSH, RUBBER = 3.8, 16  # their radii
KEY_STOPS = 12  # places each way for the arrow keys to land on


class Pad:
    """The views share one, so that an example picked in one of them opens in another."""

    def __init__(self, player: Playback[Letters]) -> None:
        self.player = player
        self.page = np.zeros((PAGE, PAGE), np.float32)
        self.changes = 0
        self.label = ""  # of the example that was opened, until it is wiped
        self.erasing = False
        self.lowered = False  # the brush follows the pointer, with no button held
        self._grid: tuple[object, Array] = (None, self.page)  # the data that it was fitted to
        self._last: Array | None = None

    @property
    def grid(self) -> Array:
        """What the net gets."""
        letters = self.player.run.experiment
        if self._grid[0] is not letters.data:
            self._grid = letters.data, fit(crop(self.page)[None], frame_of(letters.glyphs))[0]
        return self._grid[1]

    def open(self, grid: Array, label: str = "") -> None:
        """Show an example. The net gets exactly this grid, until the page is drawn on."""
        side = max(grid.shape) * 6 // 5 + 2
        square = np.pad(grid, [((side - n) // 2, (side - n + 1) // 2) for n in grid.shape])
        self.page = np.clip(2 * enlarged(square, PAGE) - 0.4, 0, 1)
        self._grid = self.player.run.experiment.data, grid.copy()
        self.label, self.changes = label, self.changes + 1

    def wipe(self) -> None:
        self.open(np.zeros_like(self.grid))

    def flip(self, cell: tuple[int, int]) -> None:
        grid = self.grid.copy()
        grid[cell] = grid[cell] < 0.5
        self.open(grid, self.label)

    def stroke(self, start: Array, end: Array, erasing: bool) -> None:
        """A soft line between two places on the page, each given as (down, across)."""
        radius = RUBBER if erasing else BRUSH
        low = np.clip(np.minimum(start, end) - radius - 2, 0, PAGE).astype(int)
        high = np.clip(np.maximum(start, end) + radius + 3, 0, PAGE).astype(int)
        near = np.s_[low[0] : high[0], low[1] : high[1]]
        offsets, along = np.moveaxis(np.mgrid[near], 0, -1) - start, end - start
        shares = np.clip(offsets @ along / max(along @ along, 1e-9), 0, 1)
        distances = np.linalg.norm(offsets - shares[..., None] * along, axis=-1)
        cover = np.clip((radius - distances) / 2.5 + 0.5, 0, 1)
        page = self.page[near]
        page[...] = np.minimum(page, 1 - cover) if erasing else np.maximum(page, cover)
        self._grid, self.changes = (None, self.page), self.changes + 1

    def draw(self, pen: Pen, box: Box) -> None:
        def place(x: float, y: float) -> Array:
            return np.array([y - box.y, x - box.x]) * PAGE / box.w

        def begin(x: float, y: float) -> None:
            self._last = None

        def follow(x: float, y: float, erasing: bool = False) -> None:
            here = place(x, y)
            self.stroke(here if self._last is None else self._last, here, erasing or self.erasing)
            self._last = here

        def rub(x: float, y: float) -> None:
            follow(x, y, erasing=True)

        if self.lowered and not pen.points_at(box):
            self._last = None
        elif self.lowered and not np.array_equal(self._last, place(*pen.pointer)):  # type: ignore[arg-type]
            follow(*pen.pointer)
        pen.cached("pad", (self, self.changes), box, lambda: pen.image(ink(pen, self.page), box))
        pen.rect(box, pen.theme.faint, outline=1)
        if not self.page.any():
            pen.text("Draw here", box.cx, box.cy, pen.theme.muted, "centre", 24)
            if not (self.player.run.experiment.glyphs.fitted or pen.bare):
                words = "P has a lesson for handwriting"
                pen.text(words, box.cx, box.cy + 28, pen.theme.muted, "centre", room=box.w)
        if pen.points_at(box):
            size = 2 * (RUBBER if self.erasing else BRUSH) * box.w / PAGE
            pen.circle(*pen.pointer, size + 4, pen.theme.positive, 1.5)
        stops = partial(box.middles, KEY_STOPS, KEY_STOPS)
        pen.spot(box, click=begin, drag=follow, remove=begin, rub=rub, stops=stops)

    def lower(self) -> None:
        self.lowered, self._last = not self.lowered, None

    def swap_tool(self) -> None:
        self.erasing = not self.erasing
