"""Draw a letter, and watch the net read it."""

from math import inf
from time import perf_counter

import numpy as np

from nn_core.experiments.letters import Letters
from nn_core.experiments.letters.noise import corrupt
from nn_core.experiments.letters.thought import Thought
from nn_core.runs.experiment import Edit
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Button, Pen
from nnsketch.sketch import Playback
from nnsketch.views.letters.examples import examples_card
from nnsketch.views.letters.flow import draw_flow
from nnsketch.views.letters.grids import draw_cells, spelt
from nnsketch.views.letters.pad import Pad
from nnsketch.views.letters.view import LettersView

REST_SECONDS, CROSSING_SECONDS = 0.4, 0.9  # after the brush has rested, the signal crosses again


class DrawView(LettersView):
    name = "draw"

    def __init__(self, player: Playback[Letters]) -> None:
        super().__init__(player)
        self.pad = player.shared(Pad)
        self.progress = 1.0
        self._seen = (self.pad.changes, -inf)  # the pad's last change, and when that was

    def work(self, deadline: float) -> bool:
        if deadline == inf and not self.pad.changes:  # a picture of an empty pad would say nothing
            self.show_letter(len(self.run.experiment.labels) // 3)
        if self.pad.changes != self._seen[0]:
            self._seen = self.pad.changes, perf_counter()
        progress = (perf_counter() - self._seen[1] - REST_SECONDS) / CROSSING_SECONDS
        self.progress = progress if 0 < progress < 1 and deadline < inf else 1
        return progress < 1.1

    def draw(self, pen: Pen, box: Box) -> None:
        letters, settings, pad = self.run.experiment, self.run.settings, self.pad
        upper, lower = box.cut_y(0.64 * box.h)
        buttons: tuple[Button, ...] = (
            ("wipe", pad.wipe, "w"),
            ("ink" if pad.erasing else "erase", pad.swap_tool, "x"),
            ("lift brush" if pad.lowered else "lower brush", pad.lower, "b"),
            ("next letter", self.next_letter, "l"),
            ("teach it", self.ask_label, "a"),
        )
        inside = pen.card(upper, "Draw a letter", name="pad", buttons=buttons)
        page, flow = inside.trim(top=2).cut_x(min(inside.h - 2, 0.31 * inside.w), gap=16)
        if not pen.hidden:
            pad.draw(pen, page.fit())
        shown = corrupt(
            pad.grid[None], settings.noise_kind, settings.test_noise * pad.grid.any(), 0
        )[0]
        thought = letters.think(shown)
        if not pen.hidden:
            grid = draw_flow(pen, flow, letters, thought, self.progress)
            pen.spot(
                grid,
                click=lambda x, y: pad.flip(grid.cell_at(shown.shape, x, y)),
                tip=lambda x, y: "what the net gets\nclick to flip a pixel",
                stops=lambda: grid.middles(*shown.shape[::-1]),
            )
        why, rest = lower.cut_x(0.33 * box.w)
        examples, chart = rest.cut_x(0.42 * rest.w)
        _evidence_card(pen, why, letters, thought)
        examples_card(pen, examples, self.player)
        error_card(pen, chart, self.run)

    def next_letter(self) -> None:
        labels, label = self.run.experiment.labels, self.pad.label
        self.show_letter((labels.index(label) + 1) % len(labels) if label in labels else 0)

    def show_letter(self, index: int) -> None:
        letters = self.run.experiment
        self.pad.open(letters.alphabet.specimens[index], letters.labels[index])

    def ask_label(self) -> Dialog | str:
        letters, grid = self.run.experiment, self.pad.grid
        if not grid.any():
            return "Nothing is drawn: draw a letter first."

        def add(label: str) -> str:
            pixels = grid.astype(float).round(3).ravel().tolist()
            self.player.edit(Edit(0, "data", "add", (label, *pixels)), "adding the drawing")
            self.player.paused = False
            return f"It now learns your drawing as {spelt(label)}. D saves the letters."

        options = [Option(spelt(label), label) for label in letters.labels]
        hint = "Type which letter it is. For one that is not listed, change Letters first."
        dialog = menu("Teach it your drawing", hint, options, add)
        if self.pad.label in letters.labels:
            dialog.picked = letters.labels.index(self.pad.label)
        return dialog


def _evidence_card(pen: Pen, box: Box, letters: Letters, thought: Thought) -> None:
    theme, inside = pen.theme, pen.card(box, "Why", name="why")
    if not thought.grid.any():
        pen.paragraph(
            "Draw a letter, to see which pixels speak for the answer and which against.",
            inside,
            theme.muted,
        )
        return
    picture, words = inside.cut_x(
        min(inside.h, 0.62 * inside.w if inside.w > 500 else 0.5 * inside.w), gap=12
    )
    votes, rival = thought.votes, thought.rival
    grid = draw_cells(pen, theme.shade(votes / max(1e-9, np.abs(votes).max())), picture)
    pen.spot(
        grid,
        tip=lambda x, y: (
            f"this pixel's say: {signed(float(votes[grid.cell_at(votes.shape, x, y)]))}"
        ),
        stops=lambda: grid.middles(*votes.shape[::-1]),
    )
    sides = ("for these bits", "against them")
    if not letters.settings.spells_bits:
        best, second = (spelt(letters.labels[index]) for index in (thought.answer, rival))
        sides = (f"for {best}", f"for {second} instead")
    top = words.cy - 42
    for sign, side in zip((1, -1), sides, strict=True):
        pen.rect(Box(words.x, top + 3, 12, 12), theme.signed(sign))
        top += 8 + pen.paragraph(f"speaks {side}", Box(words.x + 18, top, words.w - 18, 40))
