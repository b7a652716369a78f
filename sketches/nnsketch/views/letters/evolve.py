"""The letters, what the merged net reads in them, and the populations that evolve."""

from functools import partial
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nn_core.losses import wrong_bits
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import plain, signed
from nnsketch.draw.pen import Pen
from nnsketch.sketch import Playback, View
from nnsketch.views.letters.grids import draw_cells, spelt
from nnsketch.views.letters.individual import individual_card
from nnsketch.views.letters.population import ACTS, Block, draw_population, preview_of
from nnsketch.views.letters.portraits import portraits_card
from nnsketch.views.letters.readings import readings_card
from nnsketch.views.letters.scores import Scores

NOISE_SECONDS = 0.8  # between fresh draws of the noise on show
SLOW = 0.05  # generations a frame, below which each one is acted out
CAPTIONS = (
    "Above: the pixels that each champion leans on. Below: its nets; greener is better, and the "
    "outlined survive.",
    "Above: each champion's pixels. Below: the nets; greener is better, and the outlined survive.",
    "Champions' pixels, then the nets: greener is better; outlined survive.",
)


class EvolveView(View[Letters]):
    name = "evolve"

    def __init__(self, player: Playback[Letters]) -> None:
        super().__init__(player)
        self.group = 0  # the population on show, where there are too many to show all
        self.rank: int | None = None  # of the individual on show
        self.draw_number = 0
        self._preview: tuple[Any, Any] = (None, None)

    @property
    def preview(self) -> Any:
        """What the next generation will do, while that is being acted out."""
        moment, preview = self._preview
        return preview if moment == (self.run, self.run.step) else None

    @property
    def act(self) -> str:
        return ACTS[min(int(self.player.phase * len(ACTS)), len(ACTS) - 1)] if self.preview else ""

    def work(self, deadline: float) -> bool:
        run, player = self.run, self.player
        if not (player.playing and player.speed < SLOW and run.settings.evolves):
            self._preview = None, None
        elif not self.preview and (deadline == inf or run.experiment.prepare()):
            self._preview = (run, run.step), preview_of(run.experiment)
        before = self.draw_number
        if run.settings.test_noise and not player.paused and deadline < inf:
            self.draw_number = int(perf_counter() / NOISE_SECONDS) % 100_000
        scores = player.shared(Scores)
        scored = run.settings.test_noise or not run.settings.spells_bits
        return (
            scores.work([scores.amount] if scored else [], deadline) or before != self.draw_number
        )

    def pick(self, group: int, rank: int | None) -> None:
        self.group, self.rank = group, rank

    def draw(self, pen: Pen, box: Box) -> None:
        letters, score = self.run.experiment, self.player.shared(Scores).current
        self.group %= letters.populations
        many = len(letters.labels) > 30
        if letters.settings.spells_bits:
            readings, lower = box.cut_y(box.h * (0.44 if many else 0.39))
            left, corner = lower.cut_x(-max(220, 0.31 * box.w))
            self.draw_bits(pen, left)
        else:
            upper, readings = box.cut_y(-max(112, (0.3 if many else 0.21) * box.h))
            left, right = upper.cut_x(-max(220, 0.25 * box.w))
            block, corner = right.cut_y(0.4 * right.h)
            portraits_card(pen, left, letters, score, self.group, lambda i: self.pick(i, self.rank))
            title = (
                f"Nets for {spelt(letters.labels[self.group])}"
                if letters.populations > 1
                else "Nets"
            )
            self.draw_block(pen, pen.card(block, title, self.act or "best first"), self.group)
        readings_card(pen, readings, letters, self.draw_number, score)
        if self.rank is None or self.rank >= letters.settings.population * letters.settings.evolves:
            error_card(pen, corner, self.run)
        else:
            close = partial(self.pick, self.group, None)
            individual_card(pen, corner, letters, self.group, self.rank, close)

    def draw_bits(self, pen: Pen, box: Box) -> None:
        """Each bit's champion, over its population."""
        letters, theme = self.run.experiment, pen.theme
        joint = letters.populations == 1
        inside = pen.card(box, f"{'One population' if joint else 'Seven populations'}, best first")
        x = inside.right
        for act in reversed(ACTS[:-1]):
            pill = Box(x - pen.width(act) - 14, box.y + 10, pen.width(act) + 14, 22)
            if act == self.act:
                pen.rect(pill, theme.ink, 11)
            pen.text(
                act, pill.cx, pill.cy, theme.card if act == self.act else theme.muted, "centre"
            )
            x = pill.x - 1
        inside, caption = inside.trim(top=-4).cut_y(-16, gap=4)
        pen.text(pen.fitting(CAPTIONS, caption.w), caption.cx, caption.cy, theme.muted, "centre")

        leanings = letters.leanings()
        width = inside.w / 7 - 6
        tall = min(0.86 * width * leanings.shape[1] / leanings.shape[2], 0.54 * (inside.h - 50))
        deep = min(width, inside.h - 50 - tall)
        names, rest = inside.trim(top=(inside.h - 50 - tall - deep) / 2).cut_y(18, gap=2)
        champions, rest = rest.cut_y(tall, gap=10)
        blocks, verdicts = rest.cut_y(deep, gap=2)
        wrong = wrong_bits(letters.outputs(letters.templates), letters.targets).sum(axis=0)
        columns = (part.grid(7, gap=6) for part in (names, champions, blocks))
        for bit, (name, champion, block) in enumerate(zip(*columns, strict=True)):
            pen.text(f"bit {bit + 1}", name.cx, name.cy, align="centre")
            scaled = leanings[bit] / max(1e-9, np.abs(leanings[bit]).max())
            grid = draw_cells(pen, theme.shade(scaled), champion)
            pen.spot(grid, tip=partial(_pull, grid, leanings[bit]))
            if not joint:
                self.draw_block(pen, block, bit)
            words, colour = (
                (f"{wrong[bit]} wrong", theme.bad) if wrong[bit] else ("right", theme.good)
            )
            pen.text(words, name.cx, verdicts.y + 8, colour, "centre")
        if joint:
            self.draw_block(pen, blocks, 0)

    def draw_block(self, pen: Pen, box: Box, group: int) -> None:
        letters = self.run.experiment
        if not letters.settings.evolves:
            return
        block = Block(box, letters.settings.population, letters.settings.survivor_count)
        draw_population(pen, block, letters, group, self.player.phase, self.preview)
        if group == self.group and self.rank is not None and self.rank < block.count:
            pen.rect(block.square(self.rank).inset(-1), pen.theme.bad, outline=2)

        def tip(x: float, y: float) -> str:
            rank = block.rank_at(x, y)
            error = plain(float(letters.state["errors"][0, group, rank]))
            return f"rank {rank + 1}: error {error}\nclick to see its weights"

        pen.spot(
            block.box,
            click=lambda x, y: self.pick(group, block.rank_at(x, y)),
            tip=tip,
            stops=lambda: block.corners + block.box[:2] + block.cell / 2,
        )


def _pull(grid: Box, leaning: Array, x: float, y: float) -> str:
    return f"this pixel's pull: {signed(float(leaning[grid.cell_at(leaning.shape, x, y)]))}"
