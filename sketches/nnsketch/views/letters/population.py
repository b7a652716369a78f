"""A population as a block of squares, best first, and one generation as a short film."""

from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.evolution import choose_parents
from nn_core.experiments.letters import Letters
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import blend

# What happens in each fifth of a generation. It begins and ends with the nets scored.
ACTS = ("score", "cull", "clone", "mutate", "score")


class Preview(NamedTuple):
    """What the next generation will do."""

    parents: Array  # (population,) the rank of the net whose copy fills each place
    errors: Array  # (populations, population) place by place, after mutation
    order: Array  # (populations, population) those places, best first


def preview_of(letters: Letters) -> Preview:
    _, errors, places = (part[0] for part in letters.upcoming())
    parents = choose_parents(letters.settings.population, letters.settings.survivor_count)
    return Preview(parents, np.take_along_axis(errors, places.argsort(), -1).astype(float), places)


class Block:
    """Where each rank's square lies in a box."""

    def __init__(self, box: Box, count: int, survivors: int) -> None:
        columns = round(sqrt(count * box.w / box.h))
        if 0.75 < survivors / max(columns, 1) < 1.34:  # one row of survivors is easiest to see
            columns = survivors
        self.count, self.columns = count, max(1, min(columns, count))
        rows = ceil(count / self.columns)
        self.cell = max(1, int(min(box.w / self.columns, box.h / rows)))
        w, h = self.cell * self.columns, self.cell * rows
        self.box = Box(round(box.cx - w / 2), round(box.y), w, h)
        self.corners = (
            np.c_[np.arange(count) % self.columns, np.arange(count) // self.columns] * self.cell
        )

    def rank_at(self, x: float, y: float) -> int:
        row, column = (int(offset // self.cell) for offset in (y - self.box.y, x - self.box.x))
        return min(self.count - 1, max(0, row * self.columns + column))

    def square(self, rank: int) -> Box:
        x, y = self.corners[rank] + self.box[:2]
        return Box(x, y, self.cell - 1, self.cell - 1)

    def paint(self, pen: Pen, corners: Array, strengths: Array) -> None:
        """Squares at any corners, later ones on top. A strength below zero hides one."""
        picture = np.full((int(self.box.h), int(self.box.w)), pen.theme.card, np.uint32)
        corners = np.r_[self.corners, corners]  # every place shows, even while it is empty
        strengths = np.r_[np.zeros(self.count), strengths]
        x, y = corners[strengths >= 0].round().astype(int).T
        side = np.arange(self.cell - (self.cell > 3))
        colours = blend(pen.theme.well, pen.theme.good, strengths[strengths >= 0].clip(0, 1))
        picture[(y[:, None] + side)[..., None], (x[:, None] + side)[:, None]] = colours[
            :, None, None
        ]
        pen.image(picture, self.box)

    def outline_survivors(self, pen: Pen, survivors: int) -> None:
        rows, extra = divmod(survivors, self.columns)
        steps = (
            [(0, 0), (self.columns, 0), (self.columns, rows), (extra, rows)]
            if rows
            else [(0, 0), (extra, 0)]
        )
        steps += [(extra, rows + 1), (0, rows + 1)] if extra else []
        points = np.array([*steps, (0, 0)]) * self.cell + self.box[:2] - 0.5
        pen.path(points, pen.theme.ink, 1.5)


def strengths(errors: Array, letters: Letters, group: int) -> Array:
    """1 for no errors, fading as they grow."""
    if letters.settings.error_measure == "wrong-bits" and letters.state["errors"][0, group, -1] < 6:
        return 0.45**errors
    best, worst = letters.state["errors"][0, group, [0, -1]]
    return np.where(
        errors == 0, 1, 0.8 * (1 - (errors - best) / max(worst - best, 1e-9)).clip(0, 1)
    )


def draw_population(
    pen: Pen, block: Block, letters: Letters, group: int, phase: float, preview: Preview | None
) -> None:
    """With a `preview` of the next generation, `phase` plays it from 0 to 1."""
    now, corners = (
        strengths(letters.state["errors"][0, group], letters, group),
        block.corners.astype(float),
    )
    act, share = divmod(phase * len(ACTS), 1) if preview else (0, 0)
    eased = min(1.0, share * 1.25) ** 2 * (3 - 2 * min(1.0, share * 1.25))
    is_clone = np.arange(block.count) >= letters.settings.survivor_count
    if act == 1:  # the weakest go first
        now = np.where(is_clone & (np.arange(block.count) >= block.count * (1 - eased)), -1, now)
    elif preview and act == 2:
        now, parents = now[preview.parents], corners[preview.parents]
        corners = parents + eased * (corners - parents)
    elif preview and act >= 3:
        now, after = now[preview.parents], strengths(preview.errors[group], letters, group)
        now = now + (eased if act == 3 else 1) * (after - now)
        if act == 4:
            corners += eased * (corners[np.argsort(preview.order[group])] - corners)
    block.paint(pen, corners[::-1], now[::-1])
    block.outline_survivors(pen, letters.settings.survivor_count)
