"""Basins as colours: a hue for each solution, lighter where it was found sooner."""

import colorsys
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor.basins import NEVER, Basins
from nnsketch.draw.ramps import LEVELS, along, channels, packed, ramp

STUCK = 0xFF10131C  # in every theme
HUES = (
    0x16C79A, 0xFFA51F, 0x3FA9F5, 0xF25F9C, 0xF5E050, 0x9B7BFF,
    0xF2593A, 0x9BDB4D, 0x3FDDE8, 0xD965E8, 0x5B74F2, 0xD9A87A,
)  # fmt: skip
GREY = 0x9AA3B5
ERRORS = ramp(0x8792AD, 0x3E4763, STUCK)
GOLDEN = 0.381966  # of the way round the hues, which keeps any number of them apart


def hue(slot: int) -> int:
    if slot < len(HUES):
        return 0xFF000000 | HUES[slot]
    return int(packed(255 * np.array(colorsys.hsv_to_rgb(slot * GOLDEN % 1, 0.5, 0.86))))


@lru_cache(maxsize=512)
def shades(colour: int) -> Array:
    """From soonest to latest."""
    own, dark = channels(colour), channels(STUCK)
    steps = [own + 0.34 * (255 - own), own, dark + 0.68 * (own - dark), dark + 0.36 * (own - dark)]
    return ramp(*packed(np.array(steps)).tolist())


class Tally(NamedTuple):
    """Of the finest picture that is whole at a step."""

    nets: int
    counts: dict[int, int]  # of each solution, commonest first


def tally(basins: Basins, step: int) -> Tally:
    whole = [gap for gap in basins.levels if basins.step_of(gap) >= step]
    gap = min(whole, default=max(basins.levels))
    solved_at, solution = (
        each.reshape(basins.side, -1)[::gap, ::gap] for each in (basins.solved_at, basins.solution)
    )
    return Tally(solved_at.size, commonest_first(solution[solved_at <= step]))


def commonest_first(solutions: Array) -> dict[int, int]:
    counts = np.bincount(solutions)
    found = np.flatnonzero(counts)
    found = found[np.argsort(-counts[found], kind="stable")]
    return dict(zip(found.tolist(), counts[found].tolist(), strict=True))


class Painter:
    """A solution keeps its hue as the map is moved, and as constants change."""

    def __init__(self) -> None:
        self.slots: dict[int, int] = {}
        self.soonest, self.latest = 1.0, 2.0  # the steps at the two ends of the shades
        self._painted: tuple[Basins, int] | None = None
        self._colours: Array = np.zeros(0, np.uint32)

    def colour(self, solution: int) -> int:
        return hue(self.slots.setdefault(solution, len(self.slots)))

    def picture(self, basins: Basins, step: int, nets: Array, only: int | None) -> Array:
        """(side, side) colours of the `nets`. With `only`, the other solutions are dimmed."""
        if self._painted != (basins, basins.turns):
            self._painted, self._colours = (basins, basins.turns), self._solved_colours(basins)
        colours = self._colours
        if only is not None:
            colours = np.where(basins.solution == only, colours, (colours >> 2 & 0x3F3F3F) + STUCK)
        colours = np.where(basins.solved_at <= step, colours, np.uint32(STUCK))
        return colours.take(nets).reshape(basins.side, -1)

    def step_at(self, share: float) -> float:
        """The step that has the shade this far along."""
        return self.soonest * (self.latest / self.soonest) ** share

    def _solved_colours(self, basins: Basins) -> Array:
        gap = max(basins.levels)  # the coarsest picture sets the scale, which then holds still
        times = basins.solved_at.reshape(basins.side, -1)[::gap, ::gap]
        if len(times := times[times < NEVER]):
            self.soonest = max(1.0, float(times.min()))
        self.latest = max(basins.stops[-1], self.soonest + 1)
        found = list(commonest_first(basins.solution[basins.solved_at < NEVER]))
        table = np.concatenate([shades(GREY), *(shades(self.colour(each)) for each in found)])
        rows = np.zeros(basins.solution.max() + 1, np.int32)
        rows[found] = LEVELS * np.arange(1, len(found) + 1)
        late = np.log(np.maximum(basins.solved_at, 1).astype(np.float32) / self.soonest)
        late *= (LEVELS - 1) / np.log(self.latest / self.soonest)
        return table.take(rows.take(basins.solution) + late.clip(0, LEVELS - 1).astype(np.int32))


def error_picture(basins: Basins, nets: Array) -> Array:
    """For when none is solved, as on noisy data: greys, and lighter for a lower error."""
    errors = basins.error[nets].reshape(basins.side, -1)
    low, high = error_range(basins)
    return along(ERRORS, np.nan_to_num((errors - low) / ((high - low) or 1), nan=1))


def error_range(basins: Basins) -> tuple[float, float]:
    errors = basins.error[(basins.reached == basins.stops[-1]) & np.isfinite(basins.error)]
    return (float(errors.min()), float(errors.max())) if len(errors) else (0, 1)
