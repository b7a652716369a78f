"""Three ways of training race on the same letters and hidden layers."""

from typing import Any

import numpy as np

from nn_core.errors import require_memory
from nn_core.experiments.letters import Letters
from nn_core.experiments.letters.marking import PASS_MARK
from nn_core.runs.diagnosis import Cause, Diagnosis, Remedy
from nn_core.runs.starts import Starts
from nnsketch.draw.chart import chart
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import percent, plain
from nnsketch.draw.pen import Pen
from nnsketch.views.shared.starts_view import PACE, StartsView, share_curve

NAMES = ("joint", "per-bit", "backpropagation")
MOST_STARTS, FEWEST_STARTS = 100, 3
WORK_BUDGET = 3_000_000  # of one method's starts together, in a step
WEIGHT_BUDGET = 3_000_000
HORIZON = 100


def passes(letters: Letters) -> int:
    """Of one example through one output neuron in a round. Backpropagation goes there and back."""
    times = letters.settings.population if letters.settings.evolves else 2
    return times * letters.targets.shape[1] * letters.batch_size


class Racer(Letters):
    """It has won as soon as it reads the letters, though its pace may still be falling."""

    has_settled = True


class RaceView(StartsView):
    name = "race"
    speed = 1 / 10

    def make_entrants(self) -> list[Starts[Any]]:
        run, evolving = self.run, self.run.settings.changed(trainer="evolution")
        solo = Letters(evolving, run.data, run.experiment.seeds, run.experiment.data_edits)
        affordable = min(WORK_BUDGET // passes(solo), WEIGHT_BUDGET // solo.state["weights"].size)
        count = max(FEWEST_STARTS, min(affordable, MOST_STARTS))
        require_memory(len(NAMES) * FEWEST_STARTS * solo.footprint, "race smaller nets")
        self.horizon = max(HORIZON, evolving.settles_at)
        # Backpropagation trains the same net, on the same letters.
        descending = {"trainer": "backprop", "relu_layers": (), "fall_steps": evolving.settles_at}
        entries = ({"selection": "joint"}, {"selection": "per-bit"}, descending)
        return [
            Starts(Racer, count, evolving.changed(**changes), run.data, solo.data_edits, pace=PACE)
            for changes in entries
        ]

    @property
    def goal(self) -> str:
        if self.run.experiment.alphabet.test:
            return f"{PASS_MARK:.0%} of the training examples"
        return "every clean letter"

    def status(self) -> Diagnosis:
        joint, per_bit, _ = shares = [starts.solved.mean() for starts in self.entrants]
        listed = ", ".join(f"{name} {percent(x)}" for name, x in zip(NAMES, shares, strict=True))
        count, remedy = self.entrants[0].count, None
        words = (
            f"At round {self.step:,}, the share of {count} starts that reads {self.goal}: {listed}."
        )
        counts_bits = self.run.settings.error_measure == "wrong-bits"
        if counts_bits and self.step >= 20 and joint < per_bit - 0.2:
            changes = {"error_measure": "squared"}
            remedy = Remedy(
                "Joint selection needs credit for coming closer: try squared error.", changes
            )
        is_won = self.finished() and max(shares) > 0.5
        return Diagnosis.of(Cause.SOLVED if is_won else Cause.LEARNING, words, remedy)

    def draw(self, pen: Pen, box: Box) -> None:
        theme = pen.theme
        upper, lower = box.cut_y(-196)
        colours = (theme.more_classes[1], theme.good, theme.ink)
        curves = [
            share_curve(starts, name, colour)._replace(width=width)
            for starts, name, colour, width in zip(
                self.entrants, NAMES, colours, (3.2, 2.2, 1.2), strict=True
            )
        ]
        if self.player.waiting:  # round 0 would give the lesson's answer away
            curves = []
        title = f"Share of starts that read {self.goal}"
        inside = pen.card(upper, title, "with 95% intervals", name="race")
        plot = inside.trim(right=112)
        axes = chart(pen, plot, "round", curves, shares=True, x_end=self.horizon, keyed=False)
        lowest = axes.box.y - 18.0
        for place, curve in enumerate(sorted(curves, key=lambda curve: -curve.ys[-1]), 1):
            x, y = axes.place(curve.xs[-1], curve.ys[-1])
            room_for_the_rest = 18 * (len(curves) - place) + 9
            lowest = max(min(y, axes.box.bottom - room_for_the_rest), lowest + 18)
            pen.rect(Box(x + 6, lowest - 8, pen.width(curve.name) + 4, 16), theme.card)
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
        for starts, name, colour, row in zip(self.entrants, NAMES, colours, rows, strict=True):
            result, work = starts.result(measured=False), passes(starts.solo)
            low, high = (round(100 * end) for end in result["interval"])
            # Unsolved starts count too, so a median exists only once half have solved.
            median = np.median(np.where(starts.solved_at >= 0, starts.solved_at, np.inf))
            first = starts.solo.settings.evolves  # evolution also scores generation 0
            cells = [
                f"{percent(result['solved_share'])}  ({low} to {high})",
                plain(median),
                f"{work:,}",
                plain((median + first) * work),
            ]
            if median == np.inf:
                cells[1], cells[3] = "not yet", f"over {(self.step + first) * work:,}"
            if self.player.waiting:
                cells = ["?"] * len(cells)
            pen.rect(row._replace(h=1), theme.rule)
            pen.text(name, row.x, row.cy, colour, size=theme.body)
            for words, x in zip(cells, edges, strict=True):
                pen.text(words, x, row.cy, align="right", size=theme.body)
