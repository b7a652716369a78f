"""Beside the map: the solutions that it shows, and one of its nets."""

import numpy as np

from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.basins import LOGIC, NEVER, Basins, logic_of
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import answer_colours, draw_answers, enlarged, marker
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen, saying
from nnsketch.draw.ramps import colour_bar
from nnsketch.views.shared.plane import Plane
from nnsketch.views.xor.basins.painting import (
    ERRORS,
    GREY,
    STUCK,
    Painter,
    Tally,
    error_range,
    shades,
)
from nnsketch.views.xor.names import neuron_names

ROW, ROOMY_ROW = 24, 36
MOST_NEURONS = 4  # that get a small map


def share_text(count: int, among: int) -> str:
    """Never 0% or 100%, unless it is so.

    >>> share_text(1, 3), share_text(1, 200), share_text(1, 9000), share_text(8999, 9000)
    ('33%', '0.5%', '<0.1%', '>99.9%')
    """
    share = count / among
    if count in (0, among) or 0.01 <= share <= 0.99:
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def badge(pen: Pen, x: float, y: float, number: int, colour: int) -> None:
    pen.circle(x, y, 20, colour)
    pen.text(str(number), x, y, STUCK, "centre")


def draw_solutions(
    pen: Pen, box: Box, basins: Basins, painter: Painter, tally: Tally, by_error: bool
) -> int | None:
    """A list, commonest first, above the scale of shades. Returns the one that is pointed at."""
    theme, pointed = pen.theme, None
    listing, scale = box.cut_y(-50, gap=2)
    fits = max(2, int(listing.h // ROW))
    counts = list(tally.counts.items())
    shown = counts[: fits - 1 - (len(counts) >= fits)]
    tall = min(ROOMY_ROW, listing.h // min(fits, max(len(counts) + 1, 7)))
    rows = (Box(box.x, box.y + tall * row, box.w, tall) for row in range(fits))

    def entry(row: Box, words: str, count: int, colour: int) -> None:
        length = (row.w - 27) * count / tally.nets
        if tall >= ROW + 5:
            pen.rect(Box(row.x + 27, row.cy + 11, length, 3), colour, 1.5)
        used = pen.text(share_text(count, tally.nets), row.right, row.cy, theme.muted, "right")
        pen.text(words, row.x + 27, row.cy, room=row.w - 33 - used)
        pen.spot(row, tip=saying(f"{words}: {count:,} of {tally.nets:,} starts"))

    for number, ((solution, count), row) in enumerate(zip(shown, rows, strict=False), 1):
        if pen.points_at(row):
            pen.rect(row.trim(-6, 0, -6, 0), theme.picked, 6)
            pointed = solution
        badge(pen, row.x + 10, row.cy, number, painter.colour(solution))
        entry(row, basins.describe(solution), count, painter.colour(solution))
    if rest := counts[len(shown) :]:
        entry(next(rows), f"{len(rest)} rarer ones", sum(count for _, count in rest), theme.faint)
    row = next(rows)
    pen.circle(row.x + 10, row.cy, 20, theme.faint)
    pen.circle(row.x + 10, row.cy, 18, STUCK)
    entry(row, "not solved", tally.nets - sum(tally.counts.values()), theme.faint)
    if by_error:
        low, high = error_range(basins)
        pen.text("error at the end", scale.x, scale.y + 9, theme.muted)
        colour_bar(pen, scale.trim(top=21), ERRORS, lambda at: plain(low + at * (high - low)))
    elif counts:
        unit = basins.recipe.solo.step_name
        pen.text(f"solved at {unit}", scale.x, scale.y + 9, theme.muted)
        colour_bar(
            pen,
            scale.trim(top=21),
            shades(GREY),
            lambda at: plain(round(painter.step_at(at)), 9) if at % 1 == 0 else "",
        )
    return pointed


def draw_net(pen: Pen, box: Box, basins: Basins, index: int, plane: Plane) -> None:
    """A net's answers when it was solved, or as far as it has got, and its first neurons'."""
    recipe, theme = basins.recipe, pen.theme
    net = Xor(recipe.solo.settings, recipe.data, recipe.solo.seeds, recipe.data_edits)
    net.state["weights"][...] = basins.weights[index]
    pictures, words = box.cut_y(-18, gap=4)
    solved_at, unit = basins.solved_at[index], net.step_name
    fate = f"solved at {unit} {solved_at:,}"
    if solved_at == NEVER:
        fate = f"not solved by {unit} {max(0, basins.reached[index]):,}"
    pen.text(fate, words.x, words.cy, theme.muted, room=words.w)

    side = min(pictures.h, 0.58 * pictures.w)
    main, grid = Box(pictures.x, pictures.y, side, side), plane.grid(32)
    answers = plane.levels(net.outputs(grid)[0]).T.reshape(-1, 32, 32)
    draw_answers(pen, main, answers, 0.7)
    if net.task.is_gate:
        low, high = net.points.bounds.T
        for point, kind in zip(
            net.points.table.inputs[:12], net.points.table.targets, strict=False
        ):
            x, up = side * (point - low) / (high - low)
            marker(pen, main.x + x, main.bottom - up, 13, kind, theme.card)
            marker(pen, main.x + x, main.bottom - up, 10, kind)
    if not net.settings.hidden:
        return
    neurons = np.nan_to_num(net.signals(grid)[1].T[:MOST_NEURONS]).reshape(-1, 32, 32)
    if net.settings.activation != "sigmoid":
        neurons = (neurons + 1) / 2
    names = neuron_names(net)[1]
    if net.task.is_gate:
        names = [LOGIC[logic] for logic in logic_of(net)[0]]
    column = Box(main.right + 10, main.y, pictures.right - main.right - 10, side)
    for neuron, name, row in zip(
        neurons, names, column.grid(1, max(2, len(neurons)), 4), strict=False
    ):
        size = min(row.h, max(16, row.w - 62))
        small = Box(row.x, row.cy - size / 2, size, size)
        pen.image(answer_colours(theme, enlarged(neuron[None], 64), 0.7), small)
        pen.text(name, small.right + 6, row.cy, room=row.w - size + 4)
