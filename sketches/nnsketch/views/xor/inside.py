"""One update, line by line. Each answer is hidden until it is asked for."""

from functools import lru_cache
from typing import Any

from nn_core.experiments.xor import Xor
from nn_core.runs.diagnosis import Diagnosis
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen, saying
from nnsketch.sketch import Playback, View
from nnsketch.views.shared.motion import SLOW
from nnsketch.views.shared.sums import Sum, figure
from nnsketch.views.xor.arithmetic import Arithmetic
from nnsketch.views.xor.example import draw_example
from nnsketch.views.xor.flow import Flow


class InsideView(View[Xor]):
    """How far the next step is along says how many of its lines have been answered."""

    name = "inside"
    speed = 1 / 1200
    waits = True

    def __init__(self, player: Playback[Xor]) -> None:
        super().__init__(player)
        self.scrolled = 0  # the first line in sight, while all are answered
        self._known: tuple[Any, Any, Any] = (None, None, None)

    @property
    def arithmetic(self) -> Arithmetic:
        update = self.player.shared(Flow).update
        if self._known[0] is not update:
            arithmetic = Arithmetic(self.run.experiment, update)
            self._known = update, arithmetic, lru_cache(64)(arithmetic.line)
        return self._known[1]

    def line(self, index: int) -> Sum:
        return self._known[2](index)

    @property
    def answered(self) -> int:
        """All of the lines, at speed or when paused at a whole step."""
        player, count = self.player, len(self.arithmetic)
        if (player.paused and not player.phase) or (player.playing and player.speed > SLOW):
            return count
        return int(player.phase * (count + 1))

    def move(self, lines: int) -> None:
        player, count = self.player, len(self.arithmetic)
        answered = max(0, self.answered + lines)
        if answered > count:
            player.seek(self.run.step + (player.phase > 0))  # after a pause, this update again
            answered = 0
        player.paused, player.phase = True, (answered + 0.5) / (count + 1)

    def finished(self) -> bool:
        return False  # an update is worth watching even when the net is solved

    def status(self) -> Diagnosis:
        update, settings = self.arithmetic.update, self.run.settings
        if self.run.overflowed:
            return super().status()
        inputs, wanted = (
            ", ".join(map(figure, row[:3])) + ", …" * (len(row) > 3)
            for row in (update.inputs, update.target)
        )
        words = f"Update {self.run.step + 1:,} is told that ({inputs}) should give {wanted}."
        if settings.evolves:
            words = f"The best net is given ({inputs}), which should give {wanted}. Evolution "
            words += "only needs this forward pass: it sends no blame back."
        elif len(update.rows) > 1:
            words += f" That is one of {len(update.rows):,} examples, whose gradients are averaged."
        elif self.run.experiment.output_first and settings.hidden:
            words += " Output-first: hidden deltas use weights that have already changed."
        return Diagnosis("learning", words)

    def hint(self) -> str:
        if self.answered < len(self.arithmetic):
            return "Work out the next number; L shows it."
        return "Press L to work through it line by line."

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(max(0.49 * box.w, box.w - 480))
        self.draw_example(pen, left)
        self.draw_working(pen, right)

    def draw_example(self, pen: Pen, box: Box) -> None:
        """The net, and under it in large the line just answered and the one to answer next."""
        buttons = [("back", lambda: self.move(-1), "k"), ("next line", lambda: self.move(1), "l")]
        note = "inputs scaled" * bool(self.run.data)
        inside = pen.card(box, "This example", note, name="example", buttons=buttons)
        theme, answered, count = pen.theme, self.answered, len(self.arithmetic)
        if pen.hidden:
            return
        shown = [index for index in (answered - 1, answered) if 0 <= index < count]
        if answered == count and not self.player.phase:
            shown = []
        picture, board = inside.cut_y(-104, gap=4) if shown else (inside, inside)
        within = self.player.phase * (count + 1) % 1 if self.player.playing else 0
        draw_example(pen, picture, self.arithmetic, answered, within)
        for index in shown:
            row, line = board.grid(1, 2, gap=4)[index == answered], self.line(index)
            pen.rect(row, theme.picked if index == answered else theme.page, 8)
            result = "?" if index == answered else line.result
            _draw_large(pen, row.trim(10, 2, 10, 2), line._replace(result=result))

    def _rows(self, pen: Pen, width: float, most: int) -> int:
        """How many rows all the working takes, if that is about `most` or fewer."""
        lines = map(self.line, range(min(len(self.arithmetic), most)))
        return 3 + sum(1 + _needs_two_rows(pen, line, width) for line in lines)

    def draw_working(self, pen: Pen, box: Box) -> None:
        """As many lines as fit, keeping the next one in sight."""
        theme, arithmetic, answered = pen.theme, self.arithmetic, self.answered
        count = len(arithmetic)
        room = pen.card(box, "Working", f"{answered:,} of {count:,} lines").trim(top=-4, bottom=-4)
        most = int(room.h // (theme.small + 2))
        follows = answered < count or self.player.phase
        first = max(0, min(answered, count - 1) - most // 2 + 2) if follows else self.scrolled
        first = min(first, count - 1)
        if self._rows(pen, room.w, most) <= most:
            first = 0
        # A line takes a row, one more if its terms need it, and another if it begins a stage.
        placed, used, heading = [], 0, None
        for index in range(first, count):
            is_first = heading != (heading := arithmetic.heading(arithmetic.place(index).stage))
            rows = 1 + _needs_two_rows(pen, self.line(index), room.w)
            if used + is_first + rows > most:
                break
            placed.append((index, used + is_first, rows, heading if is_first else None))
            used += is_first + rows
        pitch, fit = min(30, room.h / used), len(placed)
        left = min(0.45 * room.w, max(pen.width(self.line(at[0]).name) for at in placed)) + 10
        for index, top, rows, title in placed:
            row = Box(room.x, room.y + top * pitch, room.w, pitch)
            if title:
                pen.rect(row._replace(y=row.y - 1, h=1), theme.rule)
                pen.text(title[0], row.x, row.cy - pitch, theme.positive)
                pen.text(title[1], row.right, row.cy - pitch, theme.muted, "right")
            _draw_row(pen, row, rows, self.line(index), left, index - answered)

        def scroll(lines: int) -> None:
            self.scrolled = max(0, first + lines) if first + fit < count or lines < 0 else 0

        if fit < count:
            track = Box(room.right + 6, room.y, 3, room.h)
            pen.rect(track, theme.well)
            pen.rect(
                Box(track.x, room.y + first / count * room.h, 3, max(8, fit / count * room.h)),
                theme.muted,
            )
            pen.spot(room, scroll=lambda turns: scroll(3 * turns), click=lambda x, y: scroll(fit))


def _needs_two_rows(pen: Pen, line: Sum, width: float) -> bool:
    tight = pen.width(line.terms.replace(" ", ""))
    name, result = pen.width(line.name) + 8, pen.width(f"= {line.result}") + 5
    return width - name - result < tight <= width


def _draw_row(pen: Pen, row: Box, rows: int, line: Sum, left: float, ahead: int) -> None:
    """Terms are shown whole or not at all. A line that is `ahead` has only its name."""
    theme, whole = pen.theme, row._replace(h=rows * row.h)
    if not ahead:
        pen.rect(whole.trim(-6, 0, -4, 0), theme.picked, 5)
    colour = theme.faint if ahead > 0 else theme.ink
    start = 8 + pen.text(line.name, row.x, row.cy, colour, room=left - 8)
    if ahead <= 0:
        result = f"= {line.result if ahead else '?'}"
        # With two rows, the terms stay beside the name if they can, or else have the second.
        is_under = rows > 1 and pen.width(line.terms.replace(" ", "")) > row.w - start
        y = row.cy + row.h * is_under
        result_y = row.cy + row.h * (rows > 1 and not is_under)
        used = pen.text(result, row.right, result_y, align="right") + 5
        start, end = start * (not is_under), row.w - used * (rows == 1)
        wordings = [line.terms, line.terms.replace(" ", ""), "point to see", ""]
        terms = pen.fitting(wordings, end - start)
        x = row.x + min(left, end - pen.width(terms))
        pen.text(terms, x, y, theme.muted)
        pen.spot(whole, tip=saying(f"{line.name} = {line.terms} {result}"))


def _draw_large(pen: Pen, box: Box, line: Sum) -> None:
    words = f"{line.name} = {line.terms} = {line.result}"
    for size in (24, 21, 18, pen.theme.body):
        if pen.width(words, size) <= box.w:
            pen.text(words, box.cx, box.cy, align="centre", size=size)
            return
    if len(pen.wrap(words, box.w)) > 2:
        pen.spot(box, tip=saying(words))
        words = f"{line.name} = {line.result}\nIts terms are too many for here: point to see them."
    pen.paragraph(words, box.trim(top=4))
