"""One update in slow motion, and the hidden space."""

from functools import partial
from math import ceil
from typing import Any

import numpy as np

from nn_core.experiments.xor import Xor
from nn_core.runs.experiment import Diagnosis
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen, saying
from nnsketch.sketch import Playback, View
from nnsketch.views.shared.plane import Plane
from nnsketch.views.xor.arithmetic import Arithmetic, exact
from nnsketch.views.xor.hidden_space import draw_hidden_space

STAGES = ("1  Forward: sums and outputs", "2  Backward: deltas", "3  Update: each weight")
SLOW = 0.05  # updates a frame, below which the lines appear one by one
MOST_NEURONS = 8  # of a layer, in the small diagram


class InsideView(View[Xor]):
    name = "inside"
    speed = 1 / 900

    def __init__(self, player: Playback[Xor]) -> None:
        super().__init__(player)
        self.pages = [0, 0, 0]
        self.pair = 0  # the first of the two hidden neurons that span the hidden space
        self._known: tuple[Any, Any] = (None, None)

    @property
    def arithmetic(self) -> Arithmetic:
        if self._known[0] != (self.run, self.run.step):
            self._known = (self.run, self.run.step), Arithmetic(self.run.experiment)
        return self._known[1]

    def finished(self) -> bool:
        return False  # an update is worth watching even when the net is solved

    def status(self) -> Diagnosis:
        update, usual = self.arithmetic.update, super().status()
        if self.run.overflowed:
            return usual
        inputs, wanted = (
            ", ".join(map(exact, row[:4])) + ", …" * (len(row) > 4)
            for row in (update.inputs, update.target)
        )
        words = f"Update {self.run.step + 1:,} learns that ({inputs}) should give {wanted}."
        if len(update.rows) > 1:
            words += (
                f" It is the first of {len(update.rows):,} examples, whose gradients are averaged."
            )
        elif self.run.settings.update_order == "output-first":
            words += " Output-first: hidden deltas use weights that have already changed."
        advice = "Space shows all the working." if self.player.playing else "Press . for the next."
        return Diagnosis("learning", f"{words} {advice}")

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(-max(214, 0.55 * box.w - 210))
        upper, lower = right.cut_y(-min(right.w + 40, 0.62 * right.h))
        slow = self.player.playing and self.player.speed < SLOW
        progress = 3.4 * self.player.phase if slow else 3
        stages = self.arithmetic.stages
        heights = np.array([min(len(lines), 9) for lines in stages])
        rest, active = left, None
        for stage, lines in enumerate(stages):
            card, rest = rest.cut_y(40 + (left.h - 140) * heights[stage] / heights.sum())
            shown = ceil(min(1, max(0, progress - stage)) * len(lines))
            current = shown - 1 if 0 < progress - stage < 1 else None
            self.draw_stage(pen, card, stage, shown, current)
            active = active if current is None else lines[current][:2]
        self.draw_signals(pen, upper, active)

        net, inside = self.run.experiment, pen.card(lower, "Hidden space")
        if len(net.sizes) < 3 or net.sizes[-2] < 2:
            pen.paragraph("It takes two hidden neurons to make a plane.", inside, pen.theme.muted)
            return
        if net.sizes[-2] > 2:
            pen.button("next", inside.right, inside.y - 17, self.next_pair, "x", "right")
        draw_hidden_space(pen, inside, net, self.player.shared(Plane), self.pair)

    def next_pair(self) -> None:
        self.pair += 1

    def turn_page(self, stage: int, pages: int, *where: float) -> None:
        self.pages[stage] += pages

    def draw_stage(self, pen: Pen, box: Box, stage: int, shown: int, current: int | None) -> None:
        """The first `shown` lines of a stage, a page at a time."""
        theme, total = pen.theme, len(self.arithmetic.stages[stage])
        inside = pen.card(box, STAGES[stage], self.arithmetic.rule(stage)).trim(top=-4, bottom=-6)
        fit = max(2, int(inside.h // (theme.small + 2)))
        rows, per_page = inside.grid(1, min(total, fit)), fit - (total > fit)
        page = (
            self.pages[stage] % ceil(total / per_page) if current is None else current // per_page
        )
        first = page * per_page
        lines = list(self.arithmetic.lines(stage, first, per_page))
        widest = (max(map(pen.width, column)) for column in zip(*lines, strict=True))
        left, middle, right = widest
        left = min(left, 0.24 * inside.w)
        middle = min(middle, inside.w - left - right - 40)
        for index, (line, row) in enumerate(zip(lines, rows, strict=False), first):
            if index == current:
                pen.rect(row.trim(-6, 0, -6, 0), theme.picked, 5)
            pen.text(
                line.name, row.x, row.cy, theme.ink if index < shown else theme.faint, room=left
            )
            if index < shown:
                pen.text(line.terms, row.x + left + 14, row.cy, theme.muted, room=middle)
                pen.text(f"= {line.result}", row.x + left + middle + 26, row.cy)
                pen.spot(row, tip=saying(f"{line.name}: {line.terms} = {line.result}"))
        if total > fit:
            words = f"lines {first + 1:,} to {first + len(lines):,} of {total:,}: click for more"
            pen.text(words, rows[-1].cx, rows[-1].cy, theme.positive, "centre")
            pen.spot(rows[-1], click=partial(self.turn_page, stage, 1))
            pen.spot(box, scroll=partial(self.turn_page, stage), stops=list)

    def draw_signals(self, pen: Pen, box: Box, active: tuple[int, int] | None) -> None:
        """The net in small, with the neuron that is being worked on ringed."""
        theme, inside = pen.theme, pen.card(box, "This example")
        signals = [signal[:MOST_NEURONS] for signal in self.arithmetic.signals]
        size = min(48, inside.h / max(map(len, signals)) - 4, inside.w / len(signals) - 8)
        xs = np.linspace(inside.x + size / 2, inside.right - size / 2, len(signals))
        places = [
            [(x, cell.cy) for cell in inside.grid(1, len(signal))]
            for x, signal in zip(xs, signals, strict=True)
        ]
        for layer, weights in enumerate(self.arithmetic.update.weights):
            for neuron, end in enumerate(places[layer + 1]):
                if (lit := active == (layer, neuron)) or weights.size < 30:
                    for start, weight in zip(places[layer], weights[:, neuron], strict=False):
                        pen.path([start, end], theme.signed(weight), 3.5 if lit else 1.2)
        for layer, signal in enumerate(signals):
            colours = theme.shade(0.45 * np.tanh(signal))
            for neuron, (x, y) in enumerate(places[layer]):
                lit = active == (layer - 1, neuron)
                pen.circle(x, y, size + 2 + 5 * lit, theme.ink if lit else theme.faint)
                pen.circle(x, y, size, int(colours[neuron]))
                if size >= 36:
                    pen.text(
                        plain(round(float(signal[neuron]), 2), 2), x, y, align="centre", room=size
                    )
