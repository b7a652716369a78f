"""Three ways of training race on the same letters and hidden layers."""

from typing import Any

import numpy as np

from nn_core.errors import require_memory
from nn_core.experiments.letters import Backpropagation, Letters
from nn_core.runs.experiment import Diagnosis
from nn_core.runs.starts import Starts
from nnsketch.draw.chart import chart, percent
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen
from nnsketch.views.shared.starts_view import StartsView, share_curve

NAMES = ("joint", "per-bit", "backpropagation")
MOST_STARTS, FEWEST_STARTS = 100, 3
WORK_BUDGET = 3_000_000  # of one method's starts together, in a step
WEIGHT_BUDGET = 3_000_000
HORIZON = 100


class RaceView(StartsView):
    name = "race"
    speed = 1 / 10

    def make_crowds(self) -> list[Starts[Any]]:
        run, solo = self.run, self.run.experiment
        affordable = min(WORK_BUDGET // solo.work, WEIGHT_BUDGET // solo.state["weights"].size)
        count = max(FEWEST_STARTS, min(affordable, MOST_STARTS))
        require_memory(len(NAMES) * FEWEST_STARTS * solo.footprint, "race smaller nets")
        self.horizon = max(HORIZON, run.settings.settles_at)
        entries = [(Letters, "joint"), (Letters, "per-bit"), (Backpropagation, "per-bit")]
        return [
            Starts(
                kind, count, run.settings.changed(selection=selection), run.data, solo.data_edits
            )
            for kind, selection in entries
        ]

    def status(self) -> Diagnosis:
        shares = ", ".join(
            f"{name} {percent(crowd.solved.mean())}"
            for name, crowd in zip(NAMES, self.crowds, strict=True)
        )
        count, settings = self.crowds[0].count, self.run.settings
        words = (
            f"At generation {self.step:,}, the share of {count} starts that is solved: {shares}."
        )
        joint, per_bit, _ = (crowd.solved.mean() for crowd in self.crowds)
        if settings.error_measure == "wrong-bits" and self.step >= 20 and joint < per_bit - 0.2:
            words += " Counting wrong bits leaves joint selection on plateaus: try squared error."
        return Diagnosis("solved" if self.finished() and per_bit > 0.5 else "learning", words)

    def draw(self, pen: Pen, box: Box) -> None:
        theme = pen.theme
        upper, lower = box.cut_y(-196)
        colours = (theme.more_classes[1], theme.good, theme.ink)
        curves = [
            share_curve(crowd, name, colour)._replace(width=width)
            for crowd, name, colour, width in zip(
                self.crowds, NAMES, colours, (3.2, 2.2, 1.2), strict=True
            )
        ]
        inside = pen.card(upper, "Share of starts solved", "with 95% intervals")
        axes = chart(
            pen,
            inside.trim(right=112),
            "round",
            curves,
            shares=True,
            x_end=self.horizon,
        )
        lowest = axes.box.y - 18.0
        for curve in sorted(curves, key=lambda curve: -curve.ys[-1]):
            x, y = axes.place(curve.xs[-1], curve.ys[-1])
            lowest = max(min(y, axes.box.bottom - 44), lowest + 18)
            pen.text(curve.name, x + 8, lowest, curve.colour)

        inside = pen.card(
            lower,
            "Work",
            "a round is a generation or an update; a pass is one letter through one output neuron",
            "a pass is one letter through one output neuron",
        )
        heading, *rows = inside.grid(1, 4)
        edges = [inside.x + share * inside.w for share in (0.42, 0.6, 0.79, 1)]
        titles = ("solved (95% interval)", "median rounds", "passes a round", "median passes")
        for title, x in zip(titles, edges, strict=True):
            pen.text(title, x, heading.cy, theme.muted, "right")
        for crowd, name, colour, row in zip(self.crowds, NAMES, colours, rows, strict=True):
            result, work = crowd.result(), crowd.stacks[0].work
            low, high = (round(100 * end) for end in result["interval"])
            # Unsolved starts count too, so a median exists only once half have solved.
            median = np.median(np.where(crowd.solved_at >= 0, crowd.solved_at, np.inf))
            first = crowd.kind is Letters  # evolution also scores generation 0
            cells = [
                f"{percent(result['solved_share'])}  ({low} to {high})",
                plain(median),
                f"{work:,}",
                plain((median + first) * work),
            ]
            if median == np.inf:
                cells[1], cells[3] = "not yet", f"over {(self.step + first) * work:,}"
            pen.rect(row._replace(h=1), theme.rule)
            pen.text(name, row.x, row.cy, colour, size=theme.body)
            for words, x in zip(cells, edges, strict=True):
                pen.text(words, x, row.cy, align="right", size=theme.body)
