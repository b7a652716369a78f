"""Draw a letter and see it read; and how the net stands up to noise."""

from functools import partial

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nn_core.experiments.letters.noise import corrupt
from nn_core.runs.experiment import Edit
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.draw.chart import Curve, chart, percent
from nnsketch.draw.confusion import draw_confusion
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Action, Pen
from nnsketch.sketch import Playback, View
from nnsketch.views.letters.grids import (
    draw_cells,
    ink,
    spells,
    spelt,
)
from nnsketch.views.letters.scores import Scores, noise_words


class TestView(View[Letters]):
    name = "test"

    def __init__(self, player: Playback[Letters]) -> None:
        super().__init__(player)
        self._drawing = np.zeros((0, 0), np.float32)
        self.copied = 0  # the letter that the drawing began as
        self.brush, self.last = 1.0, (0.0, 0.0)  # ink or paper, and where the stroke has got to

    @property
    def drawing(self) -> Array:
        if self._drawing.shape != self.run.experiment.templates.shape[1:]:
            labels = self.run.experiment.labels
            self.copy_letter(labels.index("a") if "a" in labels else 0)
        return self._drawing

    def copy_letter(self, index: int) -> None:
        letters = self.run.experiment
        self.copied = index % len(letters.labels)
        self._drawing = letters.glyphs.pixels[
            (letters.alphabet.answers == self.copied).argmax()
        ].copy()

    def work(self, deadline: float) -> bool:
        scores = self.player.shared(Scores)
        amounts = dict.fromkeys([scores.amount, *range(max(10, scores.amount) + 1)])
        return scores.work(list(amounts), deadline)

    def draw(self, pen: Pen, box: Box) -> None:
        upper, lower = box.cut_y(0.5 * box.h)
        pad, outputs = upper.cut_x(max(330, 0.42 * box.w))
        curve, confusion = lower.cut_x(0.55 * box.w)
        settings = self.run.settings
        shown = corrupt(self.drawing[None], settings.noise_kind, settings.test_noise, self.copied)
        self.draw_pad(pen, pad, shown[0])
        self.draw_outputs(pen, outputs, shown)
        self.draw_curve(pen, curve)
        letters, scores = self.run.experiment, self.player.shared(Scores)
        noise = noise_words(settings.noise_kind, scores.amount)
        inside = pen.card(confusion, "Confusion", f"with {noise}", noise)
        if score := scores.current:
            names = [spelt(label) for label in letters.labels]
            counts = score.confusion if settings.spells_bits else score.confusion[:, :-1]
            draw_confusion(pen, inside, counts, names, [*names, "none"][: counts.shape[1]])

    def draw_pad(self, pen: Pen, box: Box, shown: Array) -> None:
        drawing = self.drawing
        room, side = pen.card(box, "Draw a letter", "drag, or C for the keys").cut_x(-150)
        grid = draw_cells(pen, ink(pen, drawing), room)

        def press(x: float, y: float) -> None:
            self.brush, self.last = float(drawing[grid.cell_at(drawing.shape, x, y)] < 0.5), (x, y)

        def paint(x: float, y: float) -> None:
            for across, down in np.linspace(self.last, (x, y), 2 * max(drawing.shape)):
                drawing[grid.cell_at(drawing.shape, across, down)] = self.brush
            self.last = x, y

        pen.spot(grid, click=press, drag=paint, stops=lambda: grid.middles(*drawing.shape[::-1]))
        buttons: tuple[tuple[str, Action, str], ...] = (
            ("next letter", lambda: self.copy_letter(self.copied + 1), "l"),
            ("wipe", partial(drawing.fill, 0), "w"),
            ("add to training", self.ask_label, "a"),
        )
        for row, (words, action, key) in enumerate(buttons):
            pen.button(words, side.x, side.y + 13 + 28 * row, action, key)
        if self.run.settings.test_noise:
            small, note = side.trim(top=90).cut_x(min(70, side.h - 90), gap=8)
            draw_cells(pen, ink(pen, shown), small)
            pen.paragraph("as read, with noise", note.trim(top=note.h / 2 - 19), pen.theme.muted)

    def ask_label(self) -> Dialog:
        def add(label: str) -> str:
            edit = Edit(0, "data", "add", (label, *self.drawing.ravel().tolist()))
            self.player.edit(edit, "adding the drawing")
            return f"Added as an example of {spelt(label)}. D saves the letters."

        labels = self.run.experiment.labels
        options = [Option(spelt(label), label) for label in labels]
        dialog = menu(
            "Add the drawing to training",
            "Which of the letters being learnt is it? For another, change Letters first.",
            options,
            add,
        )
        dialog.picked = self.copied % len(labels)
        return dialog

    def draw_outputs(self, pen: Pen, box: Box, shown: Array) -> None:
        letters, theme = self.run.experiment, pen.theme
        sums, index = letters.outputs(shown)[0], letters.read(shown)[0]
        bits = letters.settings.spells_bits
        verdict, bars = pen.card(box, "Reading", "every output's sum").cut_x(110)
        label = spelt(letters.labels[index]) if index >= 0 else "?"
        colour = theme.ink if index >= 0 else theme.bad
        pen.text(
            label,
            verdict.cx,
            verdict.cy - 22,
            colour,
            "centre",
            72 if len(label) < 3 else 22,
            verdict.w,
        )
        if index < 0:
            pen.text("no known letter:", verdict.cx, verdict.cy + 28, theme.bad, "centre")
            pen.text(spells(sums), verdict.cx, verdict.cy + 47, theme.muted, "centre")
        names = (
            [f"bit {bit + 1}" for bit in range(len(sums))]
            if bits
            else list(map(spelt, letters.labels))
        )
        plot, captions = bars.cut_y(-38, gap=2)
        low, high = min(0.0, sums.min()), max(1e-9, sums.max())
        zero, width = plot.y + plot.h * high / (high - low), plot.w / len(sums)
        xs = plot.x + width * (np.arange(len(sums)) + 0.5)
        segments = np.c_[xs, np.full(len(xs), zero), xs, zero - sums / (high - low) * plot.h]
        for sign in (1, -1):
            pen.lines(segments[sign * sums > 0], theme.signed(sign), max(1, min(30, 0.7 * width)))
        pen.rect(Box(plot.x, zero, plot.w, 1), theme.ink)
        crowded = width < max(map(pen.width, names)) + 1
        for column in [int(sums.argmax())] if crowded else range(len(sums)):
            x = min(max(xs[column], plot.x + 20), plot.right - 20) if crowded else xs[column]
            pen.text(names[column], x, captions.y + 10, align="centre", room=90)
            if width > 34 or column == sums.argmax():
                pen.text(signed(float(sums[column]), 1), x, captions.y + 29, theme.muted, "centre")

        def tip(x: float, y: float) -> str:
            column = plot.cell_at((1, len(sums)), x, y)[1]
            return f"{names[column]}: {signed(float(sums[column]), 3)}"

        pen.spot(plot, tip=tip, stops=lambda: plot.middles(len(sums)))

    def draw_curve(self, pen: Pen, box: Box) -> None:
        theme, scores, kind = (
            pen.theme,
            self.player.shared(Scores).by_amount,
            self.run.settings.noise_kind,
        )
        notes = []
        if score := self.player.shared(Scores).current:
            right = f"{percent(score.accuracy)} with {noise_words(kind, score.amount)}"
            notes = [f"{right}, of {score.confusion.sum():,} fresh samples", right]
        inside = pen.card(box, "Read rightly", *notes)
        amounts = np.array(sorted(scores))
        ceiling = "ceiling: nearest letter" if kind == "flips" else "nearest letter"
        curves = [
            Curve(ceiling, amounts, np.array([scores[a].ceiling for a in amounts]), theme.faint, 4),
            Curve(
                "this net", amounts, np.array([scores[a].accuracy for a in amounts]), theme.positive
            ),
        ]
        chart(
            pen,
            inside,
            "pixels flipped" if kind == "flips" else kind,
            curves,
            shares=True,
            x_end=10,
        )
