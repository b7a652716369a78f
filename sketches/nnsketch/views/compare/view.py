"""Which setting is best? Many starts at each, as a curve or a heat map that fills in."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import partial
from math import inf
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from nn_core.errors import InputError
from nn_core.runs.diagnosis import Diagnosis
from nn_core.runs.sweep import (
    MEASURES,
    SOLVED,
    STEPS,
    TEST_ACCURACY,
    Grid,
    Measure,
    Ranking,
    Setup,
    Sweep,
)
from nnsketch.axes import axis_of
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.sketch import Playback
from nnsketch.views.compare import cards, plots, words
from nnsketch.views.compare.sizing import BUDGET, FAIR_STARTS, affordable, stops_to
from nnsketch.views.shared.filling import FillingView
from nnsketch.widgets import Number, Widget, widgets

HORIZON = 20_000


class CompareView(FillingView[Any, Sweep]):
    name = "compare"
    choices = ("picked", "measure")
    usual_axes: tuple[str, ...] = ()  # if these do not apply, the panel's first number runs across

    def __init__(self, player: Playback[Any]) -> None:
        super().__init__(player)
        self.picked: tuple[str, ...] = ()  # each a constant's name, and perhaps values for it
        self.measure: Measure | None = None  # or whichever tells the cells apart
        self.given: Sweep | None = None  # one that was trained elsewhere
        self._cells = WeakKeyDictionary[Pen, list[Box]]()  # where each pen last drew them
        self._centres: list[Any] = []
        self._subject: tuple[Any, Any] = (None, None)

    @property
    def constants(self) -> dict[str, Widget]:
        """Those that can be compared. A run on a person's own data keeps that data."""
        rows = reversed(widgets(self.run.settings))
        usable = (row for row in rows if row.choices or isinstance(row, Number))
        found = {row.name: row for row in usable if not row.about.shows_only}
        return {n: found[n] for n in reversed(found) if not (self.run.data and n == "data")}

    @property
    def axes(self) -> Sequence[str]:
        constants = self.constants
        for wanted in (self.picked, self.usual_axes):
            if found := [axis for axis in wanted if axis.split()[0] in constants]:
                return found
        return [next((n for n, row in constants.items() if isinstance(row, Number)), "seed")]

    def set_axes(self, names: Sequence[str]) -> None:
        """Each is a constant, which values may follow: "hidden 2 4x4"."""
        typed = [name.split() or [""] for name in names]
        axes = [axis_of(self.run.settings, name, values) for name, *values in typed]
        if not 1 <= len({axis.name for axis in axes}) == len(axes) <= 2:
            raise InputError("Compare takes one constant, or two different ones.")
        for axis in axes:
            if axis.name not in self.constants:
                raise InputError(f"{axis.name.replace('_', '-')} cannot be compared in this run.")
        before = self.picked
        self.picked = tuple(" ".join([a.name, *t[1:]]) for a, t in zip(axes, typed, strict=True))
        try:
            self.get_ready()
        except InputError:
            self.picked = before
            raise

    def subject(self) -> Any:
        """Applying a cell keeps the picture. A range moves only when its constant leaves it."""
        asked = (self.run, self.run.step, self.picked, self.given, self._made)  # often, in a frame
        if asked != self._subject[0]:
            self._subject = asked, self._find_subject()
        return self._subject[1]

    def _find_subject(self) -> Any:
        run, axes = self.run, self.axes
        compared = [axis.split()[0] for axis in axes]
        for axis in self._made[1].grid.axes if self._made else ():
            if axis.name in axes and getattr(run.settings, axis.name) not in axis.values:
                self._centres = [getattr(run.settings, name) for name in compared]
        others = [value for name, value in run.settings if name not in compared]
        return self.given or (axes, self._centres, others, id(run.data), run.experiment.data_edits)

    def make_job(self, horizons: int) -> Sweep:
        """As many values, starts and steps as the budget allows."""
        if self.given:
            return self.given
        steps = min(HORIZON, self.run.experiment.limit)
        # Cells that cannot share a stack are slow even to set up, so two such axes get few values.
        apart = [not self.run.settings.about(axis.split()[0]).per_net for axis in self.axes]
        for most in (6,) if sum(apart) > 1 else (16, 8, 6)[: 1 + len(apart)]:
            grid = self.grid(most)
            if grid.work(FAIR_STARTS, steps) <= BUDGET:
                break
        starts, steps = affordable(grid, steps)
        return Sweep(grid, starts, stops_to(horizons * steps))

    def grid(self, most: int) -> Grid:
        run = self.run

        def set_up(values: Mapping[str, Any]) -> Setup:
            settings = run.settings.changed(**values)
            return settings, run.data, run.data_edits_for(settings)

        typed = map(str.split, self.axes)
        axes = [axis_of(run.settings, name, values, most) for name, *values in typed]
        return Grid(run.kind, axes, set_up)

    @property
    def stop(self) -> int:
        """The place among the sweep's stops of the one that is shown."""
        return max(0, bisect_right(self.job.stops, self.step) - 1)

    @property
    def trained(self) -> int:
        return self.horizon if self.given else self.job.step

    def work(self, deadline: float) -> bool:
        return not self.given and super().work(deadline)

    def seek(self, goal: int, deadline: float = inf) -> None:
        if self.given:  # it is shown as it is, finished or not
            self._wanted = self.horizon
        else:
            super().seek(goal, deadline)

    @property
    def ranking(self) -> Ranking:
        return self.job.ranking(self.stop, self.measure)

    def status(self) -> Diagnosis:
        sweep, ranking = self.job, self.ranking
        if self.trained < 0:
            cells = len(sweep.grid.values)
            return Diagnosis(
                "learning", f"Starting {sweep.starts} nets at each of {cells} settings."
            )
        said = f"At {sweep.grid.solo.step_name} {sweep.stops[self.stop]:,}: "
        verdict = words.verdict(sweep, ranking, self.stop)
        said += verdict[0].lower() + verdict[1:]
        return Diagnosis("solved" if self.finished() and ranking.tells_apart else "learning", said)

    # Drawing

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(-max(250, 0.28 * box.w))
        upper, lower = right.cut_y(min(260, 0.52 * right.h))
        sweep, ranking = self.job, self.ranking
        cell = self.main_card(pen, left)
        title = "This setting" if cell is not None else "Leader"
        cell = next(iter(ranking.order), None) if cell is None else cell
        inside = pen.card(upper, title, "(95% intervals)", name="setting")
        if cell is not None:
            draw = partial(cards.draw_setting, pen, inside, sweep, self.stop, cell)
            pen.cached(
                "setting", (sweep, self.stop, cell, self.trained < 0), inside.inset(-4), draw
            )
        measure = SOLVED if ranking.measure is STEPS else ranking.measure
        name = words.measure_name(sweep, measure)
        inside = pen.card(lower, "Over time", name, name.removeprefix("median "))
        if self.trained >= 0 and cell is not None:
            shown = sweep, self.stop, measure, cell, self.present
            draw = partial(cards.draw_over_time, pen, inside, *shown)
            pointer = pen.points_at(inside) and pen.pointer
            pen.cached("over time", (shown, pointer), inside.inset(-10), draw)

    def main_card(self, pen: Pen, box: Box) -> int | None:
        """Returns the cell that is pointed at."""
        sweep, ranking, stop = self.job, self.ranking, self.stop
        title, unit = words.measure_name(sweep, ranking.measure), sweep.grid.solo.step_name
        when = "until solved" if sweep.until_solved else f"at {unit} {sweep.stops[stop]:,}"
        notes = f"{sweep.starts:,} starts each, {when}", f"{sweep.starts:,} starts each"
        if pen.bare and (net := words.net_name(sweep)):
            notes = f"{net}, {notes[0]}", notes[0]
        buttons = [("measure", self.ask_measure, "v")]
        inside = pen.card(
            box, title.capitalize(), *notes, name="sweep", hint="click to apply", buttons=buttons
        )
        if pen.hidden:
            return None
        top, plot = inside.cut_y(22, gap=6)
        plot, bottom = plot.cut_y(-30, gap=2)
        two, present = len(sweep.grid.axes) > 1, None if self.given else self.present

        def draw() -> None:
            across = f"{words.axis_name(sweep, 0)} →"
            pen.choice(across, bottom.right, bottom.cy, partial(self.ask_constant, 0), "x", "right")
            up = f"{words.axis_name(sweep, 1)} ↑" if two else "add a second constant"
            if two or not pen.bare:
                pen.choice(up, top.x, top.cy, partial(self.ask_constant, 1), "y")
            if two:
                bar = Box(bottom.x, bottom.y + 3, min(220, 0.45 * bottom.w), 28)
                self._cells[pen] = plots.heat_map(pen, plot, bar, sweep, ranking)
                key = "framed: best   " * ranking.tells_apart
                key += "dot: this run" * (present is not None)
            else:
                self._cells[pen] = plots.curve(pen, plot, sweep, stop, ranking)
                dotted = ranking.measure is not SOLVED
                key = "with 95% intervals" + "   small dots: single starts" * dotted
            pen.text(key.strip(), top.right, top.cy, pen.theme.muted, "right", room=top.w - 210)
            if present is not None:
                plots.mark_present(pen, self._cells[pen][present], None if two else bottom)

        moment = sweep, stop, ranking.measure, len(ranking.order), present
        pen.cached("sweep", moment, inside.inset(-8), draw)
        cells = self._cells[pen]

        def cell_at(x: float, y: float) -> int | None:
            return next((at for at, cell in enumerate(cells) if cell.contains(x, y)), None)

        pen.spot(
            plot,
            click=lambda x, y: self.apply(cell_at(x, y)),
            tip=lambda x, y: self.describe(cell_at(x, y)),
            stops=lambda: [(cell.cx, cell.cy) for cell in cells],
        )
        pointed = cell_at(*pen.pointer) if pen.points_at(plot) else None
        if pointed is not None:
            pen.rect(cells[pointed], pen.theme.ink if two else pen.theme.faint, 3, outline=1.5)
        return pointed

    @property
    def present(self) -> int | None:
        """The cell that has the run's own settings, if one has."""
        grid, settings = self.job.grid, self.run.settings
        now = {axis.name: getattr(settings, axis.name) for axis in grid.axes}
        return grid.values.index(now) if now in grid.values else None

    def describe(self, cell: int | None) -> str:
        if cell is None:
            return ""
        score = words.estimate_text(self.ranking.measure, self.ranking.scores, cell)
        return f"{words.setting_text(self.job, cell)}\n{score}"

    # Actions

    def apply(self, cell: int | None) -> str | None:
        if cell is None:
            return None
        sweep = self.job
        self.player.replace(self.run.restarted(**sweep.grid.values[cell]), "applying a setting")
        self._run = self.run  # which is no replay
        return f"The run now has {words.setting_text(sweep, cell)}. Tab shows it; Z goes back."

    def ask_constant(self, axis: int) -> Dialog:
        axes = list(self.axes)
        taken = [each.split()[0] for at, each in enumerate(axes) if at != axis]
        options = [
            Option(row.label, name, name.replace("_", "-"))
            for name, row in self.constants.items()
            if name not in taken
        ]
        if axis and axes[1:]:
            options.insert(0, Option("None: draw a curve", ""))

        def pick(typed: str) -> None:
            self.set_axes([each for each in (*axes[:axis], typed, *axes[axis + 1 :]) if each])

        hint = "For values of your own, type them after its name: learning-constant 0.5 2 5"
        return menu(
            f"Which constant runs {('across', 'up')[axis]}?", hint, options, pick, free=True
        )

    def ask_measure(self) -> Dialog:
        sweep = self.job
        tested = not np.isnan(sweep.outcomes(0).test_accuracy).all()
        options = [
            Option(words.measure_name(sweep, measure).capitalize(), measure)
            for measure in MEASURES
            if tested or measure is not TEST_ACCURACY
        ]
        options.insert(0, Option("Whichever tells the settings apart", None))
        return menu("Compare by what?", "", options, partial(setattr, self, "measure"))
