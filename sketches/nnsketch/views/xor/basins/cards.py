"""Beside the map: the solutions that it shows, and one of its nets."""

from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.basins import LOGIC, Basins, logic_of
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import draw_answers, shaded
from nnsketch.draw.numbers import percent, plain
from nnsketch.draw.pen import Pen, saying
from nnsketch.draw.ramps import colour_bar
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.plane_points import draw_examples
from nnsketch.views.xor.basins.painting import (
    ERRORS,
    GREY,
    STUCK,
    Painter,
    Tally,
    error_range,
    shades,
)
from nnsketch.views.xor.close_up import on_one_scale
from nnsketch.views.xor.names import neuron_names

ROW, ROOMY_ROW = 24, 36
MOST_NEURONS = 4  # that get a small map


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
        used = pen.text(percent(count / tally.nets, 0), row.right, row.cy, theme.muted, "right")
        pen.text(words, row.x + 27, row.cy, room=row.w - 33 - used)
        pen.spot(row, tip=saying(f"{words}: {count:,} of {tally.nets:,} starts"))

    for number, ((solution, count), row) in enumerate(zip(shown, rows, strict=False), 1):
        if pen.points_at(row):
            pen.rect(row.trim(-6, 0, -6, 0), theme.picked, 6)
            pointed = solution
        pen.circle(row.x + 10, row.cy, 20, painter.colour(solution))
        pen.text(str(number), row.x + 10, row.cy, STUCK, "centre")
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


def draw_net(pen: Pen, box: Box, net: Xor, fate: str, plane: Plane) -> None:
    """A net's answers, and its first neurons'."""
    pictures, words = box.cut_y(-18, gap=4)
    pen.text(fate, words.x, words.cy, pen.theme.muted, room=words.w)

    side = min(pictures.h, 0.58 * pictures.w)
    main, grid = Box(pictures.x, pictures.y, side, side), plane.grid(32)
    answers = plane.levels(net.outputs(grid)[0]).T.reshape(-1, 32, 32)
    draw_answers(pen, main, answers, 0.7)
    if net.task.is_gate:
        draw_examples(pen, main, plane, slice(12), 10)
    if not net.settings.hidden:
        return
    neurons = on_one_scale(net, 1, net.signals(grid)[1].T[:MOST_NEURONS]).reshape(-1, 32, 32)
    names = neuron_names(net)[1]
    if net.task.is_gate:
        names = [LOGIC[logic] for logic in logic_of(net)[0]]
    column = Box(main.right + 10, main.y, pictures.right - main.right - 10, side)
    for neuron, name, row in zip(
        neurons, names, column.grid(1, max(2, len(neurons)), 4), strict=False
    ):
        size = min(row.h, max(16, row.w - 62))
        small = Box(row.x, row.cy - size / 2, size, size)
        pen.image(shaded(pen.theme, 0.7 * neuron.clip(-1, 1), 64), small)
        pen.text(name, small.right + 6, row.cy, room=row.w - size + 4)
