"""Up to 1,000 starts at once: how many get there, and what stops the others."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nn_core.runs.diagnosis import Cause, Diagnosis, mood_of
from nn_core.runs.settings import Settings
from nn_core.runs.starts import Starts, interval
from nnsketch.axes import value_text
from nnsketch.dialog import Dialog
from nnsketch.draw.chart import Curve, chart
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import answer_colours, enlarged, marker, mosaic
from nnsketch.draw.numbers import percent, plain
from nnsketch.draw.pen import Button, Pen, saying
from nnsketch.files.reading import how_many
from nnsketch.sketch import Playback
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.start_maps import WALL, StartMaps
from nnsketch.views.shared.starts_view import PACE, StartsView, share_curve
from nnsketch.widgets import widgets

MOST_STARTS = 1000
STACK_BUDGET = 3  # how many stacks' worth of work the view takes on
MEMORY_BUDGET = 150_000_000
HORIZON = 20_000
MOST_PINS = 5


class Pin(NamedTuple):
    """A result to compare with. With no name, it goes by the constants that set it apart."""

    curve: Curve
    settings: Settings
    name: str = ""


class ManyStarts(StartsView):
    name = "many-starts"
    speed = 25
    choices = ("pins",)

    def __init__(self, player: Playback[Any]) -> None:
        super().__init__(player)
        self.pins: list[Pin] = []

    def make_entrants(self) -> list[Starts[Any]]:
        run, solo = self.run, self.run.experiment
        count = int(np.clip(STACK_BUDGET * solo.stack_size // WALL * WALL, WALL, MOST_STARTS))
        count = min(count, max(4, MEMORY_BUDGET * solo.stack_size // max(1, solo.footprint)))
        starts = Starts(run.kind, count, run.settings, run.data, solo.data_edits, pace=PACE)
        self.horizon = min(HORIZON, solo.limit)
        self.maps = StartMaps(starts, self.player.shared(Plane))
        return [starts]

    @property
    def starts(self) -> Starts[Any]:
        return self.entrants[0]

    def work(self, deadline: float) -> bool:
        self.get_ready()
        return self.maps.work(deadline, self.player.playing)

    def status(self) -> Diagnosis:
        starts, solved = self.starts, int(self.starts.solved.sum())
        low, high = interval(solved, starts.count)
        words = (
            f"{solved:,} of {starts.count:,} starts {'is' if solved == 1 else 'are'} solved at "
            f"{self.run.experiment.step_name} {starts.step:,}: {percent(solved / starts.count)} "
            f"(95% interval {percent(low)} to {percent(high)})."
        )
        causes = Counter(self.maps.causes)
        failures = [pair for pair in causes.most_common() if mood_of(pair[0]) == "trouble"]
        if restarts := np.sum(starts.stack.state.get("restarts", 0)):
            words += f" Between them they have restarted {how_many(restarts, 'time')}."
        elif causes[Cause.NOISE] > (failures[0][1] if failures else 0):
            words += f" {causes[Cause.NOISE]:,} are near the best that the noise allows."
            failures = []
        elif failures:
            words += " The commonest trouble is “{}” ({:,}).".format(*failures[0])
        if not self.finished():
            return Diagnosis("learning", words)
        if solved == starts.count:
            return Diagnosis("solved", words)
        return Diagnosis("trouble" if failures else "learning", words)

    def hint(self) -> str:
        return "Press K to pin this result, then change a constant." * (
            self.finished() and not self.pins
        )

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(min(box.h - 24, box.w - 330))
        upper, lower = right.cut_y(-min(210, 0.42 * box.h))
        self.draw_wall(pen, left)
        self.draw_share(pen, upper)
        self.draw_causes(pen, lower)

    def draw_wall(self, pen: Pen, box: Box) -> None:
        theme, starts, shown, maps = pen.theme, self.starts, self.maps.shown, self.maps.maps
        title = self.maps.only.capitalize() or f"The first {min(WALL, starts.count)} starts"
        room = pen.card(box, title, "✓ solved   × failing", name="wall", hint="click to open")
        if pen.hidden:
            return
        columns = 10 if room.w < 1.4 * room.h else 15
        rows = -(-WALL // columns)
        wall = room.fit(columns / rows)
        if not len(shown):
            if self.maps.only and self.maps.only not in self.maps.causes:
                pen.text("None is like this now.", wall.cx, wall.cy, theme.muted, "centre")
            return
        side = 40 if len(maps) == 1 else 20
        tiles = np.full((WALL, side, side), theme.card, np.uint32)
        tiles[: len(shown)] = answer_colours(theme, enlarged(maps, side), 0.8)
        pen.image(mosaic(tiles, columns, max(1, side // 10), theme.card), wall)
        size = wall.w / columns
        corners = np.transpose(np.divmod(np.arange(len(shown)), columns)[::-1]) * size + wall[:2]
        badges = corners + size * np.array([0.72, 0.7])
        moods = np.array([mood_of(cause) for cause in self.maps.causes[shown]])

        def marks() -> None:
            for (x, y), mood in zip(badges, moods, strict=True):
                if mood != "learning":
                    pen.circle(x, y, 15, theme.good if mood == "solved" else theme.bad)
            tick, cross = [(-4, 0, -1, 3.2), (-1.6, 3.2, 4, -3)], [(-3, -3, 3, 3), (-3, 3, 3, -3)]
            for mood, strokes in (("solved", tick), ("trouble", cross)):
                ends = np.tile(badges[moods == mood], 2)[:, None] + np.array(strokes)
                pen.lines(ends.reshape(-1, 4), theme.card, 1.8)

        pen.cached("badges", moods.tolist(), wall, marks)

        def start_at(x: float, y: float) -> int | None:
            row, column = wall.cell_at((rows, columns), x, y)
            place = columns * row + column
            return int(shown[place]) if place < len(shown) else None

        pen.spot(
            wall,
            click=lambda x, y: self.open(start_at(x, y)),
            tip=lambda x, y: self.describe(start_at(x, y)),
            stops=lambda: corners + 0.45 * size,
        )

    def describe(self, start: int | None) -> str:
        if start is None:
            return ""
        ((_, alone),) = self.starts.stack.part(slice(start, start + 1)).experiments()
        error = f"{alone.error_name} {plain(float(alone.measure()['error'][0]))}"
        return f"seed {self.starts.seeds[start]}: {self.maps.causes[start]}\n{error}"

    def open(self, start: int | None) -> str | None:
        if start is None:
            return None
        player, step, seed = self.player, self.step, int(self.starts.seeds[start])
        player.replace(self.run.restarted(seed=seed), "opening a start")
        self.made_for.append(player.run)  # the wall is still here on coming back
        player.show()
        player.seek(step)
        when = f"{player.run.experiment.step_name} {step:,}"
        return f"This is seed {seed}, at {when}. R replays it; Z goes back to the wall."

    def draw_share(self, pen: Pen, box: Box) -> None:
        theme = pen.theme
        now = share_curve(self.starts, "now", theme.good)
        buttons: list[Button] = [("pin", partial(self.pin, now), "k")]
        if self.pins:
            buttons.append(("unpin", self.unpin, "x"))
        inside = pen.card(box, "Share solved", name="share", buttons=buttons)
        colours = (theme.negative, theme.positive, *theme.more_classes[1:4])
        pinned = [
            pin.curve._replace(name=self.name_of(pin), colour=colour, width=1.6, band=None)
            for pin, colour in zip(self.pins, colours, strict=False)
        ]
        curves = [*pinned, now]
        plot, key = inside.cut_y(-19 * len(curves), gap=2) if pinned else (inside, inside)
        unit = self.run.experiment.step_name
        axes = chart(pen, plot, unit, curves, shares=True, x_end=10, keyed=False)
        if not pinned:
            return
        for index, (curve, row) in enumerate(zip(curves, key.grid(1, len(curves)), strict=True)):
            end = axes.place(curve.xs[-1], curve.ys[-1])
            marker(pen, end[0], end[1], 9, index, curve.colour)
            marker(pen, row.x + 6, row.cy, 10, index, curve.colour)
            used = pen.text(percent(curve.ys[-1]), row.right, row.cy, align="right")
            pen.text(curve.name, row.x + 18, row.cy, theme.muted, room=row.w - used - 26)
            if curve is not now:
                tip = saying(f"{curve.name}\nA click names it, and a right click unpins it.")
                rename, unpin = partial(self.ask_name, index), partial(self.unpin, index)
                pen.spot(row, click=rename, remove=unpin, tip=tip)

    def name_of(self, pin: Pin) -> str:
        everyone = [self.run.settings, *(other.settings for other in self.pins)]
        differing = {
            row.name: value_text(row.value)
            if row.name == "data"
            else f"{row.label.lower()} {value_text(row.value)}"
            for row in reversed(widgets(pin.settings))
            if any(getattr(settings, row.name) != row.value for settings in everyone)
        }
        return pin.name or ", ".join(reversed(differing.values())) or "pinned"

    def pin(self, curve: Curve) -> str:
        """It takes the place of one with the same settings or, if there is no room, the oldest."""
        others = [pin for pin in self.pins if pin.settings != self.run.settings]
        self.pins = [*others, Pin(curve, self.run.settings)][-MOST_PINS:]
        return "Pinned. Now change a constant; a click on a pin's line names it."

    def unpin(self, index: int = -1, *where: float) -> None:
        del self.pins[index]

    def ask_name(self, index: int, *where: float) -> Dialog:
        def rename(name: str) -> None:
            self.pins[index] = self.pins[index]._replace(name=name.strip())

        return Dialog("Name this curve", "With no name, it goes by its constants.", rename)

    def draw_causes(self, pen: Pen, box: Box) -> None:
        theme, count = pen.theme, self.starts.count
        inside = pen.card(
            box, f"All {count:,} starts", name="causes", hint="click a kind to see it"
        )
        rows = inside.grid(1, max(1, int(inside.h // 26)))
        causes = Counter(self.maps.causes)
        left = min(max(map(pen.width, causes)) + 10, 0.68 * inside.w)
        for (cause, number), row in zip(causes.most_common(), rows, strict=False):
            colour = {"solved": theme.good, "learning": theme.faint}.get(mood_of(cause), theme.bad)
            if cause == self.maps.only:
                pen.rect(row.trim(-6, 0, -6, 0), theme.picked, 6)
            name, bar = row.trim(right=44).cut_x(left, gap=0)
            pen.text(cause, name.x, name.cy, room=name.w - 4)
            pen.rect(Box(bar.x, bar.cy - 6, max(2, bar.w * number / count), 12), colour)
            pen.text(f"{number:,}", row.right, row.cy, align="right")
            pen.spot(row, click=partial(self.maps.filter, cause))
        if self.maps.only:
            everyone = partial(self.maps.filter, "")
            pen.button("show all", inside.right, inside.bottom - 10, everyone, "a", "right")
