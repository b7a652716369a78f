"""What a run remembers of its past, in bounded memory however long it lasts."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Generic, Self, TypeVar

import numpy as np

from nn_core.arrays import Array
from nn_core.runs.schedule import RUNGS

Item = TypeVar("Item")


class Records(Generic[Item]):
    """Items in order of step. When it is full, it keeps evenly spaced ones."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.spacing = 1
        self.steps: list[int] = []
        self.items: list[Item] = []

    def wants(self, step: int) -> bool:
        return step % self.spacing == 0 and (not self.steps or step > self.steps[-1])

    def add(self, step: int, item: Item) -> None:
        place = bisect_right(self.steps, step)
        if place and self.steps[place - 1] == step:
            return
        self.steps.insert(place, step)
        self.items.insert(place, item)
        self.thin(self.capacity)

    def thin(self, capacity: int, spacing: int = 1) -> None:
        """Widen the spacing to `spacing`, and until at most `capacity` are left.

        The first and the last are always among them.
        """
        while len(self.steps) > max(2, capacity) or self.spacing < spacing:
            self.spacing = RUNGS[RUNGS.index(self.spacing) + 1]
            last = self.steps[-1]
            self._keep([step % self.spacing == 0 or step == last for step in self.steps])

    def forget_from(self, first: int) -> None:
        if self.steps and self.steps[-1] > first:
            self.spacing = 1
        self._keep([step < first for step in self.steps])

    def at_or_before(self, step: int) -> tuple[int, Item]:
        place = bisect_right(self.steps, step) - 1
        return self.steps[place], self.items[place]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), steps=list(self.steps), items=list(self.items))
        return twin

    def _keep(self, wanted: list[bool]) -> None:
        self.steps = [step for step, keep in zip(self.steps, wanted, strict=True) if keep]
        self.items = [item for item, keep in zip(self.items, wanted, strict=True) if keep]


class History(Records[dict[str, float]]):
    """Measurements over time."""

    def __init__(self) -> None:
        super().__init__(capacity=3000)

    @property
    def names(self) -> list[str]:
        """Every measure. Some are taken only under certain constants."""
        return list(dict.fromkeys(name for row in self.items for name in row))

    def curve(self, name: str, most: int = 3000) -> tuple[Array, Array]:
        """The steps and values of one measure, thinned evenly to about `most` points."""
        steps = np.array(self.steps)
        places = np.arange(len(steps))
        if len(steps) > most:  # a spacing of 2, 4, 8... keeps a growing curve from shimmering
            spacing = 2 ** int(np.ceil(np.log2(steps[-1] / most)))
            places = np.flatnonzero(np.diff(steps // spacing, prepend=-1))
        kept = [place for place in places.tolist() if name in self.items[place]]
        return steps[kept], np.array([self.items[place][name] for place in kept])


class Survivors(dict[int, Array]):
    """Who survived each generation. With it, evolution replays exactly on any processor."""

    def __init__(self, *known: Iterable[tuple[int, Array]], most: int = 3_000_000) -> None:
        super().__init__(*known)
        self.most = most  # later generations are not noted

    def note(self, generation: int, places: Array) -> None:
        if generation * max(places.size, 150) < self.most:
            self[generation] = places.astype(np.int16)

    def until(self, last: float) -> "Survivors":
        return Survivors(item for item in self.items() if item[0] <= last)
