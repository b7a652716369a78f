"""One update in slow motion, with numbers exact enough to check by hand."""

from typing import Any, NamedTuple

import numpy as np

from nn_core.experiment import Diagnosis
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import half_planes, marker
from nnsketch.draw.numbers import plain, signed
from nnsketch.draw.pen import Pen
from nnsketch.player import Player
from nnsketch.sketch import View
from nnsketch.views.plane import Plane
from nnsketch.xor.diagram import neuron_names

STAGES = ("Forward: sums and outputs", "Backward: deltas", "Update: each weight")
SLOPES = {"sigmoid": "{0} × (1 − {0})", "tanh": "(1 − {0}²)", "relu": "{1}", "linear": "1"}
MOST_POINTS = 120


class Sum(NamedTuple):
    """One line of working: name = terms = result."""

    name: str
    terms: str
    result: str
    neuron: tuple[int, int]  # the layer and the neuron that it is about


def number(value: float) -> str:
    return signed(float(value), 4).lstrip("+")


def products(pairs: Any) -> str:
    return " + ".join(f"{number(a)} × {plain(float(b), 4)}" for a, b in pairs).replace("+ −", "− ")


class InsideView(View):
    name = "inside"
    speed = 1 / 900

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.scrolled = [0, 0, 0]
        self.pair = 0  # the first of the two hidden neurons that span the hidden space
        self._known: tuple[Any, Any] = (None, None)

    def known(self) -> tuple[Any, list[list[Sum]]]:
        """The next update, and its working."""
        if self._known[0] != (self.run, self.run.step):
            update = self.run.experiment.explain()
            self._known = (self.run, self.run.step), (update, self.working(update))
        return self._known[1]

    @property
    def stage(self) -> float:
        """From 0 to 3 as the update plays. Paused or fast, everything is shown."""
        slow = self.player.playing and self.player.speed < 0.05
        return min(3.0, 3.4 * self.player.phase) if slow else 3.0

    def status(self) -> Diagnosis:
        net, update = self.run.experiment, self.known()[0]
        inputs = ", ".join(plain(float(value), 4) for value in update.inputs[:4])
        wanted = ", ".join(plain(float(value), 4) for value in update.target[:4])
        more = ", …" * (len(update.inputs) > 4)
        words = f"Update {self.run.step + 1:,} shows the net ({inputs}{more}) and wants {wanted}."
        if len(update.rows) > 1:
            words += f" It is the first of a batch of {len(update.rows):,}, whose gradients are averaged."
        elif net.settings.update_order == "output-first":
            words += " Output-first: hidden deltas use weights that have already changed."
        return Diagnosis(
            "learning", f"{words} Space holds the numbers still; the comma and full stop keys step."
        )

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(-max(214, 0.28 * box.w + 0.3 * (box.w - 770)))
        upper, lower = right.cut_y(-min(right.w + 40, 0.62 * right.h))
        shown = tuple(min(1.0, max(0.0, self.stage - stage)) for stage in range(3))
        lines = self.known()[1]
        wanted = [min(len(part), 9) + 2.6 for part in lines]
        rest, active = left, None
        for stage, part in enumerate(lines):
            card, rest = rest.cut_y((left.h - 20) * wanted[stage] / sum(wanted))
            count = int(np.ceil(shown[stage] * len(part)))
            self.draw_working(pen, card, stage, part, count)
            active = part[count - 1].neuron if 0 < shown[stage] < 1 else active
        self.draw_signals(pen, upper, active)
        self.draw_hidden_space(pen, lower)

    def working(self, update: Any) -> list[list[Sum]]:
        net = self.run.experiment
        names, settings = neuron_names(net), net.settings
        signals = [update.inputs, *update.outputs]
        by_hand = (
            len(update.rows) == 1
            and settings.optimiser == "plain"
            and not settings.l1 + settings.l2
        )
        forward, backward, changes = [], [], []
        for layer, weights in enumerate(update.weights):
            activation, last = net.activations[layer], layer == len(update.weights) - 1
            for index, name in enumerate(names[layer + 1]):
                at, output = (layer + 1, index), signals[layer + 1][index]
                terms = products(zip(weights[:-1, index][:40], signals[layer], strict=False))
                terms = f"{terms} + {number(weights[-1, index])}".replace("+ −", "− ")
                result = f"{number(update.sums[layer][index])} → {number(output)}"
                forward.append(Sum(name, terms, result, at))

                if last:
                    blame = f"({number(output)} − {plain(float(update.target[index]), 4)})"
                else:
                    onward = update.weights[layer + 1][index]
                    if settings.update_order == "output-first":
                        onward = onward + update.changes[layer + 1][index]
                    blame = products(zip(onward, update.deltas[layer + 1], strict=True))
                    blame = f"({blame})" if len(onward) > 1 else blame
                slope = SLOPES.get(activation, "1").format(number(output), int(output > 0))
                cancelled = last and (settings.loss == "cross-entropy" or activation == "linear")
                terms = blame if cancelled else f"{blame} × {slope}"
                delta = plain(float(update.deltas[layer][index]), 4)
                backward.append(Sum(f"δ {name}", terms, delta, at))

                sources = [*zip(names[layer][:40], signals[layer], strict=False), ("bias", 1.0)]
                for row, (source, value) in zip(
                    [*range(len(sources) - 1), -1], sources, strict=True
                ):
                    before, change = weights[row, index], update.changes[layer][row, index]
                    terms = f"{number(before)} − {plain(settings.learning_constant)} × {delta} × {plain(float(value), 4)}"
                    if not by_hand:
                        terms = f"{number(before)} {signed(float(change), 6)}"
                    changes.append(
                        Sum(
                            f"{source} → {name}",
                            terms,
                            f"{number(before + change)} ({signed(float(change), 5)})",
                            at,
                        )
                    )
        backward.sort(key=lambda line: -line.neuron[0])
        return [forward, backward, changes]

    def draw_working(self, pen: Pen, box: Box, stage: int, lines: list[Sum], count: int) -> None:
        theme, net = pen.theme, self.run.experiment
        rules = (
            f"Σ weight × input + bias → {net.activations[0]}",
            "blame × slope",
            "weight − constant × δ × input"
            if "×" in lines[0].terms
            else "weight + the optimiser's change",
        )
        inside = pen.card(box, f"{stage + 1}  {STAGES[stage]}", rules[stage]).trim(
            top=-4, bottom=-6
        )
        fit = max(1, int(inside.h // (theme.small + 2)))
        paged = len(lines) > fit
        fit = max(1, fit - paged)
        playing = 0 < count < len(lines)
        first = (
            (count - 1) // fit * fit
            if playing
            else self.scrolled[stage] % -(-len(lines) // fit) * fit
        )
        rows = inside.grid(1, min(len(lines), fit + paged))
        page = lines[first : first + fit]
        left = min(0.24 * inside.w, max(pen.width(line.name) for line in page))
        right = max(pen.width(line.result) for line in page)
        middle = min(inside.w - left - right - 40, max(pen.width(line.terms) for line in page))
        for index, (line, row) in enumerate(zip(page, rows, strict=False), first):
            if playing and index == count - 1:
                pen.rect(row.trim(-6, 0, -6, 0), theme.picked, 5)
            pen.text(
                line.name, row.x, row.cy, theme.ink if index < count else theme.faint, room=left
            )
            if index < count:
                pen.text(line.terms, row.x + left + 14, row.cy, theme.muted, room=middle)
                pen.text(f"= {line.result}", row.x + left + middle + 26, row.cy)
                pen.spot(
                    row, tip=lambda x, y, line=line: f"{line.name}: {line.terms} = {line.result}"
                )

        def turn(pages: int) -> None:
            self.scrolled[stage] += pages

        if paged:
            words = f"lines {first + 1:,} to {first + len(page):,} of {len(lines):,}: click or scroll for more"
            pen.text(words, rows[-1].cx, rows[-1].cy, theme.positive, "centre")
            pen.spot(rows[-1], click=lambda x, y: turn(1))
            pen.spot(box, scroll=turn, stops=list)

    def draw_signals(self, pen: Pen, box: Box, active: tuple[int, int] | None) -> None:
        """The net in small, with the neuron that is being worked on ringed."""
        theme, update = pen.theme, self.known()[0]
        inside = pen.card(box, "This example")
        signals = [signal[:8] for signal in (update.inputs, *update.outputs)]
        size = min(44, inside.h / max(map(len, signals)) - 6, inside.w / len(signals) - 8)
        xs = np.linspace(inside.x + size / 2, inside.right - size / 2, len(signals))
        places = [
            [(x, cell.cy) for cell in inside.grid(1, len(s))]
            for x, s in zip(xs, signals, strict=True)
        ]
        for layer, weights in enumerate(update.weights):
            for index, end in enumerate(places[layer + 1]):
                if (lit := active == (layer + 1, index)) or weights.size < 30:
                    for start, weight in zip(places[layer], weights[:, index], strict=False):
                        pen.path([start, end], theme.signed(weight), 3.5 if lit else 1.2)
        for layer, signal in enumerate(signals):
            for index, ((x, y), value) in enumerate(zip(places[layer], signal, strict=True)):
                lit = active == (layer, index)
                pen.circle(x, y, size + 2 + 5 * lit, theme.ink if lit else theme.faint)
                pen.circle(x, y, size, int(theme.shade(np.tanh(np.array(value)) * 0.45)))
                if size >= 36:
                    pen.text(plain(round(float(value), 2), 2), x, y, align="centre")

    def draw_hidden_space(self, pen: Pen, box: Box) -> None:
        """The points as the output neuron sees them. It can only cut them with a straight line."""
        theme, net, plane = pen.theme, self.run.experiment, self.player.shared(Plane)
        inside, table = pen.card(box, "Hidden space"), net.points.table
        names = neuron_names(net)[-2]
        if len(net.sizes) < 3 or len(names) < 2:
            pen.paragraph("It takes two hidden neurons to make a plane.", inside, theme.muted)
            return
        pair = [self.pair % len(names), (self.pair + 1) % len(names)]
        if len(names) > 2:
            pen.button(
                "next",
                inside.right,
                box.y + 21,
                lambda: setattr(self, "pair", self.pair + 1),
                "x",
                "right",
            )
        mesh = np.nan_to_num(net.signals(plane.grid(9))[-2][:, pair]).clip(-1e9, 1e9)
        hidden = np.nan_to_num(net.signals(table.inputs[:MOST_POINTS])[-2]).clip(-1e9, 1e9)
        low, high = {"sigmoid": (0.0, 1.0), "tanh": (-1.0, 1.0)}.get(
            net.activations[-2], (min(0.0, float(mesh.min())), max(1.0, float(mesh.max())))
        )
        reach = (low - 0.08 * (high - low), high + 0.08 * (high - low))
        axes = Axes(inside.trim(30, 2, 0, 22).fit(), reach, reach)
        plot = axes.box
        if len(names) == 2 and net.sizes[-1] == 1:
            a, b, c = net.layers[-1][0, [*pair, -1], 0].tolist()
            if ends := half_planes(pen, axes, a, b, c):
                pen.path(ends, theme.ink, 2)
        else:
            pen.rect(plot, theme.well)
        grid = axes.place(*mesh.T).reshape(9, 9, 2)
        for line in (*grid, *grid.swapaxes(0, 1)):
            pen.path(line, theme.faint, 0.8)
        size = 15 if len(hidden) < 10 else 6
        for (x, y), target in zip(
            axes.place(*hidden[:, pair].clip(*reach).T), table.targets, strict=False
        ):
            colour = (
                None if table.classes else int(theme.shade(2 * plane.levels(np.array(target)) - 1))
            )
            marker(pen, x, y, size, int(target) if table.classes else 1, colour)
        for value, (x, y) in zip(
            (low, high), axes.place(*np.array([[low, high]] * 2)), strict=True
        ):
            pen.text(plain(value, 1), x, plot.bottom + 12, theme.muted, "centre")
            pen.text(plain(value, 1), plot.x - 5, y, theme.muted, "right")
        pen.text(names[pair[0]], plot.cx, plot.bottom + 12, align="centre")
        pen.text(names[pair[1]], plot.x - 5, plot.cy, align="right")
        pen.spot(plot, tip=lambda x, y: "\n".join(
            f"{names[index]} = {plain(value)}" for index, value in zip(pair, axes.value(x, y), strict=True)
        ))  # fmt: skip
