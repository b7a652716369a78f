"""Where a diagram's neurons go: each layer is a column of pictures, or a block of them."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nnsketch.draw.layout import Box

CAPTION = 44  # the room for a name above a picture and a bias below it


class Block(NamedTuple):
    box: Box
    neurons: int
    columns: int
    size: int  # of a picture
    gap: int

    def tile(self, neuron: int) -> Box:
        row, column = divmod(neuron, self.columns)
        pitch = self.size + self.gap
        return Box(self.box.x + column * pitch, self.box.y + row * pitch, self.size, self.size)

    def neuron_at(self, x: float, y: float) -> int:
        room = self.box.inset(-self.gap / 2)
        row, column = room.cell_at((ceil(self.neurons / self.columns), self.columns), x, y)
        return min(self.neurons - 1, row * self.columns + column)

    def ports(self, x: float) -> Array:
        """Where each neuron's wires meet the edge that lies at `x`."""
        row, column = np.divmod(np.arange(self.neurons), self.columns)
        down = row * (self.size + self.gap) + (column + 0.5) / self.columns * self.size
        return np.c_[np.full(self.neurons, x), self.box.y + down]

    @property
    def has_captions(self) -> bool:
        return self.columns == 1 and self.size >= 40 and (self.gap >= CAPTION or self.neurons == 1)


@lru_cache(maxsize=8)
def arrange(box: Box, counts: tuple[int, ...]) -> list[Block]:
    """Single columns while their pictures are large enough to read; otherwise blocks."""
    size = int(min(0.56 * box.w / len(counts), box.h / max(counts) - CAPTION))
    columns, gap = [1] * len(counts), 2
    if size < 40:
        for size in range(int(min(box.w / len(counts), box.h)), 2, -1):
            gap = 2 + size // 12
            columns = [ceil(count / max(1, (box.h + gap) // (size + gap))) for count in counts]
            if sum(columns) * (size + gap) <= (0.64 if max(columns) > 1 else 0.5) * box.w:
                break
    if max(columns) == 1:  # they spread out, to leave room for captions and wires
        gap = max(gap, int(min(box.h / max(counts) - size, 2.2 * size)))
    widths = [across * (size + gap) - gap for across in columns]
    between, blocks = (box.w - sum(widths)) / (len(counts) - 1), []
    for layer, (count, across) in enumerate(zip(counts, columns, strict=True)):
        height = ceil(count / across) * (size + gap) - gap
        x, y = round(box.x + sum(widths[:layer]) + layer * between), round(box.cy - height / 2)
        blocks.append(Block(Box(x, y, widths[layer], height), count, across, size, gap))
    return blocks
