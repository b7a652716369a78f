"""The letters, what the merged net reads in them, and the populations that evolve."""

from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters.noise import corrupt
from nnsketch.draw.chart import error_card, percent
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import mosaic
from nnsketch.draw.numbers import plain, signed
from nnsketch.draw.pen import Pen
from nnsketch.letters.grids import cell_at, draw_cells, ink, reading_words, spelt
from nnsketch.letters.individual import individual_card
from nnsketch.letters.population import ACTS, Block, draw_population
from nnsketch.letters.scores import Scores, noise_words
from nnsketch.player import Player
from nnsketch.sketch import View

MOST_SHOWN = 96  # letters
NOISE_SECONDS = 0.8  # between fresh draws of the noise on show
SLOW = 0.05  # generations a frame, below which each one is acted out


class EvolveView(View):
    name = "evolve"

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.group = 0  # the population on show, where there are too many to show all
        self.rank: int | None = None  # of the individual on show
        self.draw_number = 0
        self.preview: Any = None

    def work(self, deadline: float) -> bool:
        letters, amount = self.run.experiment, self.run.settings.test_noise
        acted = self.player.playing and self.player.speed < SLOW
        self.preview = (
            letters.preview() if acted and (deadline == np.inf or letters.prepare()) else None
        )
        if not amount:
            return False
        before = self.draw_number
        if not self.player.paused and deadline < np.inf:
            self.draw_number = int(perf_counter() / NOISE_SECONDS) % 100_000
        return self.player.shared(Scores).work([amount], deadline) or before != self.draw_number

    def draw(self, pen: Pen, box: Box) -> None:
        letters = self.run.experiment
        self.group %= len(letters.errors)
        if letters.settings.spells_bits:
            upper, lower = box.cut_y(box.h * (0.39 if len(letters.labels) < 30 else 0.45))
            left, corner = lower.cut_x(-max(220, 0.31 * box.w))
            self.draw_letters(pen, upper)
            self.draw_bits(pen, left)
        else:
            left, right = box.cut_x(-max(220, 0.27 * box.w))
            upper, lower = left.cut_y(
                -max(130, (0.27 if len(letters.labels) < 30 else 0.36) * box.h)
            )
            block, corner = right.cut_y(0.46 * box.h)
            self.draw_portraits(pen, upper)
            self.draw_letters(pen, lower)
            name = (
                f"Nets for {spelt(letters.labels[self.group])}"
                if len(letters.errors) > 1
                else "Nets"
            )
            inside = pen.card(block, name, ACTS[self.act] if self.preview else "best first")
            self.draw_block(pen, inside, self.group)
        if self.rank is None or self.rank >= letters.settings.population:
            error_card(pen, corner, self.run)
        else:
            individual_card(
                pen, corner, letters, self.group, self.rank, partial(self.pick, self.group, None)
            )

    @property
    def act(self) -> int:
        return min(int(self.player.phase * len(ACTS)), len(ACTS) - 1)

    def pick(self, group: int, rank: int | None, *where: float) -> None:
        self.group, self.rank = group, rank

    def draw_letters(self, pen: Pen, box: Box) -> None:
        letters, settings, theme = self.run.experiment, self.run.settings, pen.theme
        rows = np.unique(letters.alphabet.answers, return_index=True)[1][:MOST_SHOWN]
        shown = corrupt(
            letters.glyphs.pixels[rows], settings.noise_kind, settings.test_noise, self.draw_number
        )
        sums, readings = letters.outputs(shown), letters.read(shown)
        roomy = len(shown) <= 6
        notes = ["? = no known letter"] if settings.spells_bits else []
        if roomy and settings.spells_bits:
            notes = ["bits: filled +1   hollow −1   crossed wrong      ? = no known letter"]
        if score := self.player.shared(Scores).by_amount.get(settings.test_noise or -1):
            noise = noise_words(settings.noise_kind, settings.test_noise)
            notes = [
                f"with {noise} it reads {percent(score.accuracy)} of {score.confusion.sum():,} fresh samples rightly"
            ]
            notes += [f"{percent(score.accuracy)} right with {noise}"]
        count = len(letters.labels)
        inside = pen.card(
            box, "Letters" if count == len(rows) else f"{len(rows)} of {count:,} letters", *notes
        )
        height, width = shown.shape[1:]
        tiles = (
            inside.grid(max(len(shown), 4))
            if roomy
            else inside.tiles(len(shown), width / height + 0.75)
        )

        def draw() -> None:
            for index, (pixels, tile) in enumerate(zip(shown, tiles, strict=False)):
                right = readings[index] == index
                colour = theme.good if right else theme.bad
                label = letters.labels[readings[index]] if readings[index] >= 0 else "?"
                if roomy and settings.spells_bits:
                    tile, bits = tile.trim(right=10).cut_y(-22, gap=4)
                    draw_outputs(pen, bits, sums[index], letters.targets[index])
                room = Box(
                    tile.x,
                    tile.y,
                    min(0.62 * tile.w, tile.h * width / height),
                    tile.h - 3 * (not roomy),
                )
                grid = draw_cells(pen, ink(pen, pixels), room)
                beside = Box(grid.right, grid.y, min(tile.right - grid.right, grid.w + 12), grid.h)
                size = int(
                    np.clip(
                        min(beside.w * 0.8, beside.h / 2) / max(1, len(label) / 2), theme.small, 44
                    )
                )
                if roomy and beside.h > 70:
                    pen.text("reads", beside.cx, beside.cy - size / 2 - 12, theme.muted, "centre")
                used = pen.text(label, beside.cx, beside.cy, colour, "centre", size, beside.w)
                if not right:
                    pen.rect(
                        Box.around(beside.cx, beside.cy + size * 0.55, max(used, 8), 2), theme.bad
                    )

        key = (shown.tobytes(), readings.tobytes(), (sums >= 0).tobytes() * roomy, letters.labels)
        pen.cached("letters", key, inside, draw)

        def tip(x: float, y: float) -> str:
            index = next(
                (i for i, tile in enumerate(tiles[: len(shown)]) if tile.contains(x, y)), None
            )
            if index is None:
                return ""
            words = f"{spelt(letters.labels[index])} is read as {reading_words(letters, readings[index], sums[index])}"
            return (
                words
                + ("\nsums " + "  ".join(signed(total, 1) for total in sums[index]))
                * settings.spells_bits
            )

        pen.spot(
            inside, tip=tip, stops=lambda: [(tile.cx, tile.cy) for tile in tiles[: len(shown)]]
        )

    def draw_bits(self, pen: Pen, box: Box) -> None:
        """Each bit's champion, over its population."""
        letters, theme = self.run.experiment, pen.theme
        joint = len(letters.errors) == 1
        inside = pen.card(
            box, "One population, best first" if joint else "Seven populations, best first"
        )
        x = inside.right
        for act in reversed(ACTS[:-1]):
            lit = self.preview and act == ACTS[self.act]
            width = pen.width(act) + 12
            if lit:
                pen.rect(Box(x - width, box.y + 10, width, 22), theme.ink, 11)
            pen.text(act, x - width / 2, box.y + 21, theme.card if lit else theme.muted, "centre")
            x -= width + 1
        inside, caption = inside.trim(top=-4).cut_y(-16, gap=2)
        captions = (
            "Above: the pixels each champion leans on. Below: the nets, stronger green for fewer errors; outlined ones survive.",
            "Above: each champion's pixels. Below: the nets; greener is better, and outlined ones survive.",
            "Champions' pixels; then the nets: greener is better, outlined survive.",
        )
        pen.text(
            next((c for c in captions if pen.width(c) < caption.w), captions[-1]),
            caption.x,
            caption.cy,
            theme.muted,
            room=caption.w,
        )
        names, inside = inside.cut_y(18, gap=2)
        inside, verdicts = inside.cut_y(-18, gap=2)
        champions, blocks = inside.cut_y(-min(inside.w / 7 - 6, inside.h / 2), gap=8)
        leanings = letters.leanings()
        wrong = ((letters.outputs(letters.templates) >= 0) != (letters.targets > 0)).sum(axis=0)
        columns = (part.grid(7, gap=6) for part in (names, champions, blocks, verdicts))
        for bit, (name, champion, block, verdict) in enumerate(zip(*columns, strict=True)):
            pen.text(f"bit {bit + 1}", name.cx, name.cy, align="centre")
            grid = draw_cells(
                pen, theme.shade(leanings[bit] / max(1e-9, np.abs(leanings[bit]).max())), champion
            )
            pen.spot(grid, tip=partial(_pull, grid, leanings[bit]))
            if not joint:
                self.draw_block(pen, block, bit)
            words, colour = (
                (f"{wrong[bit]} wrong", theme.bad) if wrong[bit] else ("right", theme.good)
            )
            pen.text(words, verdict.cx, verdict.cy, colour, "centre")
        if joint:
            self.draw_block(pen, blocks, 0)

    def draw_block(self, pen: Pen, box: Box, group: int) -> None:
        letters = self.run.experiment
        block = Block(box, letters.settings.population, letters.survivor_count)
        draw_population(pen, block, letters, group, self.player.phase, self.preview)
        if group == self.group and self.rank is not None and self.rank < block.count:
            pen.rect(block.square(self.rank).inset(-1), pen.theme.bad, outline=2)

        def tip(x: float, y: float) -> str:
            rank = block.rank_at(x, y)
            return f"rank {rank + 1}: error {plain(float(letters.errors[group, rank]))}\nclick to see its weights"

        pen.spot(
            block.box,
            click=lambda x, y: self.pick(group, block.rank_at(x, y)),
            tip=tip,
            stops=lambda: block.corners + block.box[:2] + block.cell / 2,
        )

    def draw_portraits(self, pen: Pen, box: Box) -> None:
        """One net a letter: each champion's weights, which grow into its letter."""
        letters, theme = self.run.experiment, pen.theme
        size = f"mutation size {plain(letters.current_mutation_size, 2)}"
        inside, caption = pen.card(box, "Each letter's champion", size).cut_y(-16, gap=6)
        notes = (
            "Weights, all shifted by the same average letter and rescaled, which changes no reading.",
            "Weights, shifted and rescaled alike; no reading changes.",
        )
        pen.text(
            notes[pen.width(notes[0]) > caption.w], caption.cx, caption.cy, theme.muted, "centre"
        )
        portraits = letters.portraits()[:MOST_SHOWN]
        count, height, width = portraits.shape
        gap = max(1, width // 5)
        columns = round(inside.w / inside.tiles(count, (width + gap) / (height + gap))[0].w)
        colours = theme.shade(
            np.where(portraits > 0.2, (portraits - 0.2) / 0.8, 1.2 * (portraits - 0.2))
        )
        sheet = np.roll(mosaic(colours, columns, gap, theme.card), (gap // 2, gap // 2), (0, 1))
        wall = draw_cells(pen, sheet, inside)
        shape = (-(-count // columns), columns)
        tiles = wall.grid(columns, shape[0])[:count]
        if len(letters.errors) > 1 and self.group < count:
            cell = wall.w / sheet.shape[1]
            tile = tiles[self.group]
            pen.rect(
                Box(
                    tile.x + gap // 2 * cell, tile.y + gap // 2 * cell, width * cell, height * cell
                ).inset(-2),
                theme.muted,
                3,
                1.5,
            )

        def index_at(x: float, y: float) -> int:
            row, column = cell_at(wall, shape, x, y)
            return min(count - 1, row * columns + column)

        pen.spot(
            wall,
            click=lambda x, y: self.pick(index_at(x, y), self.rank),
            tip=lambda x, y: (
                f"the net for {spelt(letters.labels[index_at(x, y)])}\nclick to see its population"
            ),
            stops=lambda: [(tile.cx, tile.cy) for tile in tiles],
        )


def draw_outputs(pen: Pen, box: Box, sums: Array, targets: Array) -> None:
    """Seven bits: filled for +1, hollow for -1, and crossed when wrong."""
    cells = box._replace(w=min(box.w, 7 * 23)).grid(len(sums))
    size = min(cells[0].w - 3, box.h - 2)
    for total, target, cell in zip(sums, targets, cells, strict=True):
        pen.circle(
            cell.cx, cell.cy, size - 2 * (total < 0), pen.theme.signed(total), 2 * (total < 0)
        )
        if (total >= 0) != (target > 0):
            pen.crosses(np.array([[cell.cx, cell.cy]]), size, 2.6)


def _pull(grid: Box, leaning: Array, x: float, y: float) -> str:
    return f"this pixel's pull: {signed(float(leaning[cell_at(grid, leaning.shape, x, y)]))}"
